// Package droid reads the history of Factory's Droid.
//
//	sessions/FOLDER/ID.jsonl          the transcript; older releases have no FOLDER
//	sessions/FOLDER/ID.settings.json  the model and the token totals, rewritten
//
// The first line is a session_start. A message holds blocks of text, thinking,
// tool_use and tool_result. One in the user's role with a "visibility" is the
// harness's. Tokens are kept only for the session as a whole, so they are reported
// as one request that grows. The settings.json in the root holds keys, and is
// never opened.
//
// Prompts, calls and tokens were checked against the program. Todos, compactions,
// interrupts and subagents follow others' descriptions of it.
package droid

import (
	"cmp"
	"context"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for folders laid out like ~/.factory.
func New(roots ...string) adapters.Adapter {
	return logdir.New(logdir.Format{
		Source: model.Droid, Version: 1, Folder: "sessions", Read: read,
		Beside: func(log string) []string { return []string{settingsOf(log)} },
		Enters: func(names []string) bool { return len(names) == 1 },
		Thread: func(names []string) model.ThreadID { return model.ThreadID{Session: names[len(names)-1]} },
	}, roots)
}

func settingsOf(log string) string { return strings.TrimSuffix(log, ".jsonl") + ".settings.json" }

// state is what a reading leaves for the next one.
type state struct {
	At       jsonl.Cursor `json:"at"`
	Caller   string       `json:"caller,omitempty"`   // the session whose subagent this is
	Answered bool         `json:"answered,omitempty"` // the model has replied
	Stopped  bool         `json:"stopped,omitempty"`  // the turn's interrupt was reported
}

// A reader is one reading of one log.
type reader struct {
	talk.Line
	state
	settings jsonl.Value
}

func read(ctx context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
	var r reader
	if err := rec.Resume(&r.state); err != nil {
		return err
	}
	r.settings, _ = logdir.Document(settingsOf(log)) // without it, the tokens are unknown
	enter := func(timestamp jsonl.Value) {
		thread := id
		if r.Caller != "" {
			thread = model.ThreadID{Session: r.Caller, Subagent: id.Session}
		}
		r.Line = talk.At(rec, thread, timestamp)
	}
	err := rec.Values(ctx, log, &r.At, func(line jsonl.Value) {
		if line.Get("type").Str() == "session_start" {
			r.Caller = cmp.Or(r.Caller, rec.Storable(line.Get("callingSessionId").Str()))
		}
		enter(line.Get("timestamp"))
		r.line(line)
	})
	if err == nil && r.Answered {
		enter(jsonl.Value{})
		r.spend()
	}
	return err
}

// spend reports the session's totals, always as the same request.
func (r *reader) spend() {
	counts := talk.Counts{
		Input: "inputTokens", Output: "outputTokens", CacheRead: "cacheReadTokens", CacheWrite: "cacheCreationTokens",
	}
	r.Use(model.Usage{
		Key: model.KeyOf(r.ID.Session + "/" + r.ID.Subagent), Time: r.Now, Tokens: r.Tokens(r.settings.Get("tokenUsage"), counts),
	})
}

func (r *reader) line(line jsonl.Value) {
	switch kind := line.Get("type").Str(); kind {
	case "session_start":
		r.Describe(model.Info{CWD: line.Get("cwd").Str(), Title: titleOf(line)})
	case "message":
		r.message(line.Get("message"))
	case "compaction_state":
		r.Say(model.Compaction, "", line.Get("summaryText").Str())
	case "agent_turn_outcome":
		if line.Get("reason").Str() == "cancelled" {
			r.interrupt()
		}
	default:
		if talk.HoldsWords(line) {
			r.Unknown("record", kind)
		}
	}
}

// titleOf passes over a title that is only the first prompt, or stands in for one.
func titleOf(header jsonl.Value) string {
	title := header.Get("sessionTitle").Str()
	if header.Get("isSessionTitleManuallySet").Bool() {
		title = cmp.Or(title, header.Get("title").Str())
	}
	if title == "New Session" {
		return ""
	}
	return title
}

func (r *reader) message(m jsonl.Value) {
	content := m.Get("content")
	switch role, visibility := m.Get("role").Str(), m.Get("visibility").Str(); {
	case role == "assistant":
		r.Describe(model.Info{Model: cmp.Or(m.Get("modelId").Str(), r.settings.Get("model").Str())})
		r.Reply(content)
		if !r.Answered {
			r.Answered = true
			r.spend()
		}
	case role != "user":
		r.Unknown("message", role)
	case visibility == "llm_only": // the same reminders in every session, and what hooks add
		for block := range content.Items() {
			if text := block.Get("text").Str(); strings.Contains(text, plain.FrameOpening) {
				r.Say(model.Injected, model.Hook, text)
			}
		}
	case visibility == "user_only":
		r.Say(model.Injected, model.Notice, talk.Text(content))
	default:
		r.user(content)
	}
}

func (r *reader) user(content jsonl.Value) {
	via := model.Typed
	for block := range content.Items() {
		if block.Get("type").Str() == "tool_result" {
			via = model.MidTurn
			r.result(block.Get("tool_use_id").Str(), talk.Text(block.Get("content")), block.Get("is_error").Bool())
		}
	}
	switch text := strings.TrimSpace(talk.Text(content)); text {
	case "":
	case "Request cancelled by user", "Request interrupted by user":
		r.interrupt()
	default:
		r.Stopped = false
		r.Prompt(via, text, "")
	}
}

func (r *reader) interrupt() {
	if !r.Stopped {
		r.Stopped = true
		r.Say(model.Signal, model.Interrupt, "")
	}
}

func (r *reader) result(id, output string, failed bool) {
	reply := adapters.Reply{Output: output, Outcome: talk.Ended(failed)}
	switch action := r.Action(id); {
	case failed && strings.HasPrefix(output, "Error: Tool execution cancelled"):
		reply.Outcome = model.Cancelled
	case action == model.Shell:
		if strings.HasPrefix(output, "Error: Command failed (exit code: ") {
			_, output, _ = strings.Cut(output, "\n")
		}
		reply.Output, reply.ExitCode = talk.CutExitCode(output, "[Process exited with code ", "]")
		if reply.ExitCode == nil && !failed {
			reply.Outcome = model.Unknown
		}
	case action == model.Subagent:
		if rest, ok := strings.CutPrefix(output, "session_id: "); ok {
			reply.Child = markup.LeadingID(rest)
		}
	case !failed && (action == model.Edit || action == model.Write):
		reply.Output = "" // the edit again, as JSON
	}
	r.End(id, reply)
}
