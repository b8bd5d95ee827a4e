package memory

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
)

// maxSkew is how far ahead another machine's clock may be. A wrong time zone
// is off by less; an entry dated later would stay the latest for too long.
const maxSkew = 26 * time.Hour

// portable keeps the entries that travel between stores.
func portable() filter {
	return ofKind(KindHandoff, KindCheckpoint, KindAutosave, KindNote, KindChange)
}

// Entries returns the user's own entries that can travel, oldest first: those
// of p, or with nil those of every project and the global notes. Each goes out
// as its Kind and its JSON, and comes back through [Decode].
func (s *Store) Entries(ctx context.Context, p *project.Project) ([]Entry, error) {
	f := portable().own()
	if p != nil {
		f = f.in(*p)
	}
	entries, err := s.decodeAll(ctx, f)
	slices.Reverse(entries)
	return entries, err
}

// decodeAll returns the entries that f keeps, newest first, whatever their kind.
func (s *Store) decodeAll(ctx context.Context, f filter) (entries []Entry, err error) {
	err = s.read(ctx, func(q querier) error {
		return scan(ctx, q, f, 0, func(kind Kind, data []byte) error {
			e, err := Decode(kind, data)
			if err != nil {
				return unreadable(kind)
			}
			entries = append(entries, e)
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// Admit checks and masks an entry from another store, as a save would.
func (s *Store) Admit(e Entry) error {
	m := e.Head()
	switch {
	case m.Saved.Unix() <= 0:
		return fail.New(fail.Refused, "saved is not a date after 1970")
	case m.Saved.After(s.opts.Now().Add(maxSkew)):
		return fail.New(fail.Refused, "saved is in the future (%s)", m.Saved.Format(time.RFC3339)).
			Try("check the clocks of both machines")
	}
	m.Saved = m.Saved.Truncate(time.Microsecond).UTC()
	return s.vet(e)
}

// Missing admits entries, and returns those that the store lacks, once each.
func (s *Store) Missing(ctx context.Context, entries []Entry) ([]Entry, error) {
	for i, e := range entries {
		if err := s.Admit(e); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.Head().ID
	}
	have, err := s.ids(ctx, filter{sql: "id IN " + anyOf, args: []any{list(ids)}})
	if err != nil {
		return nil, err
	}
	var missing []Entry
	for _, e := range entries {
		if id := e.Head().ID; !have[id] {
			have[id] = true
			missing = append(missing, e)
		}
	}
	return missing, nil
}

func (s *Store) ids(ctx context.Context, f filter) (map[string]bool, error) {
	ids := map[string]bool{}
	return ids, s.read(ctx, func(q querier) error {
		f, err := f.resolve(ctx, q)
		if err != nil {
			return err
		}
		rows, err := q.QueryContext(ctx, "SELECT id FROM entry WHERE "+f.sql, f.args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var id string
			if err := rows.Scan(&id); err != nil {
				return err
			}
			ids[id] = true
		}
		return rows.Err()
	})
}

// Merge adds the entries that the store lacks, all or none, with their own ids
// and dates, and returns them. It neither heeds nor changes what is paused.
func (s *Store) Merge(ctx context.Context, entries []Entry) ([]Entry, error) {
	missing, err := s.Missing(ctx, entries)
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	var added []Entry
	err = s.write(ctx, func(tx *sql.Tx) error {
		for _, e := range missing {
			if isNew, err := insert(ctx, tx, e); err != nil {
				return err
			} else if isNew {
				added = append(added, e)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return added, nil
}

// Mirror merges entries, and deletes the teammates' entries of the project with
// this key that are not among them. The user's own are never deleted.
func (s *Store) Mirror(ctx context.Context, key string, entries []Entry) (added, removed int, err error) {
	merged, err := s.Merge(ctx, entries)
	if err != nil {
		return 0, 0, err
	}
	keep := make([]string, len(entries))
	for i, e := range entries {
		keep[i] = e.Head().ID
	}
	gone := portable().and("project = ? AND owner <> '' AND id NOT IN "+anyOf, key, list(keep))
	if ids, err := s.ids(ctx, gone); err != nil || len(ids) == 0 {
		return len(merged), 0, err
	}
	removed, err = s.remove(ctx, gone)
	return len(merged), removed, err
}
