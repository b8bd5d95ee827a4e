package claude

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

const interruption = "[Request interrupted by user"

// result ends the call that a tool_result block answers.
func (e *entry) result(block jsonl.Value) {
	id := block.Get("tool_use_id").Str()
	tool, waiting := e.thread.Waiting(id)
	failed := block.Get("is_error").Bool()
	if e.file.rec.Outline() && !failed && isAboutFiles(actionOf(tool)) && !e.readsOutput(id) {
		e.finish(id, adapters.Reply{Outcome: model.Passed})
		return
	}
	text := e.output(block.Get("content"))
	switch {
	case failed && e.isRefusal(text):
		e.rejection(id, tool, text)
	case !waiting: // the call's line is lost, but the output can still be found
		e.say(model.Injected, model.Notice, text)
	case failed:
		e.failure(id, text)
	default:
		e.success(id, tool, text)
	}
}

func isAboutFiles(a model.Action) bool {
	return a == model.Read || a == model.Edit || a == model.Write || a == model.Search
}

func (e *entry) finish(id string, reply adapters.Reply) {
	reply.Time = e.time
	e.thread.Finish(id, reply)
}

// failure tells apart the many things that the error flag stands for.
func (e *entry) failure(id, text string) {
	if inner, rest, ok := markup.CutElement(text, "tool_use_error"); ok {
		text = inner + rest
	}
	reply := adapters.Reply{Outcome: model.Failed, Output: text}
	if rest, ok := strings.CutPrefix(text, "Exit code "); ok {
		number, output, _ := strings.Cut(rest, "\n")
		if reply.ExitCode = exitCode(number); reply.ExitCode != nil {
			reply.Output = output
		}
	}
	switch {
	case markup.HasPrefix(reply.Output, interruption, "Sibling tool call errored",
		"Cancelled: parallel tool call", "The user doesn't want to take this action"):
		reply.Outcome = model.Cancelled
	case reply.ExitCode == nil && e.isBlocked(text):
		reply.Outcome = model.Rejected
	}
	e.finish(id, reply)
}

// isBlocked reports whether a hook or a permission rule kept a call from running.
func (e *entry) isBlocked(text string) bool {
	permission := e.Get("permissionDecision")
	decision := permission.Get("decision").Str()
	return e.Get("toolDenialKind").Str() != "" || decision == "reject" || decision == "deny" ||
		decision == "" && permission.Get("source").Str() == "hook" ||
		markup.HasPrefix(text, "PreToolUse:", "Hook PreToolUse:", "Permission to use ",
			"Permission for this action", "Claude requested permissions to ")
}

func (e *entry) success(id, tool, text string) {
	details := e.Get("toolUseResult")
	reply := adapters.Reply{Outcome: model.Passed, Output: text}
	switch actionOf(tool) {
	case model.Shell:
		reply = e.shellReply(id, text, details)
	case model.Subagent:
		reply = e.agentReply(id, text, details)
	case model.Read, model.Edit, model.Write:
		reply.Output = adapters.WithoutGutter(text, "→", "\t")
	default:
	}
	e.readOutput(id, reply.Output)
	switch tool {
	case "TodoWrite":
		reply.Output = "" // advice to the model, always the same
	case "TaskCreate":
		e.createTodo(text, details.Get("task"))
	case "AskUserQuestion":
		if e.answers(text, details) {
			reply.Output = ""
		}
	case "TaskOutput", "BashOutput":
		e.polled(details)
	case "TaskStop", "KillShell", "KillBash":
		e.endJob(cmp.Or(details.Get("task_id").Str(), details.Get("shell_id").Str()), "killed", adapters.Reply{})
	}
	e.finish(id, reply)
}

func (e *entry) shellReply(id, text string, details jsonl.Value) adapters.Reply {
	task := details.Get("backgroundTaskId").Str()
	if rest, ok := strings.CutPrefix(text, "Command running in background with ID: "); ok && task == "" {
		task = markup.LeadingID(rest)
	}
	reply := adapters.Reply{Output: text}
	switch {
	case task != "":
		e.startJob(task, id)
		reply.Running = true
	case details.Get("interrupted").Bool():
		reply.Outcome = model.Cancelled
	case details.Get("returnCodeInterpretation").Str() != "": // not 0, but harmless, like grep's 1
		reply.Outcome = model.Unknown
	default:
		reply.Outcome, reply.ExitCode = model.Passed, new(0)
	}
	return reply
}

func (e *entry) agentReply(id, text string, details jsonl.Value) adapters.Reply {
	reply := adapters.Reply{Outcome: model.Passed, Output: text, Child: details.Get("agentId").Str()}
	const trailer = "\nagentId: " // and then how to resume the agent
	if i := strings.LastIndex(text, trailer); i >= 0 {
		if named := markup.LeadingID(text[i+len(trailer):]); reply.Child == "" || reply.Child == named {
			reply.Output, reply.Child = text[:i], named
		}
	}
	if details.Get("isAsync").Bool() || strings.HasPrefix(text, "Async agent launched") {
		e.startJob(reply.Child, id)
		reply.Output, reply.Running = "", true
	}
	return reply
}

// createTodo reports a new task. Only the result has its id.
func (e *entry) createTodo(text string, task jsonl.Value) {
	item := model.Todo{ID: task.Get("id").Text(), Text: task.Get("subject").Str(), Status: model.Pending}
	if id, subject, ok := strings.Cut(strings.TrimPrefix(text, "Task #"), " created successfully: "); ok {
		item.ID, item.Text = cmp.Or(item.ID, id), cmp.Or(item.Text, subject)
	}
	e.updateTodo(item)
}

// exitCode returns the number that s starts with, if any.
func exitCode(s string) *int {
	code, err := strconv.Atoi(markup.LeadingID(strings.TrimSpace(s)))
	if err != nil {
		return nil
	}
	return &code
}
