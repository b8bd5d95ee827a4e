// Package safefile changes files that belong to the user.
//
// A change is planned first, which reads the file and writes nothing. The plan
// can be shown as a diff, and applied only while the file is as it was.
//
// Each plan has a root: a folder that neither the path nor a symbolic link may
// lead out of, since a cloned repository can hold links to anywhere. The empty
// root allows any place; it is for settings in the user's home, which are often
// links into a repository of dotfiles.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// maxSize is far above any settings or instruction file.
const maxSize = 64 << 20

// A Change is a planned write or removal of one file.
type Change struct {
	Path string // as the caller named it
	// Target is Path with its links followed. Two paths with one target are one
	// file, and need one change.
	Target  string
	Existed bool
	Removes bool
	Old     []byte
	New     []byte
	// Mode is the file's own, or 0644 for a new one. Set it before Apply to
	// create a private or an executable file.
	Mode fs.FileMode

	root string
}

// Edit plans to replace the file at path, which is absolute or relative to root,
// with what edit makes of it. A missing file is empty to edit, and is created
// only if the result is not.
func Edit(root, path string, edit func(old []byte) ([]byte, error)) (Change, error) {
	c, err := inspect(root, path)
	if err != nil {
		return Change{}, err
	}
	if c.New, err = edit(bytes.Clone(c.Old)); err != nil {
		return Change{}, fmt.Errorf("%s: %w", c.Path, err)
	}
	return c, nil
}

// Write plans to make data the file's content.
func Write(root, path string, data []byte) (Change, error) {
	return Edit(root, path, func([]byte) ([]byte, error) { return data, nil })
}

// Remove plans to delete the file, if it exists. A link to it stays, as it was
// before the file was created through it.
func Remove(root, path string) (Change, error) {
	c, err := inspect(root, path)
	c.Removes = true
	return c, err
}

// Changes reports whether Apply has anything to do.
func (c Change) Changes() bool {
	return c.Removes && c.Existed || !bytes.Equal(c.Old, c.New)
}

// Diff returns the change as a unified diff, or "" if there is none. The diff
// holds the user's text, secrets included: mask it before showing it.
func (c Change) Diff() string {
	from, to := c.Path, c.Path
	if !c.Existed {
		from = "/dev/null"
	}
	if c.Removes {
		to = "/dev/null"
	}
	return udiff.Unified(from, to, string(c.Old), string(c.New))
}

// inspect returns a change with all that is known before the new content.
func inspect(root, path string) (Change, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	target, err := confine(root, path)
	if err != nil {
		return Change{}, err
	}
	c := Change{Path: path, Target: target, Mode: 0o644, root: root}
	info, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c, nil
	case err != nil:
		return Change{}, err
	case !info.Mode().IsRegular():
		return Change{}, fail.New(fail.Refused, "%s is not a regular file", path).Try("move it away and try again")
	case info.Size() > maxSize:
		return Change{}, fail.New(fail.Refused, "%s is larger than %d MiB", path, maxSize>>20).Try("edit it by hand")
	}
	c.Existed, c.Mode = true, info.Mode().Perm()
	c.Old, err = os.ReadFile(target)
	return c, err
}
