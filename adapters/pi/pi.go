// Package pi reads the history of the pi coding agent.
//
// A session is one log, to which a resume appends:
//
//	sessions/--FOLDER--/TIME_ID.jsonl
//
// The first line is a header with the working directory. The others are entries,
// {type, id, parentId, timestamp}, which form a tree: going back leaves the
// abandoned turns in the file, and the next entry names an earlier parent. A fork
// opens with copies of its origin's entries, which are older than its header.
//
// pi records no branch, and has no todo list and no subagents of its own.
package pi

import (
	"cmp"
	"context"
	"path"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for folders laid out like ~/.pi/agent/sessions.
func New(roots ...string) adapters.Adapter {
	return logdir.New(logdir.Format{
		Source: model.Pi, Version: 1, Read: read,
		Enters: func(names []string) bool { return len(names) == 1 },
		Thread: func(names []string) model.ThreadID { return model.ThreadID{Session: idIn(names[len(names)-1])} },
	}, roots)
}

// idIn returns the id in a log's name.
func idIn(name string) string {
	return strings.TrimSuffix(name[strings.IndexByte(name, '_')+1:], ".jsonl")
}

// state is what a reading leaves for the next one.
type state struct {
	At     jsonl.Cursor `json:"at"`
	Forked time.Time    `json:"forked,omitzero"`
	Busy   bool         `json:"busy,omitempty"` // the last reply made calls, so its turn goes on

	Last  uint64     `json:"last,omitempty"`  // the key of the latest entry
	Turns talk.Turns `json:"turns,omitempty"` // by the keys of their parents
}

// An entry is a line that is being read.
type entry struct {
	talk.Line
	*state
	parent uint64
}

func read(ctx context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
	var s state
	if err := rec.Resume(&s); err != nil {
		return err
	}
	return rec.Values(ctx, log, &s.At, func(line jsonl.Value) {
		e := entry{Line: talk.At(rec, id, line.Get("timestamp")), state: &s, parent: model.KeyOf(line.Get("parentId").Str())}
		if line.Get("type").Str() == "session" {
			e.header(line)
			return
		}
		if line.Get("parentId").Exists() && e.parent != s.Last {
			s.Turns.Rewind(e.Thread, s.Turns.Find(e.parent), e.Now)
			s.Busy = false
		}
		s.Last = model.KeyOf(line.Get("id").Str())
		if e.Now.IsZero() || !e.Now.Before(s.Forked) {
			e.read(line)
		}
	})
}

func (e entry) header(line jsonl.Value) {
	info := model.Info{CWD: line.Get("cwd").Str()}
	if origin := line.Get("parentSession").Str(); origin != "" {
		info.Parent, e.Forked = idIn(path.Base(strings.ReplaceAll(origin, `\`, "/"))), e.Now
	}
	e.Describe(info)
}

func (e entry) read(line jsonl.Value) {
	switch kind := line.Get("type").Str(); kind {
	case "message":
		e.message(line.Get("message"))
	case "compaction":
		e.Say(model.Compaction, "", line.Get("summary").Str())
	case "branch_summary":
		e.Say(model.Injected, model.Summary, line.Get("summary").Str())
	case "custom_message":
		e.Say(model.Injected, model.Notice, talk.Text(line.Get("content")))
	case "session_info":
		e.Describe(model.Info{Title: line.Get("name").Str()})
	case "custom", "context_edit": // an extension's own state, and what the model is to forget
	default:
		if talk.HoldsWords(line) {
			e.Unknown("record", kind)
		}
	}
	e.spend(line)
}

func (e entry) spend(record jsonl.Value) {
	counts := talk.Counts{Input: "input", Output: "output", CacheRead: "cacheRead", CacheWrite: "cacheWrite"}
	e.Spend(record.Get("model").Str(), e.Tokens(record.Get("usage"), counts))
}

func (e entry) message(m jsonl.Value) {
	switch role, content := m.Get("role").Str(), m.Get("content"); role {
	case "user":
		e.user(talk.Text(content))
	case "assistant":
		e.Describe(model.Info{Model: m.Get("model").Str()})
		e.Reply(content)
		e.spend(m)
		e.stopped(m.Get("stopReason").Str(), m.Get("errorMessage").Str())
	case "toolResult":
		e.result(m.Get("toolCallId").Str(), talk.Text(content), m.Get("isError").Bool())
	case "bashExecution":
		e.Say(model.Injected, model.UserShell, "! "+m.Get("command").Str()+"\n"+m.Get("output").Str())
	case "custom", "hookMessage":
		e.Say(model.Injected, model.Notice, talk.Text(content))
	case "system":
	default:
		e.Unknown("message", role)
	}
}

// user takes what was typed out of the skill and the files that pi puts before it.
func (e entry) user(text string) {
	var skill string
	if rest, ok := strings.CutPrefix(text, `<skill name="`); ok {
		skill = markup.LeadingID(rest)
	}
	text, wrappers := markup.CutWrappers(text, func(tag string) bool { return tag == "skill" || tag == "file" })
	if skill != "" {
		text = "/skill:" + skill + " " + text
	}
	via := model.Typed
	if e.Busy {
		via = model.MidTurn
	}
	e.Turns.Begin(e.Thread, e.parent)
	e.Prompt(via, text, skill)
	for _, w := range wrappers {
		if w.Tag == "skill" {
			e.Say(model.Injected, model.SkillBody, w.Text)
		} else {
			e.Say(model.Injected, model.Notice, w.Text)
		}
	}
}

func (e entry) stopped(reason, fault string) {
	e.Busy = reason == "toolUse"
	switch reason {
	case "aborted":
		e.Say(model.Signal, model.Interrupt, "")
	case "error":
		e.Fault(cmp.Or(fault, "The request failed"))
	}
}

func (e entry) result(id, output string, failed bool) {
	reply := adapters.Reply{Output: output, Outcome: model.Passed}
	switch isShell := e.Action(id) == model.Shell; {
	case failed && (strings.HasSuffix(output, "Command aborted") || output == "Operation aborted"):
		reply.Outcome = model.Cancelled
	case failed && isShell:
		reply.Output, reply.ExitCode = talk.CutExitCode(output, "Command exited with code ", "")
		reply.Outcome = model.Failed
	case failed:
		reply.Outcome = model.Failed
	case isShell:
		reply.ExitCode = new(0)
	}
	e.End(id, reply)
}
