// Package talk holds what the readers of different agents share: the blocks of a
// message, the names of tools and their arguments, todo lists, token counts,
// questions, and rewinds. Agents copy these from one another, each with spellings
// of its own, so one vocabulary knows them all.
package talk

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A Line reports the events of one record: they share its thread and its time.
type Line struct {
	adapters.Thread
	Recorder *adapters.Recorder
	Now      time.Time
	Key      uint64 // for its events, see [model.Event.Key]
}

// At begins a record of a thread.
func At(rec *adapters.Recorder, id model.ThreadID, timestamp jsonl.Value) Line {
	return Line{Thread: rec.Thread(id, 0), Recorder: rec, Now: adapters.TimeOf(timestamp)}
}

// Report adds an event at the record's time.
func (l Line) Report(e model.Event) {
	e.Time, e.Key = l.Now, l.Key
	l.Add(e)
}

// Say adds an event that is only text.
func (l Line) Say(kind model.Kind, via model.Via, text string) {
	l.Report(model.Event{Kind: kind, Via: via, Text: text})
}

// Prompt reports a message in the user's role, apart from the reminders around it.
// In a subagent it is the parent that speaks.
func (l Line) Prompt(via model.Via, text, skill string) {
	text, wrappers := markup.CutWrappers(text, func(tag string) bool { return markup.HasPrefix(tag, "system-", "system_") })
	text, reminder, _ := markup.CutTrailer(text, "system-reminder")
	e := model.Event{Kind: model.User, Via: via, Text: text, Skill: skill}
	switch {
	case l.ID.Subagent != "":
		e.Kind, e.Via = model.Injected, model.Task
	case markup.IsEnvelope(text):
		e.Kind, e.Via = model.Injected, model.Automation
	}
	l.Report(e)
	for _, w := range append(wrappers, markup.Wrapper{Text: reminder}) {
		l.Say(model.Injected, model.Notice, w.Text)
	}
}

// Reply reports the content of an assistant's message: a string, or blocks of
// words, reasoning and calls.
func (l Line) Reply(content jsonl.Value) {
	l.Say(model.Assistant, "", content.Str())
	for block := range content.Items() {
		l.Block(block)
	}
}

// Block reports one block of an assistant's message.
func (l Line) Block(block jsonl.Value) {
	switch kind := block.Get("type").Str(); kind {
	case "text":
		l.Say(model.Assistant, "", block.Get("text").Str())
	case "thinking", "think", "reasoning":
		l.Say(model.Thinking, "", block.Either("thinking", "think", "text").Str())
	case "tool_use", "toolCall":
		l.Tool(block.Get("id").Str(), block.Get("name").Str(), block.Either("input", "arguments"))
	case "redacted_thinking", "redactedThinking", "image":
	default:
		l.Unknown("block", kind)
	}
}

// End ends a call at the record's time, and reports whether one was waiting.
func (l Line) End(id string, reply adapters.Reply) bool {
	reply.Time = l.Now
	return l.Finish(id, reply)
}

// Action returns what the call with this id does, if it is still waiting.
func (l Line) Action(id string) model.Action {
	tool, _ := l.Waiting(id)
	return ActionOf(tool)
}

// Decline ends a call that the user refused, in some words or none.
func (l Line) Decline(id, words string) {
	tool, _ := l.Waiting(id)
	if l.End(id, adapters.Reply{Outcome: model.Rejected}) {
		l.Say(model.Signal, model.Rejection, tool)
		l.Say(model.User, model.Declining, words)
	}
}

// Fault reports an error of the model's service.
func (l Line) Fault(message string) { l.Say(model.Signal, adapters.Fault(message), message) }

// Unknown counts a record, a block or the like whose type is not known.
func (l Line) Unknown(what, kind string) {
	l.Recorder.Skip("unknown " + what + " type " + strconv.Quote(kind))
}

// Text joins the text of a string or of a list of blocks. A picture leaves a mark.
func Text(content jsonl.Value) string {
	var texts []string
	for block := range content.Items() {
		if text := cmp.Or(block.Str(), block.Get("text").Str()); text != "" {
			texts = append(texts, text)
		} else if strings.HasPrefix(block.Get("type").Str(), "image") {
			texts = append(texts, "[image]")
		}
	}
	return cmp.Or(content.Str(), strings.Join(texts, "\n"))
}

// Embedded returns the value that a string holds as JSON, and any other value as it is.
func Embedded(v jsonl.Value) jsonl.Value {
	if inner, err := jsonl.Parse(v.Str()); err == nil && (inner.IsObject() || inner.IsArray()) {
		return inner
	}
	return v
}

// Ended is the outcome of a call of which an agent only says whether it failed.
func Ended(failed bool) model.Outcome {
	if failed {
		return model.Failed
	}
	return model.Passed
}

// CutExitCode splits an output whose last line is before, a number, and after.
func CutExitCode(output, before, after string) (rest string, code *int) {
	trimmed := strings.TrimRight(output, "\n")
	start := strings.LastIndexByte(trimmed, '\n') + 1
	number, opens := strings.CutPrefix(trimmed[start:], before)
	number, closes := strings.CutSuffix(number, after)
	n, err := strconv.Atoi(number)
	if !opens || !closes || err != nil {
		return output, nil
	}
	return strings.TrimRight(trimmed[:start], "\n"), &n
}

// HoldsWords reports whether a record of an unknown type may hold something to
// search for. Every release brings new ones that hold only ids and settings.
func HoldsWords(record jsonl.Value) bool {
	return record.Either("message", "content", "text", "prompt", "data", "payload").Exists()
}
