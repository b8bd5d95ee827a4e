package sqlitefile

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A mode is a way of opening a database: the query of its URI.
type mode string

const (
	readOnly  mode = "mode=ro"
	shared    mode = "mode=ro&readonly_shm=1"
	immutable mode = "mode=ro&immutable=1"
	private   mode = "mode=rw&_locking_mode=exclusive&_query_only=1" // our own copy, which needs no -shm
)

type connection struct {
	db      *sql.DB
	state   State
	mode    mode
	scratch string // the folder of a private copy
}

func open(s State, wait time.Duration) (_ *connection, err error) {
	c := &connection{state: s}
	if c.mode, err = modeFor(s); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
	path := s.path
	if c.mode == private {
		if path, err = c.makeCopy(); err != nil {
			return nil, fmt.Errorf("copy the database to read its log: %w", err)
		}
	}
	uri, err := fileURI(path, fmt.Sprintf("%s&_busy_timeout=%d", c.mode, wait.Milliseconds()))
	if err != nil {
		return nil, err
	}
	if c.db, err = sql.Open("sqlite3", uri); err != nil {
		return nil, err
	}
	c.db.SetMaxOpenConns(1)
	// Reading the schema opens every file that the connection will need.
	if _, err := c.db.ExecContext(context.Background(), "SELECT 1 FROM sqlite_master LIMIT 1"); err != nil {
		return nil, err
	}
	// The copy may hold the owner's credentials. Where open files can be removed,
	// it is gone now, however this process ends.
	c.removeCopy()
	return c, nil
}

func modeFor(s State) (mode, error) {
	switch {
	case s.blank:
		return immutable, nil
	case s.wal && s.shm:
		return shared, nil
	case s.logged:
		return private, nil
	case s.wal:
		return immutable, nil
	}
	f, err := os.Open(s.path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	const versionOffset, walVersion = 19, 2 // in the file's header
	var version [1]byte
	if _, err := f.ReadAt(version[:], versionOffset); err == nil && version[0] == walVersion {
		return immutable, nil
	}
	return readOnly, nil
}

// fileURI escapes path. SQLite heeds the query only in a "file:" URI.
func fileURI(path, query string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // a drive letter
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query}).String(), nil
}

func (c *connection) makeCopy() (path string, err error) {
	if c.scratch, err = os.MkdirTemp("", "agent-history-"); err != nil {
		return "", err
	}
	path = filepath.Join(c.scratch, "copy.db")
	for _, suffix := range [...]string{"", "-wal"} {
		if err := copyFile(path+suffix, c.state.path+suffix); err != nil {
			return "", err
		}
	}
	if !c.state.current() {
		return "", errChanging
	}
	return path, nil
}

func copyFile(to, from string) error {
	src, err := os.Open(from)
	if err != nil {
		return err
	}
	defer src.Close()
	dst, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(dst, src)
	return errors.Join(err, dst.Close())
}

func (c *connection) removeCopy() {
	if c.scratch != "" && os.RemoveAll(c.scratch) == nil {
		c.scratch = ""
	}
}

func (c *connection) close() {
	if c.db != nil {
		_ = c.db.Close() // nothing was written
	}
	c.removeCopy()
}
