// Package crush reads the history of Crush.
//
//	projects.json            {projects: [{path, data_dir}]}, in Crush's own folder
//	PROJECT/.crush/crush.db  the sessions of one project; data_dir names its folder
//
// The list is the only record of a session's working directory. A message is a list
// of parts, {type, data}. Times are in seconds and ids are random, so the order is
// that of the rows. A subagent is a session with a parent, and with the id
// "MESSAGE$$CALL". A compaction is a reply that is marked as the summary.
//
// A session's token counts are those of its last request alone, so none are reported.
package crush

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/sessiondb"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for folders laid out like ~/.local/share/crush.
func New(roots ...string) adapters.Adapter {
	p := new(projects)
	return sessiondb.New(sessiondb.Format{Source: model.Crush, Version: 1, Databases: databases, Content: "parts", Fetch: p.fetch}, roots)
}

func databases(l *adapters.Listing, root string) (found []sessiondb.Database) {
	path := filepath.Join(root, "projects.json")
	list, err := logdir.Document(path)
	if err != nil {
		l.Fail(path, err)
	}
	for project := range list.Get("projects").Items() {
		found = append(found, sessiondb.Database{Path: databaseOf(project), List: path})
	}
	return found
}

func databaseOf(project jsonl.Value) string {
	folder := adapters.Resolve(project.Get("path").Str(), cmp.Or(project.Get("data_dir").Str(), ".crush"))
	return filepath.Join(folder, "crush.db")
}

// projects keeps the list that was read last, since all its sessions ask for their folders.
type projects struct {
	mu          sync.Mutex
	list, stamp string
	folders     map[string]string // by database
}

func (p *projects) folderOf(db sessiondb.Database) string {
	info, err := os.Stat(db.List)
	if err != nil {
		return ""
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if stamp := adapters.Stamp(info); p.list != db.List || p.stamp != stamp {
		p.list, p.stamp, p.folders = db.List, stamp, map[string]string{}
		list, _ := logdir.Document(db.List) // the listing has reported a fault
		for project := range list.Get("projects").Items() {
			database := databaseOf(project)
			p.folders[database] = cmp.Or(p.folders[database], project.Get("path").Str())
		}
	}
	return p.folders[db.Path]
}

// The columns that fetch takes from a message.
const (
	columnID = iota
	columnRole
	columnParts
	columnModel
	columnCreated
	columnIsSummary
)

func (p *projects) fetch(_ context.Context, tx *sqlitefile.Tx, s sessiondb.Session) func(*adapters.Recorder) {
	title := sessiondb.Field(tx, s.ID, "title")
	if title == "New Session" || title == "Untitled Session" {
		title = ""
	}
	messages := sessiondb.Rows(tx, s.ID, "messages", "id", "role", "parts", "model", "created_at", "is_summary_message")
	return func(rec *adapters.Recorder) {
		r := reader{Line: talk.At(rec, s.Thread, jsonl.Value{})}
		r.Describe(model.Info{CWD: p.folderOf(s.Database), Title: title})
		for _, m := range messages {
			r.message(m)
		}
	}
}

// A reader is one reading of one session.
type reader struct {
	talk.Line
	reply string // the id of the latest one
}

func (r *reader) message(m sqlitefile.Row) {
	parts, err := jsonl.Parse(m[columnParts])
	if err != nil || !parts.IsArray() {
		r.Recorder.Skip("damaged message")
		return
	}
	r.Now = sessiondb.Time(m[columnCreated])
	if m[columnRole] == "assistant" {
		r.reply = m[columnID]
		r.Describe(model.Info{Model: m[columnModel]})
	}
	for part := range parts.Items() {
		switch kind, data := part.Get("type").Str(), part.Get("data"); kind {
		case "text":
			r.text(m, data)
		case "reasoning":
			r.Say(model.Thinking, "", data.Get("thinking").Str())
		case "tool_call":
			r.Tool(data.Get("id").Str(), data.Get("name").Str(), talk.Embedded(data.Get("input")))
		case "tool_result":
			r.result(data)
		case "shell_command":
			r.Say(model.Injected, model.UserShell, "! "+data.Get("command").Str()+"\n"+data.Get("output").Str())
		case "finish":
			r.finish(data)
		case "image_url", "binary":
		default:
			r.Unknown("part", kind)
		}
	}
}

// resumption opens the prompt that Crush repeats after a compaction in mid-turn.
const resumption = "The previous session was interrupted because it got too long"

func (r *reader) text(m sqlitefile.Row, data jsonl.Value) {
	switch text := data.Get("text").Str(); {
	case m.Int(columnIsSummary) != 0:
		r.Say(model.Compaction, "", text)
	case m[columnRole] == "assistant":
		r.Say(model.Assistant, "", text)
	case m[columnRole] != "user", data.Get("hidden").Bool(), strings.HasPrefix(text, resumption):
		r.Say(model.Injected, model.Notice, text)
	default:
		r.Prompt(model.Typed, text, "")
	}
}

func (r *reader) finish(data jsonl.Value) {
	switch data.Get("reason").Str() {
	case "canceled":
		r.Say(model.Signal, model.Interrupt, "")
	case "error", "content_filter":
		r.Fault(cmp.Or(strings.TrimSpace(data.Get("message").Str()+"\n"+data.Get("details").Str()), "The request failed"))
	}
}

func (r *reader) result(data jsonl.Value) {
	id, output, failed := data.Get("tool_call_id").Str(), data.Get("content").Str(), data.Get("is_error").Bool()
	reply := adapters.Reply{Output: output, Outcome: talk.Ended(failed)}
	switch action := r.Action(id); {
	case failed && markup.HasPrefix(output, "User denied permission", "Permission denied"):
		r.Decline(id, "")
		return
	case failed && markup.HasPrefix(output, "Tool execution canceled by user", "Error: user cancelled"):
		reply.Outcome = model.Cancelled
	case failed:
	case action == model.Shell:
		reply = shellReply(output, talk.Embedded(data.Get("metadata")))
	case action == model.Subagent:
		reply.Child = r.reply + "$$" + id
	case action == model.Read:
		if file, _, ok := markup.CutElement(output, "file"); ok {
			reply.Output = adapters.WithoutGutter(strings.TrimPrefix(file, "\n"), "|")
		}
	default:
		if wrapped, rest, ok := markup.CutElement(output, "result"); ok {
			reply.Output = strings.TrimSpace(wrapped + rest)
		}
	}
	r.End(id, reply)
}

// shellReply reads a command's end from its output: a failure is no error to Crush.
func shellReply(output string, metadata jsonl.Value) adapters.Reply {
	output, _, _ = markup.CutTrailer(output, "cwd")
	reply := adapters.Reply{Outcome: model.Passed}
	reply.Output, reply.ExitCode = talk.CutExitCode(output, "Exit code ", "")
	switch {
	case metadata.Get("background").Bool() && metadata.Get("shell_id").Str() != "":
		reply.Running = true
	case strings.HasSuffix(output, "Command was aborted before completion"):
		reply.Outcome = model.Cancelled
	case reply.ExitCode == nil:
		reply.ExitCode = new(0)
	}
	return reply
}
