// Package goose reads the history of Goose, since its release 1.10.
//
//	sessions.db
//	  sessions      the folder, the name, and the parent of a subagent
//	  messages      content_json, a list of blocks, and metadata_json
//	  usage_ledger  one row for each request; earlier releases have only a session's totals
//
// A message is marked as visible to the user, to the model, or to both. A compaction
// writes all rows again, hidden from the model, and adds its summary as a user's
// message that is hidden from the user. A fork copies messages with their ids and times.
//
// A session's id is a date and a counter, so every machine has a "20260304_1". Where
// an earlier root holds another session of that id, the time of day is added to it.
package goose

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/sessiondb"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for folders laid out like ~/.local/share/goose/sessions.
func New(roots ...string) adapters.Adapter {
	var all databases
	for _, root := range roots {
		all = append(all, databaseIn(root))
	}
	return sessiondb.New(sessiondb.Format{
		Source: model.Goose, Version: 1, Content: "content_json", Fetch: all.fetch,
		Databases: func(_ *adapters.Listing, root string) []sessiondb.Database {
			return []sessiondb.Database{{Path: databaseIn(root)}}
		},
	}, roots)
}

func databaseIn(root string) string { return filepath.Join(root, "sessions.db") }

// databases are those of all roots, in order.
type databases []string

func (all databases) fetch(ctx context.Context, tx *sqlitefile.Tx, s sessiondb.Session) func(*adapters.Recorder) {
	column := func(name string) string { return sessiondb.Field(tx, s.ID, name) }
	info := model.Info{
		CWD: column("working_dir"), Title: cmp.Or(column("name"), column("description")),
		Model: gjson.Get(column("model_config_json"), "model_name").Str,
	}
	if info.Title == "CLI Session" || info.Title == "New Chat" {
		info.Title = ""
	}
	s.Thread.Session = all.distinctID(ctx, tx, s)
	scheduled, requests := column("session_type") == "scheduled", requestsOf(tx, s.ID)
	messages := sessiondb.Rows(tx, s.ID, "messages", "message_id", "role", "content_json", "created_timestamp", "metadata_json")
	return func(rec *adapters.Recorder) {
		r := reader{Line: talk.Line{Thread: rec.Thread(s.Thread, 0), Recorder: rec}, scheduled: scheduled}
		r.Describe(info)
		ledger := ledgerOf(rec, requests)
		for _, m := range messages {
			r.Now = sessiondb.Time(m[columnCreated])
			ledger.Report(r.Thread, r.Now)
			r.message(m)
		}
		r.settle(model.Injected)
		ledger.Close(r.Thread)
	}
}

// distinctID returns the id under which the session of a thread is kept.
func (all databases) distinctID(ctx context.Context, tx *sqlitefile.Tx, s sessiondb.Session) string {
	const query = "SELECT CAST(created_at AS TEXT) FROM sessions WHERE id = ?"
	id := s.Thread.Session
	created := tx.Text(query, id)
	for _, earlier := range all[:max(slices.Index(all, s.Path), 0)] {
		var other string
		err := sqlitefile.View(ctx, earlier, func(tx *sqlitefile.Tx) error {
			other = tx.Text(query, id)
			return nil
		})
		if err == nil && other != "" && other != created {
			return id + sessiondb.Time(created).Format("-150405")
		}
	}
	return id
}

// requestsOf returns rows of a time, a model and four counts: input with what was
// cached, output, cache reads and cache writes.
func requestsOf(tx *sqlitefile.Tx, id string) (rows []sqlitefile.Row) {
	if tx.Has("usage_ledger", "session_id") {
		rows = sessiondb.Rows(tx, id, "usage_ledger",
			"created_timestamp", "model", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
	}
	if rows != nil {
		return rows
	}
	totals := sessiondb.Columns(tx, "sessions",
		"accumulated_input_tokens", "accumulated_output_tokens", "accumulated_cache_read_tokens", "accumulated_cache_write_tokens")
	return slices.Collect(tx.Rows("SELECT CAST(updated_at AS TEXT), NULL, "+totals+" FROM sessions WHERE id = ?", id))
}

func ledgerOf(rec *adapters.Recorder, requests []sqlitefile.Row) (ledger talk.Ledger) {
	for _, row := range requests {
		counter := rec.Counter()
		t := model.Tokens{Output: counter.Read(row[3]), CacheRead: counter.Read(row[4]), CacheWrite: counter.Read(row[5])}
		t.Input = max(counter.Read(row[2])-t.CacheRead-t.CacheWrite, 0)
		if counter.Sound() {
			ledger = append(ledger, model.Usage{Time: sessiondb.Time(row[0]), Model: row[1], Tokens: t})
		}
	}
	return ledger
}
