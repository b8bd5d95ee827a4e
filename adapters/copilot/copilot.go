// Package copilot reads the history of GitHub Copilot CLI.
//
//	session-state/ID/events.jsonl    the transcript; a resume appends
//	session-state/ID/workspace.yaml  the title, if the user gave one
//
// A line is an event, {type, data, timestamp}. A subagent's events are in the same
// file, with its agentId. A call is requested in an assistant.message, starts, and
// completes; it is a "success" also when its command failed. A command that outlasts
// its call goes on in a numbered shell, and ends in a poll or a notification.
//
// Each request has a session.usage_record, just before its reply. Older releases
// have only the totals of a session.shutdown, which add up over resumes; without a
// shutdown their tokens are unknown.
//
// The todo list is a table that the model changes with SQL. The session's database
// holds only its last state, so the statements are read instead; see [todoChanges].
package copilot

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/logdir"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// New returns the adapter for folders laid out like ~/.copilot.
func New(roots ...string) adapters.Adapter {
	return logdir.New(logdir.Format{
		Source: model.Copilot, Version: 1, Folder: "session-state", Thread: threadAt, Read: read,
		Beside: func(log string) []string { return []string{workspaceOf(log)} },
		Enters: func(names []string) bool { return len(names) == 1 },
	}, roots)
}

// threadAt also accepts ID.jsonl, as the first releases wrote it.
func threadAt(names []string) model.ThreadID {
	if len(names) > 1 && names[1] != "events" {
		return model.ThreadID{}
	}
	return model.ThreadID{Session: names[0]}
}

func workspaceOf(log string) string { return filepath.Join(filepath.Dir(log), "workspace.yaml") }

// state is what a reading leaves for the next one.
type state struct {
	At jsonl.Cursor `json:"at"`

	Metered bool                    `json:"metered,omitempty"` // each request has a record
	Request talk.Early              `json:"request,omitzero"`
	Totals  map[uint64]model.Tokens `json:"totals,omitempty"` // at the last shutdown, by the model's key

	Prompted int `json:"prompted,omitempty"` // how many events the main thread had after its last prompt

	Calls     []note         `json:"calls,omitempty"`
	Questions talk.Questions `json:"questions,omitempty"`
}

// An event is a line that is being read.
type event struct {
	talk.Line
	*state
	data jsonl.Value
}

func read(ctx context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
	var s state
	if err := rec.Resume(&s); err != nil {
		return err
	}
	err := rec.Values(ctx, log, &s.At, func(line jsonl.Value) {
		data, thread := line.Get("data"), id
		thread.Subagent = cmp.Or(line.Get("agentId").Str(), data.Get("parentToolCallId").Str())
		e := event{Line: talk.At(rec, thread, line.Get("timestamp")), state: &s, data: data}
		if thread != id && e.Info.CWD == "" {
			main := rec.Thread(id, 0).Info
			e.Describe(model.Info{CWD: main.CWD, Branch: main.Branch, Remote: main.Remote})
		}
		e.read(line.Get("type").Str())
	})
	rec.Thread(id, 0).Describe(model.Info{Title: givenTitle(log)})
	return err
}

// givenTitle returns the name that the user gave a session. Any other is its first prompt.
func givenTitle(log string) string {
	var workspace struct {
		Name      string `yaml:"name"`
		UserNamed bool   `yaml:"user_named"`
	}
	text, _ := adapters.ReadFile(workspaceOf(log)) // without it, the session has no title
	if yaml.Unmarshal([]byte(text), &workspace) != nil || !workspace.UserNamed {
		return ""
	}
	return workspace.Name
}

func (e event) read(kind string) {
	switch family, _, _ := strings.Cut(kind, "."); {
	case kind == "session.usage_record":
		e.Metered = true
		usage := e.data.Get("usage")
		e.Request.Hold(e.Line, usage.Get("model").Str(), e.tokens(usage))
		return
	case family == "session":
		e.session(kind)
	case family == "tool", family == "permission", family == "subagent":
		e.tool(kind)
	case family != "model": // those repeat the conversation
		e.conversation(kind)
	}
	e.Request.Release(e.Line)
}

