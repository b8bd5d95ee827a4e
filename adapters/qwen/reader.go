package qwen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/gemini"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// maxChildren is more subagents than run at once.
const maxChildren = 32

// state is what a reading leaves for the next one.
type state struct {
	At jsonl.Cursor `json:"at"`

	Metered bool       `json:"metered,omitempty"` // requests are logged as telemetry
	Request talk.Early `json:"request,omitzero"`

	Invoked   bool           `json:"invoked,omitempty"` // a custom command waits for its template
	Goal      uint64         `json:"goal,omitempty"`    // the key of the latest one
	Turns     talk.Turns     `json:"turns,omitempty"`   // by the keys of their parents
	Questions talk.Questions `json:"questions,omitempty"`
	Children  []string       `json:"children,omitempty"` // the latest subagents
}

// An entry is a line that is being read.
type entry struct {
	talk.Line
	*state
	parent  uint64
	payload jsonl.Value
}

func read(ctx context.Context, log string, id model.ThreadID, rec *adapters.Recorder) error {
	var s state
	if err := rec.Resume(&s); err != nil {
		return err
	}
	return rec.Values(ctx, log, &s.At, func(line jsonl.Value) {
		e := entry{
			Line: talk.At(rec, id, line.Get("timestamp")), state: &s,
			parent: model.KeyOf(line.Get("parentUuid").Str()), payload: line.Get("systemPayload"),
		}
		e.read(line)
	})
}

func (e entry) read(line jsonl.Value) {
	if origin := line.Get("forkedFrom"); origin.Exists() {
		e.Describe(model.Info{Parent: origin.Get("sessionId").Str()})
		return
	}
	info := model.Info{CWD: line.Get("cwd").Str(), Branch: line.Get("gitBranch").Str()}
	if info.Branch == "HEAD" {
		info.Branch = ""
	}
	e.Describe(info)
	if event := e.payload.Get("uiEvent"); event.Exists() {
		e.telemetry(event)
		return
	}
	parts := line.Get("message").Get("parts")
	switch kind := line.Get("type").Str(); kind {
	case "user":
		e.user(parts, line.Get("subtype").Str(), line.Get("provenance").Str())
	case "assistant":
		e.assistant(parts, line.Get("model").Str(), line.Get("usageMetadata"))
	case "tool_result":
		for part := range parts.Items() {
			e.result(part.Get("functionResponse"), line.Get("toolCallResult"))
		}
	case "system":
		e.system(line.Get("subtype").Str())
	default:
		if talk.HoldsWords(line) {
			e.Unknown("record", kind)
		}
	}
	e.Request.Release(e.Line)
}

func (e entry) user(parts jsonl.Value, subtype, provenance string) {
	var sent, hooks []string
	for part := range parts.Items() {
		text := strings.TrimSpace(part.Get("text").Str())
		if strings.HasPrefix(text, "<qwen:") {
			hooks = append(hooks, text)
		} else {
			sent = append(sent, text)
		}
	}
	// What follows is the content of the files that the prompt names with @.
	text, _, _ := strings.Cut(strings.Join(sent, "\n"), "--- Content from referenced files ---")
	typed := cmp.Or(e.payload.Get("displayText").Str(), text)
	switch byPerson := provenance == "" || provenance == "real_user" || e.ID.Subagent != ""; {
	case subtype == "cron":
		e.Say(model.Injected, model.Automation, text)
	case !byPerson, subtype == "notification":
		e.Say(model.Injected, model.Notice, text)
	case strings.HasPrefix(text, "I ran the following shell command:"):
		e.Say(model.Injected, model.UserShell, text)
	case subtype == "mid_turn_user_message":
		e.Prompt(model.MidTurn, typed, "")
	case e.Invoked:
		e.Say(model.Injected, model.SkillBody, text)
	default:
		e.Turns.Begin(e.Thread, e.parent)
		e.Prompt(model.Typed, typed, "")
	}
	e.Invoked = false
	for _, text := range hooks {
		e.Say(model.Injected, model.Hook, text)
	}
}

func (e entry) assistant(parts jsonl.Value, name string, usage jsonl.Value) {
	e.Describe(model.Info{Model: name})
	e.Invoked = false
	for part := range parts.Items() {
		switch call := part.Get("functionCall"); {
		case call.Exists():
			e.call(call.Get("id").Str(), call.Get("name").Str(), call.Get("args"))
		case part.Get("thought").Bool():
			e.Say(model.Thinking, "", part.Get("text").Str())
		default:
			e.Say(model.Assistant, "", part.Get("text").Str())
		}
	}
	if !e.Metered {
		e.Spend(name, e.tokens(usage, "promptTokenCount", "cachedContentTokenCount", "totalTokenCount"))
	}
}

