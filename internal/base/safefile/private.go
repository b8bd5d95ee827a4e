package safefile

import (
	"errors"
	"os"
	"path/filepath"
)

// WritePrivate replaces a file of our own, whole or not at all. Only the user can
// read it, and the folders that are made for it.
func WritePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	change, err := Write("", path, data)
	if err != nil {
		return err
	}
	change.Mode = 0o600
	_, err = change.Apply("")
	return err
}

// WriteTransient is [WritePrivate] for state that a hook keeps and can do without:
// the last writer wins, and nobody waits for the disk.
func WriteTransient(path string, data []byte) error {
	root, err := makeRoot(filepath.Dir(path), 0o700)
	if err != nil {
		return err
	}
	return errors.Join(replace(root, filepath.Base(path), version{data: data, mode: 0o600, transient: true}), root.Close())
}
