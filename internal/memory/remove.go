package memory

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// Purge deletes the handoffs, checkpoints, autosaves and notes of p, and
// returns how many entries went. A paused project stays paused. The Python tool's
// checkpoints are not ours to delete, but are no longer read.
func (s *Store) Purge(ctx context.Context, p project.Project) (int, error) {
	hidden, err := s.hideLegacy(ctx, p)
	if err != nil {
		return 0, err
	}
	if err := s.notePurge(ctx, p); err != nil {
		return 0, err
	}
	n, err := s.remove(ctx, portable().in(p))
	return n + hidden, err
}

// purgedHandoffsTopic lists the ids of the user's own handoffs that were purged. A
// team's server deletes those, and never one that is merely missing here.
const purgedHandoffsTopic = "handoffs.purged"

func (s *Store) notePurge(ctx context.Context, p project.Project) error {
	ids, err := s.ids(ctx, handoffsOf(p))
	if err != nil {
		return err
	}
	for some := range slices.Chunk(slices.Sorted(maps.Keys(ids)), MaxBrief/(maxID+1)) {
		r := Record{Topic: purgedHandoffsTopic, Key: newID(), Value: strings.Join(some, " ")}
		if err := s.Keep(ctx, project.Project{}, r); err != nil {
			return err
		}
	}
	return nil
}

// PurgedHandoffs returns the ids of the handoffs that were purged, and have not
// been imported again.
func (s *Store) PurgedHandoffs(ctx context.Context) ([]string, error) {
	records, err := s.Records(ctx, purgedHandoffsTopic)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	var ids []string
	for _, r := range records {
		ids = append(ids, strings.Fields(r.Value)...)
	}
	back, err := s.ids(ctx, filter{sql: "id IN " + anyOf, args: []any{list(ids)}})
	return slices.DeleteFunc(ids, func(id string) bool { return back[id] }), err
}

// ForgetSessions deletes the autosaves of the sessions with these ids, and
// returns how many went. What those sessions wrote down on purpose stays.
func (s *Store) ForgetSessions(ctx context.Context, ids ...string) (int, error) {
	return s.remove(ctx, ofKind(KindAutosave).and("session IN "+anyOf, list(ids)))
}

// ForgetBriefs takes the briefs out of the checkpoints of p that were saved since
// a time, and so may quote a session that began then. Their notes stay. The
// text leaves the files with the next [Store.ForgetSessions].
func (s *Store) ForgetBriefs(ctx context.Context, p project.Project, since time.Time) error {
	db, err := s.connect(ctx, false)
	if err == nil && db != nil {
		f := ofKind(KindCheckpoint).in(p).and("saved >= ? AND data ->> 'brief' != ''", since.UnixMicro())
		err = transact(ctx, db, func(tx *sql.Tx) error {
			f, err := f.resolve(ctx, tx)
			if err != nil {
				return err
			}
			_, err = tx.ExecContext(ctx, "UPDATE entry SET data = json_set(data, '$.brief', '') WHERE "+f.sql, f.args...)
			return err
		})
	}
	return s.explain(err)
}

// remove deletes what f keeps, and wipes it from the files.
func (s *Store) remove(ctx context.Context, f filter) (int, error) {
	db, err := s.connect(ctx, false)
	if err != nil || db == nil {
		return 0, s.explain(err)
	}
	var n int64
	err = transact(ctx, db, func(tx *sql.Tx) error {
		f, err := f.resolve(ctx, tx)
		if err != nil {
			return err
		}
		res, err := tx.ExecContext(ctx, "DELETE FROM entry WHERE "+f.sql, f.args...)
		if err == nil {
			n, err = res.RowsAffected()
		}
		if err != nil {
			return err
		}
		return dropTerms(ctx, tx)
	})
	if err != nil {
		return 0, s.explain(err)
	}
	// Also when nothing went: a second try finishes a wipe that was cut short.
	if err := wipe(ctx, db); err != nil {
		return int(n), s.explain(err)
	}
	// The terms are made anew only now, since a VACUUM may renumber the rows.
	return int(n), s.write(ctx, func(tx *sql.Tx) error { return dropTerms(ctx, tx) })
}

// wipe rewrites the database and empties its log. secure_delete alone would
// leave the old pages in the log, and stray copies where pages once split.
func wipe(ctx context.Context, db *sqlitefile.Own) error {
	if _, err := db.ExecContext(ctx, "VACUUM"); err != nil {
		return err
	}
	var blocked, pages, moved int
	if err := db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &pages, &moved); err != nil {
		return err
	}
	if blocked != 0 {
		return fail.New(fail.Busy, "the entries are deleted, but a reader keeps their text in the store's log").
			Try("run this again to wipe it")
	}
	return nil
}
