package opencode

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/sessiondb"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// liveSessions is far more than ever run at once. Each prompt touches its
// session, so one that runs is among the newest.
const liveSessions = 128

// A schema names those of the tables that we know which a database has.
type schema struct {
	sessions []string // the newest generation first
	contents []string
	unknown  bool // there may be sessions that cannot be read
}

func inspect(tx *sqlitefile.Tx) schema {
	var s schema
	usable := func(table string, columns ...string) bool {
		ok := tx.Has(table, columns...)
		s.unknown = s.unknown || !ok && tx.Has(table)
		return ok
	}
	for _, table := range []string{"session_v2", "session"} {
		if usable(table, "id", "parent_id", "directory", "title", "time_created", "time_updated") {
			s.sessions = append(s.sessions, table)
		}
	}
	for _, table := range [][]string{
		{"message", "data", "id", "time_created"},
		{"part", "data", "id", "message_id"},
		{"session_message", "data", "id", "time_created", "type", "seq"},
		{"session_part", "data", "message_id", "ordinal"},
	} {
		if usable(table[0], append(table[1:], "session_id", "time_updated")...) {
			s.contents = append(s.contents, table[0])
		}
	}
	if tx.Has("todo", "session_id", "content", "status", "position") {
		s.contents = append(s.contents, "todo")
	}
	readable := s.has("message") && s.has("part") || s.has("session_message")
	s.unknown = s.unknown || (s.sessions == nil || !readable) && !tx.Empty()
	return s
}

func (s schema) has(table string) bool { return slices.Contains(s.contents, table) }

func (a *adapter) listDatabase(ctx context.Context, l *adapters.Listing, path string) {
	var units []adapters.Unit
	var tables schema
	viewed := sessiondb.ViewChanged(ctx, l, &a.pool, path, "", func(tx *sqlitefile.Tx) error {
		tables = inspect(tx)
		units = tables.units(tx, path)
		return nil
	})
	if !viewed {
		return
	}
	if tables.unknown {
		l.Fail(path, sessiondb.ErrSchema)
	}
	for _, u := range units {
		l.Add(u)
	}
}

// units stamps each session with its own row and with what tally finds.
func (s schema) units(tx *sqlitefile.Tx, path string) []adapters.Unit {
	var ids []string
	units, parents := make(map[string]*adapters.Unit), make(map[string]string)
	for _, table := range s.sessions {
		columns := "id, parent_id, time_updated, title, directory"
		if tx.Has(table, "revert") {
			columns += ", revert"
		}
		for row := range tx.Rows("SELECT " + columns + " FROM " + table) {
			if id := row[0]; id != "" && units[id] == nil {
				ids, parents[id] = append(ids, id), row[1]
				units[id] = &adapters.Unit{
					Key: filepath.Base(path) + "/" + id, Paths: []string{path},
					Stamp: fmt.Sprint(table, row), Modified: time.UnixMilli(row.Int(2)),
				}
			}
		}
	}
	s.tally(tx, units)
	list := make([]adapters.Unit, len(ids))
	for i, id := range ids {
		u := units[id]
		u.Session = adapters.ThreadOf(id, func(id string) string { return parents[id] }).Session
		u.Stamp = sessiondb.Digest(u.Stamp + u.Session)
		list[i] = *u
	}
	return list
}

// tally stamps what changes without a session's row being touched. Every
// session's rows are counted, which an index answers. Looking at the rows
// themselves reads most of the file, so that is for those that may be running.
func (s schema) tally(tx *sqlitefile.Tx, units map[string]*adapters.Unit) {
	if len(units) == 0 {
		return
	}
	live := fmt.Sprintf(" WHERE session_id IN (SELECT id FROM %s ORDER BY time_updated DESC, id LIMIT %d)", s.sessions[0], liveSessions)
	for _, table := range s.contents {
		for row := range tx.Rows("SELECT session_id, count(*) FROM " + table + " GROUP BY session_id") {
			if u := units[row[0]]; u != nil {
				u.Stamp += fmt.Sprint(table, row[1:])
				u.Size += row.Int(1) * sessiondb.TypicalRow
			}
		}
		sums := "sum(octet_length(data)), sum(time_updated & 0xffffffff)"
		if table == "todo" {
			sums = "group_concat(status || content)"
		}
		for row := range tx.Rows("SELECT session_id, " + sums + " FROM " + table + live + " GROUP BY session_id") {
			if u := units[row[0]]; u != nil {
				u.Stamp += fmt.Sprint(row[1:])
			}
		}
	}
}

