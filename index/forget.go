package index

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/safefile"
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

// Forgotten returns all forgotten sessions, teammates' too, with just their ids,
// sources and owners.
func (ix *Index) Forgotten(ctx context.Context) (sessions []model.Session, _ error) {
	var s model.Session
	err := eachRow(ctx, ix.db, "SELECT source, name, owner FROM forgotten ORDER BY 1, 2, 3", nil, []any{&s.Source, &s.ID, &s.Owner}, func() error {
		sessions = append(sessions, s)
		return nil
	})
	return sessions, err
}

// AllForgotten returns the user's own forgotten sessions, with just their ids
// and sources.
func (ix *Index) AllForgotten(ctx context.Context) ([]model.Session, error) {
	sessions, err := ix.Forgotten(ctx)
	return slices.DeleteFunc(sessions, func(s model.Session) bool { return s.Owner != "" }), err
}

// Forget deletes sessions for good: their text is gone from the index's files,
// and they are not read again, even if their transcripts grow.
func (ix *Index) Forget(ctx context.Context, sessions []model.Session) error {
	return ix.erase(ctx, slices.Concat(sessions, ix.forgottenOnlyInList(ctx)), true)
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
			w.exec(ctx, `
				DELETE FROM folders WHERE path NOT IN (SELECT folder FROM sessions)
					AND substr(path, 1, instr(path || char(1), char(1)) - 1) NOT IN (SELECT excluded FROM units WHERE excluded != '')`)
			w.mark(ctx, markResidue)
			return nil
		})
		if err != nil {
			return err
		}
		if forGood {
			err = ix.listForgotten(ctx)
		}
		return errors.Join(err, ix.scrub(ctx, markResidue))
	})
}

// forgottenSuffix names a second list of the forgotten sessions, one a line. It
// keeps them out of an index that is salvaged, made anew, or put back from a copy.
const forgottenSuffix = ".forgotten"

func (ix *Index) listForgotten(ctx context.Context) error {
	lines, err := column[string](ctx, ix.db, "SELECT concat_ws(char(9), source, name, owner) || char(10) FROM forgotten")
	if err != nil || len(lines) == 0 {
		return err
	}
	return safefile.WritePrivate(ix.path+forgottenSuffix, []byte(strings.Join(lines, "")))
}

// readForgottenList reads the second list of the index at path.
func readForgottenList(path string) (sessions []model.Session) {
	list, _ := regularfile.ReadFile(path + forgottenSuffix) // most users have forgotten nothing
	for line := range strings.Lines(strings.TrimPrefix(string(list), "\uFEFF")) {
		if f := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); len(f) == 3 {
			sessions = append(sessions, model.Session{Source: model.Source(f[0]), ID: f[1], Owner: f[2]})
		}
	}
	return sessions
}

// carryForgotten takes in the second list of the index at path.
func (w *writer) carryForgotten(ctx context.Context, path string) {
	for _, s := range readForgottenList(path) {
		w.exec(ctx, "INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", s.Source, s.ID, s.Owner)
	}
}

// forgottenOnlyInList returns the second list if it is longer than the table, as
// when an older copy of the index was put back.
func (ix *Index) forgottenOnlyInList(ctx context.Context) []model.Session {
	listed := readForgottenList(ix.path)
	var known int
	if len(listed) > 0 && queryRow(ctx, ix.db, "SELECT count(*) FROM forgotten").Scan(&known) == nil && known >= len(listed) {
		return nil
	}
	return listed
}

// applyForgottenList forgets again what an older copy of the index has brought back.
func (ix *Index) applyForgottenList(ctx context.Context) error {
	if len(ix.forgottenOnlyInList(ctx)) == 0 {
		return nil
	}
	return ix.Forget(ctx, nil)
}

// Relatives returns the other sessions that hold turns of the given ones: their
// forks, the sessions that they were forked from, and other forks of those.
func (ix *Index) Relatives(ctx context.Context, sessions []model.Session) ([]model.Session, error) {
	named := make([][3]string, len(sessions))
	for i, s := range sessions {
		named[i] = [3]string{s.ID, string(s.Source), s.Owner}
	}
	list, err := json.Marshal(named)
	if err != nil {
		return nil, err
	}
	// Copies have no anchors, so a fork's own word counts too.
	return findSessions(ctx, ix.db, `s.id IN (
		WITH given AS (
			SELECT g.id, g.name FROM json_each(?) j
			JOIN sessions g ON g.name = j.value ->> 0 AND g.source = j.value ->> 1 AND g.owner = j.value ->> 2)
		SELECT other.session FROM given JOIN threads t ON t.session = given.id JOIN anchors a ON a.thread = t.id
			JOIN anchors b ON b.key = a.key JOIN threads other ON other.id = b.thread
		UNION SELECT t.session FROM threads t JOIN tallies y ON y.thread = t.id
			WHERE t.inherited > 0 AND y.whole ->> '$.info.parent' IN (SELECT name FROM given)
		EXCEPT SELECT id FROM given)`, 0, string(list))
}

// scrub rewrites the files without what was deleted, if the mark is set. It lingers in
// FTS5 segments, free pages and the write-ahead log. If it is cut short, or a reader
// holds on to the log, the mark stays and the next refresh finishes the work.
func (ix *Index) scrub(ctx context.Context, mark string) error {
	if due, err := marked(ctx, ix.db, mark); err != nil || !due {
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
		_, err = ix.db.ExecContext(ctx, "DELETE FROM marks WHERE name IN (?, ?)", markResidue, markRemasked)
	}
	if err != nil {
		return fmt.Errorf("erase deleted text from %s: %w", ix.path, err)
	}
	return nil
}
