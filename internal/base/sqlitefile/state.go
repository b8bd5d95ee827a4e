package sqlitefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// A State describes the files of a database at one moment.
type State struct {
	// Stamp changes with every commit, also one that only reached the log.
	Stamp    string
	Size     int64
	Modified time.Time

	path     string // of the file itself, where SQLite puts the others
	wal, shm bool
	logged   bool // the log is not empty
	blank    bool // the file itself is empty; SQLite would delete a log beside it
}

// Stat describes the database at path without opening it.
func Stat(path string) (State, error) {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			info, err = os.Lstat(path)
		}
	}
	if err != nil {
		return State{}, err
	}
	s := State{path: path, blank: info.Size() == 0}
	if err := s.add(info); err != nil {
		return State{}, err
	}
	if err := regularfile.OrMissing(path + "-journal"); err != nil {
		return State{}, err
	}
	log, err := os.Stat(path + "-wal")
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return State{}, err
	}
	shm, err := os.Stat(path + "-shm")
	s.wal, s.shm, s.logged = true, err == nil && shm.Mode().IsRegular(), log.Size() > 0
	return s, s.add(log)
}

func (s *State) add(info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return errors.New(info.Name() + " is not a regular file") // opening a pipe would block
	}
	s.Stamp += strconv.FormatInt(info.Size(), 36) + "." + strconv.FormatInt(info.ModTime().UnixNano(), 36) + ";"
	s.Size += info.Size()
	if info.ModTime().After(s.Modified) {
		s.Modified = info.ModTime()
	}
	return nil
}

// current reports whether the files are still as described.
func (s State) current() bool {
	now, err := Stat(s.path)
	return err == nil && now == s
}
