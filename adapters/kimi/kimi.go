// Package kimi reads the history of Kimi Code.
//
//	sessions/FOLDER/ID/state.json               the working directory and the title, rewritten
//	sessions/FOLDER/ID/agents/main/wire.jsonl   the main thread; a resume appends
//	sessions/FOLDER/ID/agents/AGENT/wire.jsonl  a subagent
//
// A line is a record, {type, time}. Prompts and replies are each stored several times,
// and only the records that build the model's context, "context.*", are read. A message
// in the user's role is a person's only by its origin. Each request has a usage.record
// just before its reply, and the llm.request before that names the model.
//
// A fork opens with copies of its origin's records, which are older than the fork.
// Forks, undos, skills, questions and refusals follow the program's source, and were
// not seen in a real history.
package kimi

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for folders laid out like ~/.kimi-code.
func New(roots ...string) adapters.Adapter {
	return logdir.New(logdir.Format{
		Source: model.Kimi, Version: 1, Folder: "sessions", Thread: threadAt, Read: read,
		Enters: func(names []string) bool { return len(names) <= 2 || len(names) <= 4 && names[2] == "agents" },
		Beside: func(log string) []string { return []string{stateOf(log)} },
	}, roots)
}

func threadAt(names []string) model.ThreadID {
	switch {
	case len(names) != 5 || names[4] != "wire":
		return model.ThreadID{}
	case names[3] == "main":
		return model.ThreadID{Session: names[1]}
	default:
		return model.ThreadID{Session: names[1], Subagent: names[3]}
	}
}

func stateOf(log string) string { return filepath.Join(log, "..", "..", "..", "state.json") }

// state is what a reading leaves for the next one.
type state struct {
	At        jsonl.Cursor   `json:"at"`
	Request   talk.Early     `json:"request,omitzero"`
	Trigger   model.Via      `json:"trigger,omitempty"` // of the compaction that has begun
	Turns     talk.Turns     `json:"turns,omitempty"`
	Questions talk.Questions `json:"questions,omitempty"`
}

// A record is a line that is being read.
type record struct {
	talk.Line
	*state
}

func read(ctx context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
	var s state
	if err := rec.Resume(&s); err != nil {
		return err
	}
	session, _ := logdir.Document(stateOf(log)) // without it, the folder is unknown
	info := model.Info{CWD: session.Either("cwd", "workDir").Str(), Parent: session.Get("forkedFrom").Str()}
	if kind := session.Get("titleKind").Str(); kind == "custom" || kind == "generated" { // else it is the first prompt
		info.Title = session.Get("title").Str()
	}
	rec.Thread(id, 0).Describe(info)
	var forked time.Time
	if info.Parent != "" {
		forked = adapters.TimeOf(session.Get("createdAt"))
	}
	return rec.Values(ctx, log, &s.At, func(line jsonl.Value) {
		if r := (record{talk.At(rec, id, line.Get("time")), &s}); r.Now.IsZero() || !r.Now.Before(forked) {
			r.read(line)
		}
	})
}

func (r record) read(line jsonl.Value) {
	switch kind := line.Get("type").Str(); kind {
	case "context.append_message":
		r.message(line.Get("message"))
	case "context.append_loop_event":
		r.event(line.Get("event"))
		r.Request.Release(r.Line)
	case "full_compaction.begin":
		r.Trigger = model.Auto
		if line.Get("source").Str() == "manual" {
			r.Trigger = model.Manual
		}
	case "context.apply_compaction":
		r.Say(model.Compaction, r.Trigger, line.Get("summary").Str())
		r.Request.Release(r.Line)
	case "context.undo":
		r.Turns.Rewind(r.Thread, max(len(r.Turns)-int(line.Get("count").Int()), 0), r.Now)
	case "llm.request":
		r.Describe(model.Info{Model: line.Get("model").Str()})
	case "usage.record":
		counts := talk.Counts{Input: "inputOther", Output: "output", CacheRead: "inputCacheRead", CacheWrite: "inputCacheCreation"}
		r.Request.Hold(r.Line, r.Info.Model, r.Tokens(line.Get("usage"), counts))
	case "turn.ended":
		r.Request.Release(r.Line)
		r.ended(line.Get("reason").Str(), line.Get("error"))
	default:
		if strings.HasPrefix(kind, "context.") && talk.HoldsWords(line) {
			r.Unknown("record", kind)
		}
	}
}