func (e entry) call(id, tool string, args jsonl.Value) {
	if inner := args.Get("name").Str(); tool == "tool_call" && inner != "" { // a tool that is loaded on demand
		tool, args = inner, args.Get("arguments")
	}
	e.Tool(id, tool, args)
	if tool == askTool {
		for q := range args.Get("questions").Items() {
			e.Questions.Ask(e.Recorder, q.Get("question").Str(), q)
		}
	}
}

const askTool = "ask_user_question"

// tokens takes the output from the total, since providers differ on whether their
// own count of it includes the reasoning.
func (e entry) tokens(usage jsonl.Value, input, cached, total string) model.Tokens {
	t := e.Tokens(usage, talk.Counts{Input: input, CacheRead: cached, Output: total, Inclusive: true})
	t.Output = max(t.Output-t.Context(), 0)
	return t
}

func (e entry) telemetry(event jsonl.Value) {
	switch name, child := event.Get("event.name").Str(), event.Get("subagent_id").Str(); {
	case child != "": // its own file has the request
		if child = e.Recorder.Storable(child); !slices.Contains(e.Children, child) {
			e.Children = append(e.Children[max(len(e.Children)+1-maxChildren, 0):], child)
		}
	case name == "qwen-code.api_response":
		e.Metered = true
		used := e.tokens(event, "input_token_count", "cached_content_token_count", "total_token_count")
		e.Request.Hold(e.Line, event.Get("model").Str(), used)
	case name == "qwen-code.api_error":
		e.Fault(strings.TrimSpace(event.Get("status_code").Text() + " " + event.Either("error_message", "error").Str()))
	}
}

func (e entry) result(response, about jsonl.Value) {
	id, display := cmp.Or(response.Get("id").Str(), about.Get("callId").Str()), about.Get("resultDisplay")
	tool, waiting := e.Waiting(id)
	if !response.Exists() || !waiting {
		return
	}
	fault := response.Get("response").Either("error")
	output, _, _ := markup.CutTrailer(cmp.Or(fault.Text(), response.Get("response").Get("output").Text()), "system-reminder")
	reply := adapters.Reply{Output: output, Outcome: model.Passed}
	if talk.ActionOf(tool) == model.Shell {
		reply = gemini.ShellReply(output)
	}
	switch status := about.Get("status").Str(); {
	case status == "cancelled" && strings.Contains(output, "User did not allow"):
		e.Decline(id, "")
		return
	case status == "cancelled":
		reply.Outcome = model.Cancelled
	case reply.ExitCode == nil && (status == "error" || fault.Exists()):
		reply.Outcome = model.Failed
	}
	// A subagent's id ends in that of the call which started it.
	if i := slices.IndexFunc(e.Children, func(child string) bool { return strings.HasSuffix(child, "-"+id) }); i >= 0 {
		reply.Child = e.Children[i]
	}
	e.End(id, reply)
	if tool == askTool {
		for answer := range display.Get("answers").Items() {
			e.Report(e.Questions.Answer(answer.Get("question").Str(), answer.Get("answer").Str()))
		}
	}
}

// system reads the few of its many subtypes that tell of the conversation.
func (e entry) system(subtype string) {
	switch subtype {
	case "chat_compression":
		e.compaction()
	case "custom_title":
		e.Describe(model.Info{Title: e.payload.Get("customTitle").Str()})
	case "rewind":
		e.Turns.Rewind(e.Thread, e.Turns.Find(e.parent), e.Now)
	case "slash_command":
		if e.payload.Get("phase").Str() == "invocation" {
			e.command(e.payload.Get("rawCommand").Str(), e.payload.Get("sentToModel").Bool())
		}
	case "goal_state":
		goal := e.payload.Get("snapshot").Get("goal").Get("objective").Str()
		if key := model.KeyOf(goal); key != e.Goal {
			e.Goal = key
			e.Prompt(model.Typed, goal, "")
		}
	}
}

func (e entry) command(typed string, sentToModel bool) {
	e.Invoked = sentToModel
	if !sentToModel {
		e.Say(model.Injected, model.Builtin, typed)
		return
	}
	e.Turns.Begin(e.Thread, e.parent)
	e.Prompt(model.Typed, typed, markup.LeadingID(strings.TrimPrefix(typed, "/")))
}

// compaction reports the summary that opens the new history. Copies follow it.
func (e entry) compaction() {
	via := model.Auto
	switch e.payload.Get("info").Get("triggerReason").Str() {
	case "manual":
		via = model.Manual
	case "":
		via = ""
	}
	for first := range e.payload.Get("compressedHistory").Items() {
		summary, _, _ := strings.Cut(talk.Text(first.Get("parts")), "\n\nResume the prior task using the summary above")
		e.Say(model.Compaction, via, summary)
		break
	}
}
