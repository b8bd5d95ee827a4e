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
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/agent-history/agent-history/internal/base/fail"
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

	mu sync.Mutex
	db *sqlitefile.Own // nil while it is closed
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
		if err := fn(tx); err != nil {
			return err
		}
		return addTerms(ctx, tx)
	}))
}

func transact(ctx context.Context, db *sqlitefile.Own, fn func(*sql.Tx) error) error {
	defer db.Checkpoint(ctx)
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() // does nothing after a commit
	if err := db.CheckFormat(ctx, tx); err != nil {
		return err
	}
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// connect returns the database, or nil if there is none and create is false.
func (s *Store) connect(ctx context.Context, create bool) (*sqlitefile.Own, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		s.db = sqlitefile.NewOwn(s.Path(), s.schema())
		s.db.SetMaxOpenConns(1)
	}
	if exists, err := s.db.Exists(); err != nil || !exists && !create {
		return nil, err
	}
	if err := s.db.Create(ctx, nil); err != nil {
		return nil, err
	}
	if err := s.db.Migrate(ctx); err != nil {
		return nil, err
	}
	return s.db, nil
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