func (r record) ended(reason string, fault jsonl.Value) {
	switch reason {
	case "cancelled":
		r.Say(model.Signal, model.Interrupt, "")
	case "failed":
		r.Fault(cmp.Or(fault.Get("message").Str(), fault.Str(), "The request failed"))
	}
}

func (r record) message(m jsonl.Value) {
	origin, text := m.Get("origin"), talk.Text(m.Get("content"))
	if m.Get("role").Str() == "assistant" {
		r.Reply(m.Get("content"))
		return
	}
	switch kind := origin.Get("kind").Str(); {
	case origin.Get("inTurn").Bool() && kind == "user":
		r.Prompt(model.MidTurn, text, "")
	case kind == "user", kind == "" && m.Get("role").Str() == "user", kind == "system_trigger" && r.ID.Subagent != "":
		r.Turns.Begin(r.Thread, 0)
		r.Prompt(model.Typed, text, "")
	case kind == "skill_activation", kind == "plugin_command":
		if origin.Get("trigger").Str() == "user-slash" {
			name := origin.Either("skillName", "commandName").Str()
			r.Turns.Begin(r.Thread, 0)
			r.Prompt(model.Typed, "/"+name+" "+origin.Either("skillArgs", "commandArgs").Str(), name)
		}
		r.Say(model.Injected, model.SkillBody, text)
	case kind == "injection": // the same reminders in every session
	case kind == "hook_result":
		r.Say(model.Injected, model.Hook, text)
	case kind == "shell_command":
		r.Say(model.Injected, model.UserShell, text)
	case kind == "cron_job":
		r.Say(model.Injected, model.Automation, text)
	default:
		r.Say(model.Injected, model.Notice, text)
	}
}

func (r record) event(e jsonl.Value) {
	switch id := e.Get("toolCallId").Str(); e.Get("type").Str() {
	case "content.part":
		r.Block(e.Get("part"))
	case "tool.call":
		r.Say(model.Assistant, model.Proposal, e.Get("display").Get("plan").Str())
		r.Tool(id, e.Get("name").Str(), e.Get("args"))
		for question := range e.Get("args").Get("questions").Items() {
			r.Questions.Ask(r.Recorder, question.Get("question").Str(), question)
		}
	case "tool.result":
		r.result(id, talk.Text(e.Get("result").Get("output")), e.Get("result").Get("isError").Bool())
	}
}

func (r record) result(id, output string, failed bool) {
	tool, _ := r.Waiting(id)
	if words, ok := refusal(tool, output); ok {
		r.Decline(id, words)
		return
	}
	reply := adapters.Reply{Output: output, Outcome: talk.Ended(failed)}
	switch action := r.Action(id); {
	case failed && (strings.HasPrefix(output, "The user manually interrupted") || strings.HasSuffix(output, "Interrupted by user")):
		reply.Outcome = model.Cancelled
	case action == model.Shell && failed:
		reply.Output, reply.ExitCode = talk.CutExitCode(output, "Command failed with exit code: ", ".")
	case action == model.Shell && strings.HasPrefix(output, "task_id: "):
		reply.Running = true
	case action == model.Shell:
		reply.ExitCode = new(0)
	case action == model.Read:
		reply.Output = adapters.WithoutGutter(output, "\t")
	case action == model.Subagent && strings.HasPrefix(output, "agent_id: "):
		reply.Child = markup.LeadingID(strings.TrimPrefix(output, "agent_id: "))
	}
	r.End(id, reply)
	if tool == "AskUserQuestion" {
		answered, _ := jsonl.Parse(output) // a dismissal is plain text
		for question, answer := range answered.Get("answers").Members() {
			r.Report(r.Questions.Answer(question, answer.Text()))
		}
	}
}

// refusal recognises the result of a call that the user declined, and returns their words.
func refusal(tool, output string) (words string, ok bool) {
	if rest, ok := strings.CutPrefix(output, `Tool "`+tool+`" was not run because the user rejected`); ok {
		_, words, _ = strings.Cut(rest, " Reason: ")
		words, _, _ = strings.Cut(words, " Try a different approach — ")
		return words, true
	}
	if tool == "ExitPlanMode" && markup.HasPrefix(output, "User rejected the plan", "Plan rejected by user", "User requested revisions") {
		_, words, _ = strings.Cut(output, "Feedback:")
		return words, true
	}
	return "", false
}