func (e event) conversation(kind string) {
	switch content := e.data.Get("content").Str(); kind {
	case "user.message":
		e.user(content)
		if e.ID.Subagent == "" {
			e.Prompted = e.Events
		}
	case "assistant.message":
		e.assistant(content)
	case "abort":
		e.Say(model.Signal, model.Interrupt, "")
	case "skill.invoked":
		e.Say(model.Injected, model.SkillBody, content)
	case "hook.end":
		e.Say(model.Injected, model.Hook, e.data.Get("output").Get("additionalContext").Str())
	case "system.notification":
		e.Say(model.Injected, model.Notice, content)
		e.notified(e.data.Get("kind"))
	case "system.message", "assistant.reasoning": // the vendor's instructions, and reasoningText again
	default:
		if content != "" {
			e.Unknown("event", kind)
		}
	}
}

func (e event) assistant(text string) {
	e.Describe(model.Info{Model: e.data.Get("model").Str()})
	e.Say(model.Thinking, "", e.data.Get("reasoningText").Str())
	e.Say(model.Assistant, "", text)
	for request := range e.data.Get("toolRequests").Items() {
		e.call(request, request.Get("name").Str())
	}
	if e.ID.Subagent == "" && e.Events > 0 && e.Events == e.Prompted { // the turn is over, and would seem not to have begun
		e.Say(model.Assistant, "", "[empty reply]")
	}
}

func (e event) user(text string) {
	for range e.data.Get("attachments").Items() {
		text = cmp.Or(text, "[attachment]")
	}
	switch source := e.data.Get("source").Str(); {
	case strings.HasPrefix(source, "skill-"): // skill.invoked has it
	case e.ID.Subagent != "":
		e.Prompt(model.Typed, text, "")
	case strings.HasPrefix(source, "schedule"):
		e.Say(model.Injected, model.Automation, text)
	case source != "" && source != "user", e.data.Get("isAutopilotContinuation").Bool():
		e.Say(model.Injected, model.Notice, text)
	case e.data.Get("delivery").Str() == "steering":
		e.Prompt(model.MidTurn, text, "")
	default:
		e.Prompt(model.Typed, text, "")
	}
}

func (e event) session(kind string) {
	switch kind {
	case "session.start", "session.resume":
		e.place(e.data.Get("context"))
		e.Describe(model.Info{Model: e.data.Get("selectedModel").Str()})
	case "session.context_changed":
		e.place(e.data)
	case "session.model_change":
		e.Describe(model.Info{Model: e.data.Get("newModel").Str()})
	case "session.title_changed":
		e.Describe(model.Info{Title: e.data.Get("title").Str()})
	case "session.compaction_complete":
		e.compaction()
	case "session.task_complete":
		e.Say(model.Assistant, "", e.data.Get("summary").Str())
	case "session.error":
		message := e.data.Get("message").Str()
		e.Say(model.Signal, adapters.Fault(e.data.Get("errorType").Str()+" "+message), message)
	case "session.shutdown":
		e.shutdown()
	}
}

func (e event) place(about jsonl.Value) {
	info := model.Info{CWD: about.Get("cwd").Str(), Branch: about.Get("branch").Str()}
	if host, name := about.Get("repositoryHost").Str(), about.Get("repository").Str(); host != "" && name != "" {
		info.Remote = "https://" + host + "/" + name
	}
	e.Describe(info)
}

func (e event) compaction() {
	via := model.Auto
	switch e.data.Get("trigger").Str() {
	case "manual":
		via = model.Manual
	case "":
		via = ""
	}
	if e.data.Get("success").Bool() {
		e.Say(model.Compaction, via, e.data.Get("summaryContent").Str())
	}
	used := e.data.Get("compactionTokensUsed")
	e.Spend(used.Get("model").Str(), e.tokens(used))
}

// shutdown reports what the totals have gained. Totals that fell have started again.
func (e event) shutdown() {
	if e.Metered {
		return
	}
	totals := make(map[uint64]model.Tokens)
	for name, metrics := range e.data.Get("modelMetrics").Members() {
		total := e.tokens(metrics.Get("usage"))
		gained := total.Sub(e.Totals[model.KeyOf(name)])
		if min(gained.Input, gained.Output, gained.CacheRead, gained.CacheWrite) < 0 {
			gained = total
		}
		totals[model.KeyOf(name)] = total
		e.Spend(name, gained)
	}
	e.Totals = totals
	e.Describe(model.Info{Model: e.data.Get("currentModel").Str()})
}

func (e event) tokens(usage jsonl.Value) model.Tokens {
	return e.Tokens(usage, talk.Counts{
		Input: "inputTokens", Output: "outputTokens", CacheRead: "cacheReadTokens", CacheWrite: "cacheWriteTokens", Inclusive: true,
	})
}
