// Package sessiondb is the adapter of an agent that keeps its history in SQLite,
// in a table "sessions" and a table "messages". The agent's own package says where
// the databases are, and reads the rows.
//
// Such agents rewrite rows in place, so a session that has changed is read whole.
//
// Adapters of databases with other tables share [ViewChanged], [Digest] and the errors.
package sessiondb

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// A Format describes an agent's databases.
type Format struct {
	Source  model.Source
	Version int // see [adapters.Adapter]

	// Databases finds those of a root. It reports what it cannot look into to l.
	Databases func(l *adapters.Listing, root string) []Database
	// Content is the column of "messages" that holds what was said.
	Content string
	// Fetch gathers the rows of a session, and returns the function that reports
	// them. The database is held only while Fetch runs, which may be more than once.
	Fetch func(ctx context.Context, tx *sqlitefile.Tx, s Session) (report func(*adapters.Recorder))
}

// A Database is a file of sessions.
type Database struct {
	Path string
	List string // the file that names it, if any
}

// A Session is a row of "sessions".
type Session struct {
	Database
	ID     string
	Thread model.ThreadID // a session with a parent is a subagent
}

// liveSessions is far more than ever run at once. Only their messages are
// looked into for a change, since that reads most of the file.
const liveSessions = 32

type adapter struct {
	format Format
	roots  []string
	pool   sqlitefile.Pool
}

// New returns the adapter for the databases of some roots.
func New(format Format, roots []string) adapters.Adapter {
	return &adapter{format: format, roots: slices.Clone(roots)}
}

func (a *adapter) Source() model.Source { return a.format.Source }
func (a *adapter) Version() int         { return a.format.Version }
func (a *adapter) Roots() []string      { return slices.Clone(a.roots) }

func (a *adapter) List(ctx context.Context, l *adapters.Listing) {
	listed := make(map[string]bool)
	for _, root := range a.roots {
		for _, db := range a.format.Databases(l, root) {
			if listed[db.Path] {
				continue
			}
			listed[db.Path] = true
			a.list(ctx, l, db)
		}
	}
}

func (a *adapter) list(ctx context.Context, l *adapters.Listing, db Database) {
	var units []adapters.Unit
	viewed := ViewChanged(ctx, l, &a.pool, db.Path, "", func(tx *sqlitefile.Tx) error {
		switch {
		case tx.Has("sessions", "id", "created_at", "updated_at") && tx.Has("messages", "session_id", "role", a.format.Content):
			units = a.units(tx, db)
		case !tx.Empty():
			return ErrSchema
		}
		return nil
	})
	if !viewed {
		return
	}
	for _, u := range units {
		l.Add(u)
	}
}

// units keys a session by its start too, since some agents' ids are only counters.
func (a *adapter) units(tx *sqlitefile.Tx, db Database) (units []adapters.Unit) {
	counts, lengths := make(map[string]sqlitefile.Row), make(map[string]string)
	for row := range tx.Rows("SELECT session_id, count(*), max(rowid) FROM messages GROUP BY session_id") {
		counts[row[0]] = row
	}
	for row := range tx.Rows("SELECT session_id, sum(octet_length("+a.format.Content+")) FROM messages WHERE session_id IN "+
		"(SELECT id FROM sessions ORDER BY updated_at DESC, id LIMIT ?) GROUP BY session_id", liveSessions) {
		lengths[row[0]] = row[1]
	}
	// All of a session's row counts, since a new title or total need not touch its time.
	for row := range tx.Rows("SELECT id, CAST(created_at AS TEXT), CAST(updated_at AS TEXT), * FROM sessions ORDER BY rowid") {
		id := row[0]
		if id == "" || counts[id] == nil {
			continue
		}
		u := adapters.Unit{
			Key: strings.ReplaceAll(row[1], "/", "-") + "/" + id, Paths: []string{db.Path},
			Stamp: Digest(fmt.Sprint(row, counts[id], lengths[id])),
			Size:  counts[id].Int(1) * TypicalRow, Modified: Time(row[2]),
		}
		if db.List != "" {
			u.Paths = append(u.Paths, db.List)
		}
		units = append(units, u)
	}
	return units
}

func (a *adapter) Read(ctx context.Context, u adapters.Unit, rec *adapters.Recorder) error {
	s := Session{Database: Database{Path: u.Paths[0]}}
	if len(u.Paths) > 1 {
		s.List = u.Paths[1]
	}
	_, s.ID, _ = strings.Cut(u.Key, "/")
	var report func(*adapters.Recorder)
	err := a.pool.View(ctx, s.Path, func(tx *sqlitefile.Tx) error {
		if tx.Text("SELECT 1 FROM sessions WHERE id = ?", s.ID) == "" {
			return ErrGone
		}
		s.Thread = adapters.ThreadOf(s.ID, func(id string) string { return Field(tx, id, "parent_session_id") })
		report = a.format.Fetch(ctx, tx, s)
		return nil
	})
	if err == nil {
		report(rec)
	}
	return err
}

// Field returns a column of a session's row, or "" if this release of its agent lacks it.
func Field(tx *sqlitefile.Tx, session, column string) string {
	return tx.Text("SELECT "+Columns(tx, "sessions", column)+" FROM sessions WHERE id = ?", session)
}

// Rows returns a session's rows of a table, in the order in which they were added.
// A column that the table lacks is empty.
func Rows(tx *sqlitefile.Tx, session, table string, columns ...string) []sqlitefile.Row {
	query := "SELECT " + Columns(tx, table, columns...) + " FROM " + table + " WHERE session_id = ? ORDER BY rowid"
	return slices.Collect(tx.Rows(query, session))
}

// Columns writes a list of columns for a query, with NULL for those that the table
// lacks in this release of its agent.
func Columns(tx *sqlitefile.Tx, table string, names ...string) string {
	columns := slices.Clone(names)
	for i, name := range names {
		if !tx.Has(table, name) {
			columns[i] = "NULL"
		}
	}
	return strings.Join(columns, ", ")
}

// Time reads a column that holds a time, see [adapters.Time].
func Time(column string) time.Time {
	return adapters.Time(gjson.Result{Type: gjson.String, Str: column})
}
