package safefile

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// Apply makes the change, whole or not at all. Unless backups is empty, it first
// copies the old file into that folder, and returns the copy's path.
func (c Change) Apply(backups string) (backup string, err error) {
	if !c.Changes() {
		return "", nil
	}
	if err := c.check(); err != nil {
		return "", err
	}
	if backups != "" && c.Existed {
		if backup, err = c.backUp(backups); err != nil {
			return "", fmt.Errorf("back up %s: %w", c.Path, err)
		}
	}
	if err := c.commit(); err != nil {
		return backup, fmt.Errorf("write %s: %w", c.Path, err)
	}
	return backup, nil
}

// check refuses a file that is read-only, or no longer as it was planned.
func (c Change) check() error {
	now, err := inspect(c.root, c.Path)
	switch {
	case err != nil:
		return err
	case now.Target != c.Target || now.Existed != c.Existed || !bytes.Equal(now.Old, c.Old):
		return fail.New(fail.Refused, "%s has changed since it was read", c.Path).Try("run the command again")
	case now.Mode&0o200 == 0:
		return fail.New(fail.Refused, "%s is read-only", c.Path).Try("make it writable, or edit it by hand")
	}
	return nil
}

// backUp names the copy after the file and its content, so that a later backup
// never replaces an earlier one that differs.
func (c Change) backUp(dir string) (string, error) {
	sum := sha256.Sum256(append([]byte(c.Target+"\x00"), c.Old...))
	name := fmt.Sprintf("%s.%x.bak", filepath.Base(c.Target), sum[:6])
	root, err := makeRoot(dir, 0o700)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, name), errors.Join(replace(root, name, version{data: c.Old, mode: 0o600, exact: true}), root.Close())
}

// commit works through an os.Root, so that a link made since the check cannot
// lead out either.
func (c Change) commit() (err error) {
	top := filepath.Dir(c.Target)
	if c.root != "" {
		if top, err = follow(c.root); err != nil {
			return err
		}
	}
	name, err := filepath.Rel(top, c.Target)
	if err != nil {
		return err
	}
	root, err := makeRoot(top, 0o755)
	if err != nil {
		return err
	}
	if c.Removes {
		err = root.Remove(name)
	} else if err = root.MkdirAll(filepath.Dir(name), 0o755); err == nil {
		err = replace(root, name, version{data: c.New, mode: c.Mode, exact: c.Existed})
	}
	return errors.Join(err, root.Close())
}

func makeRoot(dir string, mode fs.FileMode) (*os.Root, error) {
	if err := os.MkdirAll(dir, mode); err != nil {
		return nil, err
	}
	return os.OpenRoot(dir)
}

// A version is what a file is to become.
type version struct {
	data      []byte
	mode      fs.FileMode
	exact     bool // the umask does not narrow mode
	transient bool // it need not outlast a power cut
}

// replace writes beside name and renames, so that a reader or a crash finds the
// old file or the new one.
func replace(root *os.Root, name string, v version) error {
	temp := filepath.Join(filepath.Dir(name), ".agent-history-"+rand.Text())
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, v.mode)
	if err != nil {
		return err
	}
	_, err = f.Write(v.data)
	if err == nil && v.exact {
		err = f.Chmod(v.mode)
	}
	if err == nil && !v.transient {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		return errors.Join(err, root.Remove(temp))
	}
	return nil
}
