package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

func (e *entry) user() {
	content := e.Get("message").Get("content")
	var texts []string
	if content.IsString() {
		texts = append(texts, content.Str())
	}
	via := model.Typed
	for block := range content.Items() {
		switch kind := block.Get("type").Str(); {
		case kind == "tool_result":
			e.result(block)
			via = model.MidTurn // text after it was typed while approving the call
		case kind == "text" || via == model.Typed:
			texts = append(texts, blockText(block))
		}
	}
	if len(texts) == 0 {
		return
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	switch {
	case e.Get("isCompactSummary").Bool() || e.Compacted && strings.HasPrefix(text, summaryOpening):
		e.compactionSummary(text)
	case e.Get("isMeta").Bool():
		e.meta(text)
	case !e.Queue.repeats(text):
		e.words(text, via, e.Value)
	}
}

// words reports a message in the user's role: a prompt, unless something shows
// that it is none. about is the object that may say where it came from.
func (e *entry) words(text string, via model.Via, about jsonl.Value) {
	text, notices := cutNotices(text)
	origin := about.Get("origin").Get("kind").Str()
	switch marked := injectedVia(text); {
	case text == "":
	case strings.HasPrefix(text, interruption):
		e.interrupt(text, via)
	case hasPrefix(text, "<command-name>", "<command-message>"):
		e.command(text, via, origin == "human")
	case marked != "":
		e.notified(text)
		e.say(model.Injected, marked, unwrapped(text))
	case origin != "" && origin != "human" || about.Get("promptSource").Str() == "system":
		e.say(model.Injected, model.Notice, text)
	default:
		e.prompt(model.Event{Via: via, Text: text})
	}
	for _, notice := range notices {
		e.notified(notice.Text)
		e.add(notice)
	}
}

func (e *entry) prompt(event model.Event) {
	event.Kind = model.User
	if e.thread.ID.Subagent != "" { // it is the parent that speaks
		event.Kind, event.Via = model.Injected, model.Task
	}
	if event.Via == model.Typed {
		e.Queue.Delivered = nil
	}
	e.Invoked, e.Rejected = event.Skill != "", false
	e.add(event)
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
	name := strings.TrimPrefix(element(text, "command-name"), "/")
	if name != "" && (human || leadingTag(text) == "command-message") {
		e.prompt(model.Event{Via: via, Text: typed, Skill: name})
	} else {
		e.say(model.Injected, model.Builtin, typed)
	}
}

// meta reports a line that is marked as the harness's.
func (e *entry) meta(text string) {
	via := cmp.Or(injectedVia(text), model.Notice)
	switch {
	case hasPrefix(text, "<local-command-caveat>", "Caveat: The messages below"):
		return // the same before every built-in command
	case leadingTag(text) == "system-reminder":
		if inner, rest, ok := cutElement(text, "system-reminder"); ok && rest == "" {
			text = strings.TrimSpace(inner)
		}
	case via == model.Notice && (e.Invoked || e.Get("sourceToolUseID").Exists()):
		via, e.Invoked = model.SkillBody, false
	}
	e.notified(text)
	e.say(model.Injected, via, unwrapped(text))
}

// injectedVia recognises the harness's text by its start. It is empty for any other.
func injectedVia(text string) model.Via {
	switch tag := leadingTag(text); {
	case strings.HasPrefix(tag, "local-command-") || hasPrefix(text, "Unknown slash command: ", "Unknown skill: "):
		return model.Builtin
	case tag == "bash-input" || tag == "bash-stdout" || tag == "bash-stderr":
		return model.UserShell
	case strings.HasPrefix(text, "Base directory for this skill: "):
		return model.SkillBody
	case hasPrefix(text, "Stop hook feedback:", "SubagentStop hook feedback:", "Operation stopped by hook:"):
		return model.Hook
	case isNotification(text) || tag == "teammate-message" || hasPrefix(text, summaryOpening, "Caveat: The messages below"):
		return model.Notice
	default:
		return ""
	}
}

// unwrapped returns a command, or its output, as the user saw it.
func unwrapped(text string) string {
	switch leadingTag(text) {
	case "command-name", "command-message":
		name := cmp.Or(element(text, "command-name"), element(text, "command-message"))
		return "/" + strings.TrimPrefix(name, "/") + " " + element(text, "command-args")
	case "local-command-stdout", "local-command-stderr":
		return element(text, "local-command-stdout") + "\n" + element(text, "local-command-stderr")
	case "bash-input":
		return "! " + element(text, "bash-input")
	case "bash-stdout", "bash-stderr":
		return element(text, "bash-stdout") + "\n" + element(text, "bash-stderr")
	default:
		return text
	}
}

// cutNotices takes off what the harness, the editor and hooks put around a prompt.
func cutNotices(text string) (rest string, notices []model.Event) {
	notice := func(via model.Via, text string) model.Event {
		return model.Event{Kind: model.Injected, Via: via, Text: strings.TrimSpace(text)}
	}
	for {
		tag := leadingTag(text)
		via := wrapperVia(tag)
		if via == "" {
			break
		}
		inner, after, ok := cutElement(text, tag)
		if !ok {
			break
		}
		text, notices = strings.TrimSpace(after), append(notices, notice(via, inner))
	}
	leading := len(notices)
	for {
		before, reminder, ok := cutLastReminder(text)
		if !ok {
			slices.Reverse(notices[leading:])
			return text, notices
		}
		text, notices = before, append(notices, notice(model.Notice, reminder))
	}
}

func wrapperVia(tag string) model.Via {
	switch tag {
	case "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics":
		return model.Notice
	case "user-prompt-submit-hook", "session-start-hook":
		return model.Hook
	default:
		return ""
	}
}
