package project

import (
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"time"
)

// A RepositoryID tells one repository on this machine from any other, even from
// a clone of the same remote that is made in its place. It stays the same when
// the remote changes or the folder is renamed. It changes when the repository is
// copied, or moved to another disk. The empty ID is that of no repository.
//
// Git has no such id, and we write nothing into a repository. So it is made of
// the inode of git's folder, which alone could be given out again, and the time
// of a file that git writes once, when it creates the repository.
type RepositoryID string

func (r repository) id() RepositoryID {
	dir, err := os.Stat(r.common)
	if err != nil {
		return ""
	}
	// The second is for a repository that was made without a template.
	for _, name := range []string{"description", "objects/info"} {
		if file, err := os.Stat(join(r.common, name)); err == nil {
			return RepositoryID(fmt.Sprintf("%d/%d", file.ModTime().UnixNano(), inode(dir)))
		}
	}
	return ""
}

// Created returns when the repository was created, or the zero time.
func (id RepositoryID) Created() time.Time {
	created, _, _ := strings.Cut(string(id), "/")
	nanos, err := strconv.ParseInt(created, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, nanos)
}

// CreatedAfter reports whether the repository did not yet exist at t, to the
// millisecond. It is false if either time is unknown.
func (id RepositoryID) CreatedAfter(t time.Time) bool {
	return !t.IsZero() && id.Created().UnixMilli() > t.UnixMilli()
}

// NameOf returns the short name of the project with a key.
func NameOf(key string) string {
	if key == "" {
		return ""
	}
	return strings.TrimSuffix(path.Base(key), ".git")
}

// IsPath reports whether a key is a path of this machine, and not a remote.
func IsPath(key string) bool { return isAbs(key) }

// InUse reports whether the repository at main still has the given key.
func InUse(key, main string) bool {
	now := Of(main, "")
	return now.Seen && now.Key == key
}
