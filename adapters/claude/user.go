package claude

import (
	"cmp"
	"strings"

	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

func (e *entry) user() {
	content := e.Get("message").Get("content")
	var texts []string
	if content.IsString() {
		texts = append(texts, content.Str())
	}
	via, loaded := model.Typed, false
	for block := range content.Items() {
		switch kind := block.Get("type").Str(); {
		case kind == "tool_result":
			e.result(block)
			via = model.MidTurn // text after it was typed while approving the call
			loaded = loaded || loadsTools(block)
		case kind == "text" || via == model.Typed:
			texts = append(texts, blockText(block))
		}
	}
	if len(texts) == 0 {
		return
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	switch {
	case loaded:
		e.say(model.Injected, model.Notice, text)
	case e.Get("isCompactSummary").Bool() || e.Compacted && strings.HasPrefix(text, summaryOpening):
		e.compactionSummary(text)
	case e.Get("isMeta").Bool():
		e.meta(text)
	case !e.Queue.repeats(text):
		e.words(texts, via, e.Value)
	}
}

// loadsTools reports whether a result hands the model new tools. That takes no
// approval, and the harness adds a word of its own.
func loadsTools(result jsonl.Value) bool {
	for block := range result.Get("content").Items() {
		if block.Get("type").Str() == "tool_reference" {
			return true
		}
	}
	return false
}

// words reports the blocks of a message in the user's role: a prompt, unless
// something shows that it is none. about is the object that may say where it came from.
func (e *entry) words(blocks []string, via model.Via, about jsonl.Value) {
	var notices []model.Event
	for i, block := range blocks {
		rest, cut := cutNotices(block)
		blocks[i], notices = rest, append(notices, cut...)
	}
	text := strings.TrimSpace(strings.Join(blocks, "\n"))
	switch harness := e.harnessVia(text, about); {
	case text == "":
	case strings.HasPrefix(text, interruption):
		e.interrupt(text, via)
	case markup.HasPrefix(text, "<command-name>", "<command-message>"):
		e.command(text, via, about.Get("origin").Get("kind").Str() == "human")
	case harness != "":
		e.notified(text)
		e.say(model.Injected, harness, unwrapped(text))
	default:
		e.typed(text, via, about)
	}
	for _, notice := range notices {
		e.notified(notice.Text)
		e.add(notice)
	}
}

// typed reports a person's message, or the plan that they approved.
func (e *entry) typed(text string, via model.Via, about jsonl.Value) {
	if plan, planner, ok := approvedPlan(text, about); ok {
		text, via = plan, model.FromPlan
		e.settlePlan(model.Passed)
		if planner != e.thread.ID.Session {
			e.thread.Describe(model.Info{Planner: planner})
		}
	}
	e.prompt(model.Event{Via: via, Text: text})
}

func (e *entry) prompt(event model.Event) {
	e.settlePlan(model.Rejected)
	event.Kind = model.User
	if e.thread.ID.Subagent != "" { // it is the parent that speaks
		event.Kind, event.Via = model.Injected, model.Task
	}
	if event.Via == model.Typed {
		e.Queue.Delivered = nil
		e.beginTurn()
	}
	e.Invoked, e.Rejected = event.Skill != "", false
	e.add(event)
}

// beginTurn notes a prompt under the line that it follows. If an earlier prompt
// followed the same line, the user has rewound to there.
func (e *entry) beginTurn() {
	key := model.KeyOf(e.Get("parentUuid").Str())
	if key == 0 {
		return // a line without a parent also starts over after a lost one
	}
	e.Turns.Rewind(e.thread, e.Turns.Find(key), e.time)
	e.Turns.Begin(e.thread, key)
}

// interrupt reports that the user stopped the agent. The harness writes the same
// after a declined call, which was reported as such.
func (e *entry) interrupt(text string, via model.Via) {
	mark, rest, _ := strings.Cut(text, "]")
	if !e.Rejected {
		e.say(model.Signal, model.Interrupt, strings.TrimPrefix(mark, "["))
	}
	if rest = strings.TrimSpace(rest); rest != "" {
		e.prompt(model.Event{Via: via, Text: rest})
	}
}

// command reports a slash command as it was typed. One that goes to the model, a
// skill, is logged message first; one that the program handles, name first.
func (e *entry) command(text string, via model.Via, human bool) {
	typed := unwrapped(text)
	name := strings.TrimPrefix(markup.Element(text, "command-name"), "/")
	switch goal, isSkill := goalIn(typed), human || markup.LeadingTag(text) == "command-message"; {
	case goal != "":
		e.prompt(model.Event{Via: via, Text: goal})
	case name != "" && isSkill:
		e.prompt(model.Event{Via: via, Text: typed, Skill: name})
	default:
		e.say(model.Injected, model.Builtin, typed)
	}
}

// meta reports a line that is marked as the harness's.
func (e *entry) meta(text string) {
	via := cmp.Or(injectedVia(text), model.Notice)
	switch {
	case markup.HasPrefix(text, "<local-command-caveat>", "Caveat: The messages below"):
		return // the same before every built-in command
	case markup.LeadingTag(text) == reminderTag:
		if inner, rest, ok := markup.CutElement(text, reminderTag); ok && rest == "" {
			text = strings.TrimSpace(inner)
		}
	case via == model.Notice && (e.Invoked || e.Get("sourceToolUseID").Exists()):
		via, e.Invoked = model.SkillBody, false
	}
	e.notified(text)
	e.say(model.Injected, via, unwrapped(text))
}

// unwrapped returns a command, or its output, as the user saw it.
func unwrapped(text string) string {
	switch markup.LeadingTag(text) {
	case "command-name", "command-message":
		name := cmp.Or(markup.Element(text, "command-name"), markup.Element(text, "command-message"))
		return "/" + strings.TrimPrefix(name, "/") + " " + markup.Element(text, "command-args")
	case "local-command-stdout", "local-command-stderr":
		return markup.Element(text, "local-command-stdout") + "\n" + markup.Element(text, "local-command-stderr")
	case "bash-input":
		return "! " + markup.Element(text, "bash-input")
	case "bash-stdout", "bash-stderr":
		return markup.Element(text, "bash-stdout") + "\n" + markup.Element(text, "bash-stderr")
	default:
		return text
	}
}
