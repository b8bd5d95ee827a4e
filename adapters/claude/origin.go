package claude

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// harnessVia says what a message in the user's role is, if no person wrote it.
// about is the object that may say where it came from.
func (e *entry) harnessVia(text string, about jsonl.Value) model.Via {
	origin, source := about.Get("origin").Get("kind").Str(), about.Get("promptSource").Str()
	switch marked := injectedVia(text); {
	case marked != "":
		return marked
	case origin != "" && origin != "human", source == "system":
		return model.Notice
	case source == "typed":
		return ""
	case e.Observer, e.Fired && origin == "", markup.IsEnvelope(text):
		// An app that drives the agent calls all that it sends human.
		return model.Automation
	default:
		return ""
	}
}

// injectedVia recognises the harness's text by its start. It is empty for any other.
func injectedVia(text string) model.Via {
	switch tag := markup.LeadingTag(text); {
	case strings.HasPrefix(tag, "local-command-"), markup.HasPrefix(text, "Unknown slash command: ", "Unknown skill: "):
		return model.Builtin
	case tag == "bash-input", tag == "bash-stdout", tag == "bash-stderr":
		return model.UserShell
	case strings.HasPrefix(text, "Base directory for this skill: "):
		return model.SkillBody
	case markup.HasPrefix(text, "Stop hook feedback:", "SubagentStop hook feedback:", "Operation stopped by hook:"):
		return model.Hook
	case isNotification(text), isTaskRecord(text), tag == "teammate-message":
		return model.Notice
	case markup.HasPrefix(text, summaryOpening, "Caveat: The messages below"):
		return model.Notice
	default:
		return ""
	}
}

// isTaskRecord recognises the news that a background task has started, which some
// releases send through the queue of prompts.
func isTaskRecord(text string) bool {
	if !strings.HasPrefix(text, "{") {
		return false
	}
	record, _ := jsonl.Parse(text) // or else it has no members
	return record.Get("task_id").Exists() && record.Either("task_type", "tool_use_id").Exists()
}

// isObserver recognises, by its first message, a session in which a memory plugin
// has a model take notes on another session.
func isObserver(line jsonl.Value, text string) bool {
	if strings.HasSuffix(strings.ReplaceAll(line.Get("cwd").Str(), `\`, "/"), "/.claude-mem/observer-sessions") {
		return true
	}
	return line.Get("entrypoint").Str() != "cli" && strings.Contains("\n"+text, "\n<observed_from_primary_session>")
}

// cutNotices takes off what the harness, the editor and hooks put around a prompt.
func cutNotices(text string) (rest string, notices []model.Event) {
	rest, wrappers := markup.CutWrappers(text, func(tag string) bool { return wrapperVia(tag) != "" })
	if before, reminder, ok := markup.CutTrailer(rest, reminderTag); ok {
		rest, wrappers = before, append(wrappers, markup.Wrapper{Tag: reminderTag, Text: reminder})
	}
	for _, w := range wrappers {
		notices = append(notices, model.Event{Kind: model.Injected, Via: wrapperVia(w.Tag), Text: w.Text})
	}
	return rest, notices
}

const reminderTag = "system-reminder"

func wrapperVia(tag string) model.Via {
	switch {
	case markup.HasPrefix(tag, "system-", "system_", "ide_"):
		return model.Notice
	case strings.HasSuffix(tag, "-hook"):
		return model.Hook
	default:
		return ""
	}
}

// approvedPlan takes apart the prompt that the harness writes when the user
// approves a plan and clears the context. planner is empty unless it is named.
func approvedPlan(text string, about jsonl.Value) (plan, planner string, ok bool) {
	const trailer = "\nIf you need specific details from before exiting plan mode"
	if !about.Get("planContent").Exists() && !strings.HasPrefix(text, "Implement the following plan:\n") {
		return "", "", false
	}
	end := strings.LastIndex(text, trailer)
	if end < 0 {
		return text, "", true
	}
	file, _, _ := strings.Cut(strings.ReplaceAll(text[end:], `\`, "/"), extension)
	if name := path.Base(file); name == markup.LeadingID(name) {
		planner = name
	}
	return text[:end], planner, true
}

// goalIn returns the goal that a built-in command sets, if it does.
func goalIn(typed string) string {
	goal, ok := strings.CutPrefix(typed, "/goal ")
	goal = strings.TrimSpace(goal)
	if !ok || slices.Contains([]string{"clear", "stop", "off", "reset", "none", "cancel"}, goal) {
		return ""
	}
	return goal
}
