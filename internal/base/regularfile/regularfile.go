// Package regularfile reads files, and refuses whatever else is at a path: opening
// a pipe would block, and a device may never end.
package regularfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// MaxFile bounds [ReadFile]. It is far above any settings file, and holds a
// packed-refs with half a million entries.
const MaxFile = 64 << 20

var errIrregular = errors.New("not a regular file")

// Open opens a regular file and returns its size.
func Open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: errIrregular}
	}
	f, err := os.Open(path)
	return f, info.Size(), err
}

// ReadFile is [os.ReadFile] for a regular file of at most [MaxFile] bytes.
func ReadFile(path string) ([]byte, error) {
	f, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if size > MaxFile {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("the file is over %d MB", MaxFile>>20)}
	}
	return io.ReadAll(io.LimitReader(f, MaxFile))
}

// OrMissing returns an error if something other than a regular file is at one
// of the paths. It is for files that a library will open.
func OrMissing(paths ...string) error {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return &fs.PathError{Op: "open", Path: path, Err: errIrregular}
		}
	}
	return nil
}