func (a *adapter) fetchRows(ctx context.Context, path, id string) (s *session, err error) {
	err = a.pool.View(ctx, path, func(tx *sqlitefile.Tx) error {
		tables := inspect(tx)
		row, table := tables.find(tx, id, "directory, title, time_created")
		if row == nil {
			return sessiondb.ErrGone
		}
		s = &session{folder: filepath.Dir(path), info: model.Info{CWD: row[0], Title: row[1]}, created: time.UnixMilli(row.Int(2))}
		s.id = adapters.ThreadOf(id, func(id string) string {
			if row, _ := tables.find(tx, id, "parent_id"); row != nil {
				return row[0]
			}
			return ""
		})
		if tx.Has(table, "revert") {
			s.undoneFrom = gjson.Get(tx.Text("SELECT revert FROM "+table+" WHERE id = ?", id), "messageID").Str
		}
		if table == "session_v2" && tx.Has(table, "fork_session_id") {
			s.info.Parent = tx.Text("SELECT fork_session_id FROM session_v2 WHERE id = ?", id)
		}
		// Late 1.x releases have the new tables too, and note a few things there.
		generations := []int{rankV1, rankV2}
		if table == "session_v2" {
			slices.Reverse(generations)
		}
		for _, s.rank = range generations {
			if s.messages = tables.messages(tx, id, s.rank); s.messages != nil {
				break
			}
		}
		if tables.has("todo") {
			for row := range tx.Rows("SELECT content, status FROM todo WHERE session_id = ? ORDER BY position", id) {
				s.todos = append(s.todos, model.Todo{Text: row[0], Status: adapters.TodoStatus(row[1])})
			}
		}
		return nil
	})
	return s, err
}

// find returns columns of a session's row, and the table that holds it.
func (s schema) find(tx *sqlitefile.Tx, id, columns string) (sqlitefile.Row, string) {
	for _, table := range s.sessions {
		for row := range tx.Rows("SELECT "+columns+" FROM "+table+" WHERE id = ?", id) {
			return row, table
		}
	}
	return nil, ""
}

func (s schema) messages(tx *sqlitefile.Tx, id string, generation int) []message {
	heads, headQuery := "message", "SELECT id, '', time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id"
	parts, partQuery := "part", "SELECT message_id, id, data FROM part WHERE session_id = ?"
	if generation == rankV2 {
		heads, headQuery = "session_message", "SELECT id, type, time_created, data FROM session_message WHERE session_id = ? ORDER BY seq"
		parts, partQuery = "session_part", `SELECT message_id, format('%09d', ordinal), data FROM session_part
			WHERE message_id IN (SELECT id FROM session_message WHERE session_id = ?)`
	}
	if !s.has(heads) {
		return nil
	}
	// SQLite would sort a long session's parts in a temporary file.
	byMessage := make(map[string][]sqlitefile.Row)
	if s.has(parts) {
		for row := range tx.Rows(partQuery, id) {
			byMessage[row[0]] = append(byMessage[row[0]], row[1:])
		}
	}
	var messages []message
	for row := range tx.Rows(headQuery, id) {
		m := message{id: row[0], kind: row[1], created: time.UnixMilli(row.Int(2)), data: row[3]}
		for _, part := range slices.SortedFunc(slices.Values(byMessage[m.id]), slices.Compare) {
			m.parts = append(m.parts, part[1])
		}
		messages = append(messages, m)
	}
	return messages
}

// holds reports whether the database at path can be read and has the session.
func (a *adapter) holds(ctx context.Context, path, id string) (found bool) {
	err := a.pool.View(ctx, path, func(tx *sqlitefile.Tx) error {
		found = tx.Has("part") &&
			tx.Text("SELECT 1 FROM session JOIN part ON part.session_id = session.id WHERE session.id = ? LIMIT 1", id) != ""
		return nil
	})
	return err == nil && found
}
