package sqlitefile

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/migrate"
	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// A Schema describes one kind of database of ours.
type Schema struct {
	Plan          migrate.Plan[*sql.Conn]
	PageSize      int
	ApplicationID int
	Options       string // the query of the URI of every connection
	Setup         string // statements that every connection runs first
}

// An Own is a database that this program writes, from many processes at once.
// Its connections follow the path: when the file is replaced, the next statement
// runs on the new one. While the file cannot be written, it can still be read.
type Own struct {
	*sql.DB
	Path   string
	Schema Schema

	connector *connector
}

// NewOwn returns the database at path. It touches no file.
func NewOwn(path string, schema Schema) *Own {
	c := &connector{path: path, schema: schema}
	return &Own{DB: sql.OpenDB(c), Path: path, Schema: schema, connector: c}
}

// Exists reports whether there is a database at the path. An empty file is none.
// The error names a pipe or the like among its files, since opening one would block.
func (o *Own) Exists() (bool, error) {
	if err := regularfile.OrMissing(o.Path, o.Path+"-wal", o.Path+"-shm", o.Path+"-journal"); err != nil {
		return false, fail.New(fail.Refused, "%w", err).Try("move it away")
	}
	info, err := os.Stat(o.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && info.Size() > 0, err
}

// Create makes the database unless it exists. It is built aside, given to fill if
// that is set, and moved into place, so no other process ever sees half of one.
func (o *Own) Create(ctx context.Context, fill func(*sql.DB) error) error {
	for {
		if exists, err := o.Exists(); exists || err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(o.Path), 0o700); err != nil {
			return err
		}
		// Whoever has the lock may go on to a long write, so look again soon.
		lock, err := o.Lock(ctx, LockRetry)
		if err != nil {
			return err
		}
		if lock != nil {
			return errors.Join(o.createLocked(ctx, fill), lock.Close())
		}
	}
}

func (o *Own) createLocked(ctx context.Context, fill func(*sql.DB) error) error {
	if exists, err := o.Exists(); exists || err != nil {
		return err
	}
	draft := o.Path + ".new"
	for _, stale := range []string{draft, draft + "-wal", draft + "-shm", o.Path + "-wal", o.Path + "-shm"} {
		if err := os.Remove(stale); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	db, err := o.Schema.Blank(ctx, draft)
	if err != nil {
		return err
	}
	err = o.Schema.Plan.Run(ctx, o.Path, migrate.SQLite{DB: db})
	if err == nil && fill != nil {
		err = fill(db)
	}
	if err == nil {
		_, err = db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.Rename(draft, o.Path)
}

// Blank makes a database of one page and no tables, for this process alone.
func (s Schema) Blank(ctx context.Context, path string) (*sql.DB, error) {
	if err := os.WriteFile(path, nil, 0o600); err != nil { // SQLite gives its side files the same mode
		return nil, err
	}
	db, err := Connect(path, "_journal_mode=MEMORY")
	if err != nil {
		return nil, err
	}
	_, err = db.ExecContext(ctx, fmt.Sprintf("PRAGMA page_size = %d; PRAGMA application_id = %d", s.PageSize, s.ApplicationID))
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Connect opens one plain connection to the database at path.
func Connect(path, options string) (*sql.DB, error) {
	uri, err := fileURI(path, options)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite3", uri)
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// Migrate brings the database to today's format, and refuses a newer one. An older
// one that cannot be written is read from a migrated copy in memory, until a later
// call finds that it can.
func (o *Own) Migrate(ctx context.Context) error {
	if o.connector.copyIsCurrent() && !o.canWrite(ctx) {
		return nil
	}
	o.connector.dropCopy()
	plan := o.Schema.Plan
	format, err := migrate.UserVersion(ctx, o.DB)
	if err != nil {
		return err
	}
	if format >= plan.Format() {
		return plan.Check(o.Path, format)
	}
	err = plan.Run(ctx, o.Path, migrate.SQLite{DB: o.DB})
	if Unwritable(err) && o.connector.makeCopy(ctx, o.DB) == nil {
		return nil
	}
	o.Checkpoint(ctx)
	return err
}

// canWrite tries the migration on the file itself.
func (o *Own) canWrite(ctx context.Context) bool {
	file := NewOwn(o.Path, o.Schema)
	defer file.Close()
	return !Unwritable(o.Schema.Plan.Run(ctx, o.Path, migrate.SQLite{DB: file.DB}))
}

// CheckFormat refuses a database that a later release has migrated since it was
// opened. Every transaction that writes begins with it.
func (o *Own) CheckFormat(ctx context.Context, tx migrate.Querier) error {
	format, err := migrate.UserVersion(ctx, tx)
	if err != nil {
		return err
	}
	return o.Schema.Plan.Check(o.Path, format)
}

// Checkpoint moves what was committed from the log into the file, so that a plain
// copy of the file is whole. SQLite does so only when the last process closes it.
// If a reader is in the way for long, the next call does the rest.
func (o *Own) Checkpoint(ctx context.Context) {
	const tries = 20
	for range tries {
		var busy, logged, moved int
		err := o.QueryRowContext(context.WithoutCancel(ctx), "PRAGMA wal_checkpoint(PASSIVE)").Scan(&busy, &logged, &moved)
		if err != nil || moved >= logged || ctx.Err() != nil {
			return // the log is as safe a place
		}
		time.Sleep(LockRetry)
	}
}

// Close releases the database.
func (o *Own) Close() error {
	o.connector.dropCopy()
	return o.DB.Close()
}

// LockRetry is how often a process that waits for the lock asks again.
const LockRetry = 10 * time.Millisecond

// Lock takes the lock for work that spans several transactions, and waits for it
// at most for patience. It returns nil if another process still has it then. The
// system releases it when the process dies.
func (o *Own) Lock(ctx context.Context, patience time.Duration) (*flock.Flock, error) {
	// Opened for reading only, a pipe in the lock's place would block.
	lock := flock.New(o.Path+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if locked, err = lock.TryLockContext(waiting, LockRetry); !locked && waiting.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", o.Path, err)
	}
	return lock, nil
}
