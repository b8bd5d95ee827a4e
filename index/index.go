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
	"os"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// An Index is an open store. It is safe for concurrent use.
type Index struct {
	db     *sqlitefile.Own
	path   string
	recent recentBlocks
}

// Open opens the index at path, creating or migrating it as needed. If another
// program's database is there, ours goes beside it: see [Index.Path]. In a
// folder that cannot be written, an index can still be read.
func Open(ctx context.Context, path string) (*Index, error) {
	ix, err := locateIndex(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := ix.prepare(ctx); err != nil {
		return nil, errors.Join(err, ix.Close())
	}
	return ix, nil
}

// locateIndex returns the index that belongs at path, without opening it.
func locateIndex(ctx context.Context, path string) (*Index, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("open the index: %w", err)
	}
	db := sqlitefile.NewOwn(path, schema())
	if exists, _ := db.Exists(); exists && isForeign(ctx, path) { // an error comes again when it is opened
		_ = db.Close() // it has opened nothing
		db = sqlitefile.NewOwn(path+".agent-history", schema())
	}
	return &Index{db: db, path: db.Path}, nil
}

// isForeign looks without locking or changing anything.
func isForeign(ctx context.Context, path string) bool {
	db, err := sqlitefile.Connect(path, "immutable=1")
	if err != nil {
		return false
	}
	defer db.Close()
	var id int
	return queryRow(ctx, db, "PRAGMA application_id").Scan(&id) == nil && id != applicationID
}

// createdSuffix names an empty file which says that there has been an index.
const createdSuffix = ".created"

// prepare makes sure that there is an index of today's format. A refresh calls it
// again, since the file may have been deleted or migrated meanwhile.
func (ix *Index) prepare(ctx context.Context) error {
	createdBefore := isThere(ix.path + createdSuffix)
	err := ix.db.Create(ctx, func(draft *sql.DB) error {
		return writeTo(ctx, draft, ix.db, func(w *writer) error {
			w.carryForgotten(ctx, ix.path)
			if createdBefore || isThere(ix.path) { // it is missing, or empty
				w.mark(ctx, markLost)
			}
			return nil
		})
	})
	if fail.KindOf(err) == fail.Refused {
		return err
	}
	if err != nil {
		return fail.New(fail.Internal, "create the index %s: %w", ix.path, err).
			Try("set AGENT_HISTORY_HOME to a folder that you can write to, and that has room")
	}
	if err := ix.db.Migrate(ctx); err != nil {
		return ix.explain(fmt.Errorf("open the index %s: %w", ix.path, err))
	}
	if !createdBefore {
		_ = os.WriteFile(ix.path+createdSuffix, nil, 0o600) // the folder may be read-only
	}
	return nil
}

func isThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// WasLost reports, once, that this index stands in for one that was found empty
// or missing. The sessions that only that one had are not in it.
func (ix *Index) WasLost(ctx context.Context) bool {
	if lost, err := marked(ctx, ix.db, markLost); err != nil || !lost {
		return false
	}
	if lock, _ := ix.db.Lock(ctx, 0); lock != nil { // else it is reported again
		defer lock.Close()
		_ = ix.write(ctx, func(w *writer) error { w.unmark(ctx, markLost); return nil })
	}
	return true
}

// Path returns the file that holds the index.
func (ix *Index) Path() string { return ix.path }

// Close releases the index.
func (ix *Index) Close() error { return ix.db.Close() }
