package sqlitefile

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

// Unwritable reports whether err comes from a folder that is read-only or full.
func Unwritable(err error) bool {
	if cause, ok := errors.AsType[sqlite3.Error](err); ok {
		return slices.Contains([]sqlite3.ErrNo{sqlite3.ErrReadonly, sqlite3.ErrCantOpen, sqlite3.ErrFull, sqlite3.ErrIoErr}, cause.Code)
	}
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOSPC)
}

// isProtected reports whether a database is marked read-only. Asked to open it for
// writing, SQLite opens it for reading without a word, and for good.
func isProtected(file fs.FileInfo) bool {
	const ownerWrites = 0o200
	return file.Mode()&ownerWrites == 0
}

// readsAsImmutable reports whether one of our own databases, which failed to open with err,
// can be read as immutable. Even to read, SQLite wants to make side files; but
// with nothing in the log, the main file is all there is.
func readsAsImmutable(path string, err error) bool {
	if !Unwritable(err) {
		return false
	}
	state, err := Stat(path)
	return err == nil && !state.logged
}
