package memory

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
)

// A filter is a WHERE clause and its arguments.
type filter struct {
	sql  string
	args []any

	// These narrow it further, once [filter.resolve] has looked up the project's keys.
	project  *project.Project
	orGlobal bool
}

func ofKind(kinds ...Kind) filter { return filter{sql: "TRUE"}.and("kind IN "+anyOf, list(kinds)) }

// anyOf is the right side of an IN whose argument comes from list.
const anyOf = "(SELECT value FROM json_each(?))"

func list[S ~string](values []S) string {
	data, _ := json.Marshal(values) // strings always encode
	return string(data)
}

func (f filter) and(clause string, args ...any) filter {
	f.sql, f.args = f.sql+" AND ("+clause+")", slices.Concat(f.args, args)
	return f
}

// own leaves out teammates' entries.
func (f filter) own() filter { return f.and("owner = ''") }

// in keeps the entries of p, under all the keys that it has had.
func (f filter) in(p project.Project) filter {
	f.project = &p
	return f
}

// resolve returns f as nothing but SQL and its arguments.
func (f filter) resolve(ctx context.Context, q querier) (filter, error) {
	if f.project == nil {
		return f, nil
	}
	sightings, err := load[Sighting](ctx, q, ofKind(kindSighting), 0)
	var others []string
	if f.orGlobal {
		others = []string{""}
	}
	within := Sightings(sightings).lineageOf(*f.project).filter(others...)
	f.project = nil
	return f.and(within.sql, within.args...), err
}

// queryRow scans the first row of a query, to which f is added as the WHERE clause.
func queryRow(ctx context.Context, q querier, query string, f filter, dest ...any) error {
	f, err := f.resolve(ctx, q)
	if err != nil {
		return err
	}
	return q.QueryRowContext(ctx, query+" WHERE "+f.sql, f.args...).Scan(dest...)
}

// scan calls fn with each row that f keeps, newest first. A limit of zero
// means all of them.
func scan(ctx context.Context, q querier, f filter, limit int, fn func(Kind, []byte) error) error {
	if limit <= 0 {
		limit = -1
	}
	f, err := f.resolve(ctx, q)
	if err != nil {
		return err
	}
	// Sorting ids first spares SQLite from copying the text of rows past the limit.
	const order = " ORDER BY saved DESC, id DESC"
	query := "SELECT kind, data FROM entry WHERE rowid IN (SELECT rowid FROM entry WHERE " + f.sql + order + " LIMIT ?)" + order
	rows, err := q.QueryContext(ctx, query, append(slices.Clip(f.args), limit)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var kind Kind
		var data []byte
		if err := rows.Scan(&kind, &data); err != nil {
			return err
		}
		if err := fn(kind, data); err != nil {
			return err
		}
	}
	return rows.Err()
}

// load returns the entries that f keeps, newest first. All must be of type E.
func load[E any](ctx context.Context, q querier, f filter, limit int) ([]E, error) {
	var entries []E
	err := scan(ctx, q, f, limit, func(kind Kind, data []byte) error {
		var e E
		if err := json.Unmarshal(data, &e); err != nil {
			return unreadable(kind)
		}
		entries = append(entries, e)
		return nil
	})
	return entries, err
}

// fetch is load outside a transaction.
func fetch[E any](ctx context.Context, s *Store, f filter, limit int) (entries []E, err error) {
	err = s.read(ctx, func(q querier) error {
		entries, err = load[E](ctx, q, f, limit)
		return err
	})
	return entries, err
}

// byPrefix returns the one entry that f keeps and whose id starts with prefix.
func byPrefix[E interface{ ShortID() string }](ctx context.Context, s *Store, f filter, kind Kind, prefix string) (E, error) {
	const shown = 5
	var none E
	prefix = strings.ToLower(strings.TrimLeft(prefix, "# "))
	found, err := fetch[E](ctx, s, f.and("? <> '' AND instr(id, ?) = 1", prefix, prefix), shown)
	switch {
	case err != nil:
		return none, err
	case len(found) == 0:
		lister := "handoff log"
		if kind == KindNote {
			lister = "notes list --all"
		}
		return none, fail.New(fail.NotFound, "no %s of this project has the id %.40q", kind, prefix).
			Try("agent-history %s shows the ids", lister)
	case len(found) > 1:
		var ids []string
		for _, e := range found {
			ids = append(ids, e.ShortID())
		}
		return none, fail.New(fail.Ambiguous, "%q matches several %ss", prefix, kind).Try("use one of: %s", strings.Join(ids, ", "))
	}
	return found[0], nil
}

// An execer is a transaction, or a connection that is in one.
type execer interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// insert adds e, and reports false if the store has its id already.
func insert(ctx context.Context, tx execer, e Entry) (bool, error) {
	data, err := json.Marshal(e)
	if err != nil {
		return false, err
	}
	return insertRow(ctx, tx, e.Kind(), e.Head(), data)
}

func insertRow(ctx context.Context, tx execer, kind Kind, m *Meta, data []byte) (bool, error) {
	res, err := tx.ExecContext(ctx, "INSERT INTO entry VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
		m.ID, kind, m.ProjectKey, m.Saved.UnixMicro(), m.Owner, m.Session, string(data))
	if err != nil {
		return false, err
	}
	n, err := res.RowsAffected()
	return n > 0, err
}

// save adds e to the memory of p, unless p is paused.
func (s *Store) save(ctx context.Context, p project.Project, e Entry) error {
	if err := s.CheckActive(ctx, p); err != nil {
		return err
	}
	return s.append(ctx, p, e)
}

// append completes e, vets it and stores it.
func (s *Store) append(ctx context.Context, p project.Project, e Entry) error {
	m := e.Head()
	m.Project, m.ProjectKey, m.Root = p.Name, p.Key, p.Root
	if m.ID == "" {
		m.ID = newID()
	}
	if err := s.vet(e); err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := s.stamp(ctx, tx, p, e); err != nil {
			return err
		}
		if err := noteSighting(ctx, tx, p, m.Saved); err != nil {
			return err
		}
		_, err := insert(ctx, tx, e)
		return err
	})
}

// stamp dates e, unless it has a date in the past. It does so under the write
// lock, and never before the newest entry of its kind, so that the last save is
// the latest even if the clock was set back or another machine's runs ahead.
func (s *Store) stamp(ctx context.Context, tx *sql.Tx, p project.Project, e Entry) error {
	m, at := e.Head(), s.opts.Now().UnixMicro()
	if !m.Saved.IsZero() && m.Saved.UnixMicro() <= at {
		at = m.Saved.UnixMicro()
	} else {
		var next int64
		f := ofKind(e.Kind()).in(p).own()
		if err := queryRow(ctx, tx, "SELECT coalesce(max(saved) + 1, 0) FROM entry", f, &next); err != nil {
			return err
		}
		at = max(at, next)
	}
	m.Saved = time.UnixMicro(at).UTC()
	return nil
}
