package safefile

import (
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
