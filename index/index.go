// Package index keeps every agent's history in one SQLite database.
//
// The index is user data and not a cache: it holds the whole text of each
// event, and a session stays when its transcript is deleted.
//
//	unit ──▶ thread ──▶ blocks   the records, in lanes, compressed (block.go)
//	           │   └──▶ spans    which message each row of full text is (fulltext.go)
//	           ▼
//	        session ──▶ folder   the project that a working folder belongs to
//
// A unit is what an adapter reads, and remembers where to resume. It is
// committed together with what was read from it, so a refresh can be killed at
// any moment. One process writes at a time, under a lock file; readers never
// wait for it.
package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/migrate"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// An Index is an open store. It is safe for concurrent use.
type Index struct {
	db   *sql.DB
	path string

	mu   sync.Mutex
	file fs.FileInfo // the one that db's connections have open
}

// connection holds the options of every connection.
const connection = "_busy_timeout=10000&_synchronous=NORMAL&_mutex=no&_stmt_cache_size=16"

// Open opens the index at path, creating or migrating it as needed. If another
// program's database is there, ours goes beside it: see [Index.Path]. In a
// folder that cannot be written, an index can still be read.
func Open(ctx context.Context, path string) (*Index, error) {
	path, err := ownPath(ctx, path)
	if err != nil {
		return nil, err
	}
	ix := &Index{path: path}
	if ix.file, err = ensure(ctx, path); err != nil {
		return nil, err
	}
	ix.db = sqlitefile.OpenOwn(path, dsn(path, connection))
	if err := ix.migrate(ctx); err != nil {
		return nil, errors.Join(err, ix.db.Close())
	}
	return ix, nil
}

func ownPath(ctx context.Context, path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", fmt.Errorf("open the index: %w", err)
	}
	if err := regularfile.OrMissing(path, path+"-wal", path+"-shm", path+"-journal"); err != nil {
		return "", fail.New(fail.Refused, "the index: %w", err).Try("move it away")
	}
	if isForeign(ctx, path) {
		path += ".agent-history"
	}
	return path, nil
}

// ensure returns the file at path, having created the index if there was none.
func ensure(ctx context.Context, path string) (fs.FileInfo, error) {
	if err := create(ctx, path); err != nil {
		return nil, fail.New(fail.Internal, "create the index %s: %w", path, err).
			Try("set AGENT_HISTORY_HOME to a folder that you can write to, and that has room")
	}
	return os.Stat(path)
}

// follow drops the connections to a file that was salvaged or deleted meanwhile,
// and refuses one that a later release has migrated.
func (ix *Index) follow(ctx context.Context) error {
	file, err := ensure(ctx, ix.path)
	if err != nil {
		return err
	}
	ix.mu.Lock()
	if !os.SameFile(file, ix.file) {
		const usualIdle = 2 // database/sql's
		ix.db.SetMaxIdleConns(0)
		ix.db.SetMaxIdleConns(usualIdle)
		ix.file = file
	}
	ix.mu.Unlock()
	return ix.migrate(ctx)
}

// Path returns the file that holds the index.
func (ix *Index) Path() string { return ix.path }

// Close releases the index.
func (ix *Index) Close() error { return ix.db.Close() }

func dsn(path, options string) string {
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // a Windows drive
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String()
}

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

// isForeign looks without locking or changing anything.
func isForeign(ctx context.Context, path string) bool {
	if !exists(path) {
		return false
	}
	db, err := sql.Open("sqlite3", dsn(path, "immutable=1"))
	if err != nil {
		return false
	}
	defer db.Close()
	var id int
	return queryRow(ctx, db, "PRAGMA application_id").Scan(&id) == nil && id != applicationID
}

// create builds an empty index aside and moves it into place, so that no other
// process ever sees half of one.
func create(ctx context.Context, path string) error {
	if exists(path) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := newLock(path)
	defer lock.Close()
	for !exists(path) {
		locked, err := lock.TryLock()
		if err != nil {
			return err
		}
		if locked && !exists(path) {
			return createLocked(ctx, path)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		time.Sleep(lockRetry)
	}
	return nil
}

func createLocked(ctx context.Context, path string) error {
	draft := path + ".new"
	for _, stale := range []string{draft, draft + "-wal", draft + "-shm", path + "-wal", path + "-shm"} {
		if err := os.Remove(stale); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	db, err := sql.Open("sqlite3", dsn(draft, "_journal_mode=MEMORY"))
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	_, err = db.ExecContext(ctx, fmt.Sprintf("PRAGMA page_size = %d; PRAGMA application_id = %d", pageSize, applicationID))
	if err == nil {
		err = migrations().Run(ctx, draft, migrate.SQLite{DB: db})
	}
	if err == nil {
		err = (&Index{db: db, path: draft}).write(ctx, func(w *writer) error {
			w.carryForgotten(ctx, path)
			return nil
		})
	}
	if err == nil {
		// VACUUM puts each table where a later one will, which openWreck relies on.
		_, err = db.ExecContext(ctx, "VACUUM; PRAGMA journal_mode = WAL")
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
