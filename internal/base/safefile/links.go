package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// confine returns the file that path leads to, if that lies within root.
func confine(root, path string) (string, error) {
	target, err := follow(path)
	if err != nil {
		return "", fail.New(fail.Refused, "cannot reach %s: %w", path, err).Try("check its folders and links")
	}
	if root == "" {
		return target, nil
	}
	top, err := follow(root)
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(top, target)
	if err != nil || !filepath.IsLocal(rel) {
		return "", fail.New(fail.Refused, "%s leads outside %s", path, root).Try("use a path inside it, or replace the link with a file")
	}
	if inGitFolder(rel) && !inGitFolder(path) { // git runs what it finds there
		return "", fail.New(fail.Refused, "%s is a link into git's own folder", path).Try("replace the link with a file")
	}
	return target, nil
}

func inGitFolder(path string) bool {
	return slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(path)), "/"), ".git")
}

// follow returns the absolute path without links. Unlike filepath.EvalSymlinks
// it accepts files that are yet to be created, and links to such files.
func follow(path string) (string, error) {
	const maxLinks = 40 // as Linux
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	missing := ""
	for links := 0; links < maxLinks; {
		target, err := filepath.EvalSymlinks(path)
		if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
			return filepath.Join(target, missing), err
		}
		link, err := os.Readlink(path)
		if err != nil {
			path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
			continue
		}
		links++
		if !filepath.IsAbs(link) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			link = filepath.Join(dir, link)
		}
		path = filepath.Clean(link)
	}
	return "", errors.New("too many links")
}
