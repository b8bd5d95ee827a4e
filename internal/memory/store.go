// Package memory keeps what people and agents choose to write down.
//
// The store is one SQLite table that only grows. A row is an [Entry]: a
// handoff, a checkpoint, an autosave, a note, a change to a note, or a record
// that another feature keeps. Nothing is edited. What is true now (the latest
// handoff, whether it diverged, whether a task is done) is worked out from the
// rows in order of time, so two stores merge by taking the union of their rows.
//
// Rows leave in three ways only: [Store.Purge], [Store.ForgetSessions] and
// [Store.Mirror]. Each of them wipes the text from the files. Only
// [Store.ForgetBriefs] changes one.
package memory

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/migrate"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// FileName is the store's name in our home folder.
const FileName = "memory.db"

// defaultPatience outlasts dozens of queued writers on a slow disk.
const defaultPatience = 30 * time.Second

// Options say where a store is and how it behaves.
type Options struct {
	Dir      string // our home folder
	Now      func() time.Time
	Unmasked bool          // store secrets as they are
	Patience time.Duration // how long to wait for another writer; zero means 30 s
}

// A Store is safe for use by many goroutines, and its file by many processes.
// A save that has returned is on the disk.
type Store struct {
	opts Options

	mu   sync.Mutex
	db   *sql.DB     // nil until there is a store to read
	file fs.FileInfo // the one that db has open
	// frozen is the stamp of the files if db could only be opened as immutable.
	frozen string
}

// Open returns the store in opts.Dir. It touches no file: the first save
// creates the store, and until then it reads as empty.
func Open(opts Options) *Store {
	if opts.Patience == 0 {
		opts.Patience = defaultPatience
	}
	return &Store{opts: opts}
}

// Path returns the name of the store's file.
func (s *Store) Path() string { return filepath.Join(s.opts.Dir, FileName) }

// Close releases the file. A later call opens it again.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	return db.Close()
}

// Check reports damage to the store.
func (s *Store) Check(ctx context.Context) error {
	return s.read(ctx, func(q querier) error {
		var verdict string
		if err := q.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict); err != nil {
			return err
		}
		if verdict != "ok" {
			return sqlite3.Error{Code: sqlite3.ErrCorrupt}
		}
		return scan(ctx, q, filter{sql: "TRUE"}, 0, func(kind Kind, data []byte) error {
			if json.Unmarshal(data, new(Meta)) != nil {
				return unreadable(kind)
			}
			return nil
		})
	})
}

// A querier is the database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// read calls fn, unless nothing was ever saved.
func (s *Store) read(ctx context.Context, fn func(querier) error) error {
	db, err := s.connect(ctx, false)
	if err != nil || db == nil {
		return s.explain(err)
	}
	return s.explain(fn(db))
}

// write runs fn as the only writer, and keeps all that it did or nothing.
func (s *Store) write(ctx context.Context, fn func(*sql.Tx) error) error {
	db, err := s.connect(ctx, true)
	if err != nil {
		return s.explain(err)
	}
	return s.explain(transact(ctx, db, func(tx *sql.Tx) error {
		if err := migrations().CheckSQLite(ctx, s.Path(), tx); err != nil {
			return err
		}
		if err := fn(tx); err != nil {
			return err
		}
		return addTerms(ctx, tx)
	}))
}

