package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/model"
)

type sessionKey struct {
	source model.Source
	id     string
}

func loadForgotten(ctx context.Context, q querier) (map[sessionKey]bool, error) {
	forgotten := make(map[sessionKey]bool)
	var key sessionKey
	err := eachRow(ctx, q, "SELECT source, name FROM forgotten WHERE owner = ''", nil, []any{&key.source, &key.id}, func() error {
		forgotten[key] = true
		return nil
	})
	return forgotten, err
}

// AllForgotten returns the user's own forgotten sessions, with just their ids
// and sources.
func (ix *Index) AllForgotten(ctx context.Context) ([]model.Session, error) {
	forgotten, err := loadForgotten(ctx, ix.db)
	var sessions []model.Session
	for key := range forgotten {
		sessions = append(sessions, model.Session{ID: key.id, Source: key.source})
	}
	return sessions, err
}

// Forget deletes sessions for good: their text is gone from the index's files,
// and they are not read again, even if their transcripts grow.
func (ix *Index) Forget(ctx context.Context, sessions []model.Session) error {
	return ix.erase(ctx, sessions, true)
}

// Remove erases copies as [Index.Forget] does, but lets them be imported again.
// Sessions that were read on this machine stay.
func (ix *Index) Remove(ctx context.Context, copies []model.Session) error {
	return ix.erase(ctx, copies, false)
}

func (ix *Index) erase(ctx context.Context, sessions []model.Session, forGood bool) error {
	return ix.exclusively(ctx, func() error {
		err := ix.write(ctx, func(w *writer) error {
			for _, s := range sessions {
				if forGood {
					w.exec(ctx, "INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", s.Source, s.ID, s.Owner)
				}
				var id int64
				if w.get(ctx, "SELECT id FROM sessions s WHERE "+isSession+" AND (?4 OR machine != '')", []any{s.ID, s.Source, s.Owner, forGood}, &id) {
					w.removeSession(ctx, id)
				}
			}
			w.exec(ctx, "DELETE FROM folders WHERE path NOT IN (SELECT folder FROM sessions)")
			w.mark(ctx, markResidue)
			return nil
		})
		if err != nil {
			return err
		}
		return errors.Join(ix.listForgotten(ctx), ix.scrub(ctx))
	})
}

// forgottenSuffix names a second list of the forgotten sessions, one a line. Only
// a salvage reads it: a damaged page must not bring them back.
const forgottenSuffix = ".forgotten"

func (ix *Index) listForgotten(ctx context.Context) error {
	lines, err := column[string](ctx, ix.db, "SELECT concat_ws(char(9), source, name, owner) || char(10) FROM forgotten")
	if err == nil {
		err = regularfile.OrMissing(ix.path + forgottenSuffix)
	}
	if err != nil || len(lines) == 0 {
		return err
	}
	return os.WriteFile(ix.path+forgottenSuffix, []byte(strings.Join(lines, "")), 0o600)
}

// carryForgotten reads the second list of the index at path.
func (w *writer) carryForgotten(ctx context.Context, path string) {
	list, _ := regularfile.ReadFile(path + forgottenSuffix) // most users have forgotten nothing
	for line := range strings.SplitSeq(string(list), "\n") {
		if f := strings.Split(line, "\t"); len(f) == 3 {
			w.exec(ctx, "INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", f[0], f[1], f[2])
		}
	}
}

// scrub rewrites the files without what was deleted, which lingers in FTS5
// segments, free pages and the write-ahead log. If it is cut short, or a reader
// holds on to the log, the mark stays and the next refresh finishes the work.
func (ix *Index) scrub(ctx context.Context) error {
	if due, err := marked(ctx, ix.db, markResidue); err != nil || !due {
		return err
	}
	err := ix.write(ctx, func(w *writer) error { w.merge(ctx); return nil })
	if err == nil {
		_, err = ix.db.ExecContext(ctx, "VACUUM")
	}
	var busy, pages, moved int
	if err == nil {
		err = queryRow(ctx, ix.db, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved)
	}
	if err == nil && busy == 0 {
		_, err = ix.db.ExecContext(ctx, "DELETE FROM marks WHERE name = ?", markResidue)
	}
	if err != nil {
		return fmt.Errorf("erase forgotten text from %s: %w", ix.path, err)
	}
	return nil
}
