package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// A writer changes the store, in one transaction after another. Its owner
// holds the lock file. After a failure it does nothing more, and commit
// returns the error, so a run of statements needs one check.
type writer struct {
	store      *sqlitefile.Own
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	began      bool
	err        error

	text      pendingText
	deletions deletions
	packer    func() *packer // most writers draft nothing
	created   map[int64]bool // threads that were not there before this writer
	followed  map[int64]bool // sessions that have lost what their transcripts had
	folders   *locator       // see [writer.locator]
	touched   map[int64]bool // sessions to sum up again before the commit
	unsettled map[int64]bool // threads whose forks or parents are to be looked for
}

// write calls change with a writer, and commits what it left open.
func (ix *Index) write(ctx context.Context, change func(w *writer) error) error {
	defer ix.db.Checkpoint(ctx)
	return writeTo(ctx, ix.db.DB, ix.db, change)
}

// writeTo is [Index.write] for db, which may be a draft of the store.
func writeTo(ctx context.Context, db *sql.DB, store *sqlitefile.Own, change func(w *writer) error) error {
	conn, err := db.Conn(uncancelled(ctx))
	if err != nil {
		return fmt.Errorf("write the index: %w", err)
	}
	w := &writer{
		store: store, conn: conn, packer: sync.OnceValue(newPacker), statements: make(map[string]*sql.Stmt),
		created: make(map[int64]bool), followed: make(map[int64]bool),
		touched: make(map[int64]bool), unsettled: make(map[int64]bool),
	}
	defer w.close(ctx)
	if _, err := conn.ExecContext(uncancelled(ctx), writerCache); err != nil {
		return fmt.Errorf("write the index: %w", err)
	}
	if err := change(w); err != nil {
		return err
	}
	return w.commit(ctx)
}

func (w *writer) close(ctx context.Context) {
	if w.began {
		_, _ = w.conn.ExecContext(uncancelled(ctx), "ROLLBACK") // SQLite may have done so already
	}
	for _, stmt := range w.statements {
		_ = stmt.Close()
	}
	_ = w.conn.Close()
}

func (w *writer) commit(ctx context.Context) error {
	ctx = uncancelled(ctx)
	if w.began {
		w.settleForks(ctx)
		w.sumUpSessions(ctx)
		w.flushText(ctx)
		w.exec(ctx, "COMMIT")
	}
	if w.err != nil {
		return fmt.Errorf("write the index: %w", w.err)
	}
	w.began = false
	return nil
}

// check keeps the first error, and reports whether there has been none.
func (w *writer) check(err error) bool {
	if w.err == nil {
		w.err = err
	}
	return w.err == nil
}

func (w *writer) statement(ctx context.Context, query string) *sql.Stmt {
	if w.err != nil {
		return nil
	}
	if !w.began {
		_, err := w.conn.ExecContext(ctx, "BEGIN IMMEDIATE")
		w.began = w.check(err)
		if !w.began || !w.check(w.store.CheckFormat(ctx, w.conn)) {
			return nil
		}
	}
	if w.statements[query] == nil {
		stmt, err := w.conn.PrepareContext(ctx, query)
		if !w.check(err) {
			return nil
		}
		w.statements[query] = stmt
	}
	return w.statements[query]
}

// exec runs a statement and returns the rowid that it inserted, if any.
func (w *writer) exec(ctx context.Context, query string, args ...any) int64 {
	ctx = uncancelled(ctx)
	stmt := w.statement(ctx, query)
	if stmt == nil {
		return 0
	}
	result, err := stmt.ExecContext(ctx, args...)
	if !w.check(err) {
		return 0
	}
	id, err := result.LastInsertId()
	w.check(err)
	return id
}

// get scans a query's first row into dest, and reports whether it had one.
func (w *writer) get(ctx context.Context, query string, args []any, dest ...any) bool {
	ctx = uncancelled(ctx)
	stmt := w.statement(ctx, query)
	if stmt == nil {
		return false
	}
	err := stmt.QueryRowContext(ctx, args...).Scan(dest...)
	return !errors.Is(err, sql.ErrNoRows) && w.check(err)
}

// ids returns the only column of a query.
func (w *writer) ids(ctx context.Context, query string, args ...any) []int64 {
	ids, err := column[int64](uncancelled(ctx), w.conn, query, args...)
	w.check(err)
	return ids
}

func (w *writer) mark(ctx context.Context, name string) {
	w.exec(ctx, "INSERT OR IGNORE INTO marks VALUES (?)", name)
}

func (w *writer) unmark(ctx context.Context, name string) {
	w.exec(ctx, "DELETE FROM marks WHERE name = ?", name)
}