func transact(ctx context.Context, db *sql.DB, fn func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() // does nothing after a commit
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// connect returns the database, or nil if there is none and create is false.
func (s *Store) connect(ctx context.Context, create bool) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file, err := os.Stat(s.Path())
	if s.db != nil {
		if err == nil && os.SameFile(file, s.file) && (s.frozen == "" || !create && s.frozen == s.fileStamp()) {
			return s.db, nil
		}
		_ = s.db.Close() // another process has salvaged the file, or someone removed it
		s.db = nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		if !create {
			return nil, nil
		}
		if err = createPrivate(s.Path()); err == nil {
			file, err = os.Stat(s.Path())
		}
	}
	if err := cmp.Or(err, regularfile.OrMissing(s.Path(), s.Path()+"-wal", s.Path()+"-shm", s.Path()+"-journal")); err != nil {
		return nil, err
	}
	s.file, s.frozen = file, ""
	if sqlitefile.Protected(file) {
		s.frozen = s.fileStamp()
	}
	s.db, err = s.open(ctx, "mode=rw", create)
	if !create && sqlitefile.Frozen(s.Path(), err) {
		s.db, err = s.open(ctx, "immutable=1", false)
		s.frozen = s.fileStamp()
	}
	return s.db, err
}

func (s *Store) fileStamp() string {
	state, _ := sqlitefile.Stat(s.Path()) // a failure is a change
	return state.Stamp
}

func (s *Store) open(ctx context.Context, mode string, create bool) (*sql.DB, error) {
	db, err := sql.Open("sqlite3", uri(s.Path(), fmt.Sprintf("%s&_txlock=immediate&_synchronous=FULL&_secure_delete=on&_busy_timeout=%d",
		mode, s.opts.Patience.Milliseconds())))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if ready, err := s.prepare(ctx, db, create); err != nil || !ready {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// createPrivate makes an empty file whose mode SQLite copies to its side files.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func uri(path, options string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + options
}

// prepare checks the format, and reports whether the table exists.
func (s *Store) prepare(ctx context.Context, db *sql.DB, create bool) (bool, error) {
	format, err := migrate.UserVersion(ctx, db)
	if err != nil || format == 0 && !create {
		return false, err
	}
	if err := migrations().Check(s.Path(), format); err != nil {
		return false, err
	}
	if format < migrations().Format() {
		if err := s.migrate(ctx, db); err != nil {
			return false, err
		}
	}
	// Without fullfsync macOS leaves a commit in the drive's cache, and without
	// temp_store a VACUUM copies the text outside our home.
	_, err = db.ExecContext(ctx, "PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY")
	return err == nil, err
}

// migrate lays out a new store, or updates an old one. Several processes may do so at once.
func (s *Store) migrate(ctx context.Context, db *sql.DB) error {
	// SQLite does not wait for the lock that a change of journal mode needs.
	const pause = 10 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		_, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		if err == nil {
			break
		}
		if sqliteCode(err) != sqlite3.ErrBusy || waited > s.opts.Patience {
			return err
		}
		time.Sleep(pause)
	}
	return migrations().Run(ctx, s.Path(), migrate.SQLite{DB: db})
}

func sqliteCode(err error) sqlite3.ErrNo {
	e, _ := errors.AsType[sqlite3.Error](err)
	return e.Code
}

// explain names the store in an error from below, and says what to do.
func (s *Store) explain(err error) error {
	if err == nil || fail.KindOf(err) != fail.Internal {
		return err
	}
	const repair = "`agent-history doctor --fix` sets it aside and keeps all that can be read"
	switch code := sqliteCode(err); {
	case code == sqlite3.ErrBusy, code == sqlite3.ErrLocked:
		return fail.New(fail.Busy, "another process holds %s: %w", s.Path(), err).Try("try again")
	case errors.Is(err, ErrDamaged):
		return fail.New(fail.Refused, "%s: %w", s.Path(), err).Try(repair)
	case code == sqlite3.ErrCorrupt, code == sqlite3.ErrNotADB, code == sqlite3.ErrError:
		// The last is a table or a column that is missing, or JSON that SQLite cannot read.
		return fail.New(fail.Refused, "%s is %w: %s", s.Path(), ErrDamaged, err.Error()).Try(repair)
	case sqlitefile.Unwritable(err):
		return fail.New(fail.Internal, "%s: %w", s.Path(), err).Try("nothing is lost; check that its folder can be written and has room")
	}
	return fmt.Errorf("%s: %w", s.Path(), err)
}
