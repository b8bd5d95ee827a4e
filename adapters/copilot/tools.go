package copilot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// maxNotes is more calls than are ever under way at once.
const maxNotes = 64

// A note is what a call's end needs to know of what came before it.
type note struct {
	ID     string `json:"id"`
	ByUser bool   `json:"by_user,omitempty"` // it is a command that the user ran
	Child  string `json:"child,omitempty"`   // the subagent that it started
	Shell  string `json:"shell,omitempty"`   // the one in which it goes on
	Ended  bool   `json:"ended,omitempty"`   // there, but a poll may still fetch its output
	Polls  string `json:"polls,omitempty"`   // the shell that it reads or stops

	Todos []model.Todos `json:"todos,omitempty"` // its changes to the list, if it succeeds
}

func (s *state) remember(n note) {
	s.Calls = append(s.Calls[max(len(s.Calls)+1-maxNotes, 0):], n)
}

// take returns the first note that matches, if any, and forgets it.
func (s *state) take(matches func(note) bool) (n note) {
	if i := slices.IndexFunc(s.Calls, matches); i >= 0 {
		n = s.Calls[i]
		s.Calls = slices.Delete(s.Calls, i, i+1)
	}
	return n
}

func (e event) tool(kind string) {
	switch id := e.data.Get("toolCallId").Str(); kind {
	case "tool.user_requested":
		e.remember(note{ID: id, ByUser: true})
		e.Say(model.Injected, model.UserShell, "! "+e.data.Get("arguments").Get("command").Str())
	case "tool.execution_start":
		byUser := slices.ContainsFunc(e.Calls, func(n note) bool { return n.ID == id && n.ByUser })
		if _, requested := e.Waiting(id); !requested && !byUser {
			e.call(e.data, e.data.Get("toolName").Str())
		}
	case "subagent.started":
		e.remember(note{ID: id, Child: cmp.Or(e.ID.Subagent, id)})
	case "permission.completed":
		switch result := e.data.Get("result"); {
		case result.Get("kind").Str() == "denied-interactively-by-user":
			e.Decline(id, result.Get("feedback").Str())
		case strings.HasPrefix(result.Get("kind").Str(), "denied"):
			e.End(id, adapters.Reply{Outcome: model.Rejected})
		}
	case "tool.execution_complete":
		e.complete(id)
	}
}

func (e event) call(request jsonl.Value, tool string) {
	id, args := request.Get("toolCallId").Str(), request.Get("arguments")
	tool = e.Recorder.Storable(tool) // taken apart, a secret would no longer look like one
	if server := request.Get("mcpServerName").Str(); server != "" {
		tool = "mcp__" + server + "__" + request.Get("mcpToolName").Str()
	} else if i := strings.LastIndexByte(tool, '-'); i > 0 { // only a server's tools have a dash
		tool = "mcp__" + tool[:i] + "__" + tool[i+1:]
	}
	e.Tool(id, tool, args)
	switch tool {
	case "ask_user":
		e.Questions.Ask(e.Recorder, id, args)
	case "sql":
		if changes := todoChanges(e.Recorder.Storable(args.Get("query").Str())); changes != nil {
			e.remember(note{ID: id, Todos: changes})
		}
	case "read_bash", "write_bash", "stop_bash", "read_powershell", "write_powershell", "stop_powershell":
		e.remember(note{ID: id, Polls: e.Recorder.Storable(args.Either("shellId", "sessionId").Text())})
	}
}

func (e event) complete(id string) {
	n := e.take(func(n note) bool { return n.ID == id })
	tool, _ := e.Waiting(id)
	reply := adapters.Reply{Output: e.data.Get("result").Get("content").Str(), Outcome: model.Passed, Child: n.Child}
	switch action := talk.ActionOf(tool); {
	case n.ByUser:
		e.Say(model.Injected, model.UserShell, reply.Output)
	case !e.data.Get("success").Bool():
		e.failure(id)
		return
	case action == model.Shell:
		reply = e.command(id, reply.Output)
	case action == model.Read && isNumbered(reply.Output):
		reply.Output = adapters.WithoutGutter(reply.Output, ". ")
	case strings.HasPrefix(tool, "stop_"):
		e.endShell(n.Polls, adapters.Reply{Outcome: model.Cancelled})
	case n.Polls != "":
		if polled, _ := shellReply(reply.Output); e.endShell(n.Polls, polled) {
			reply.Output = ""
		}
	}
	e.End(id, reply)
	for i := range n.Todos {
		e.Report(model.Event{Kind: model.Plan, Todos: &n.Todos[i]})
	}
	if tool == "ask_user" && markup.HasPrefix(reply.Output, "User selected: ", "User responded: ") {
		_, answer, _ := strings.Cut(reply.Output, ": ")
		e.Report(e.Questions.Answer(id, answer))
	}
}

// isNumbered reports whether the lines of a file have numbers, which not all releases add.
func isNumbered(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "0123456789"), ". ")
}

func (e event) failure(id string) {
	fault := e.data.Get("error")
	reply := adapters.Reply{Output: fault.Get("message").Str(), Outcome: model.Failed}
	switch fault.Get("code").Str() {
	case "rejected", "denied":
		reply.Outcome = model.Rejected
	case "aborted", "cancelled":
		reply.Outcome = model.Cancelled
	}
	e.End(id, reply)
}

// command reads the result of a command, and notes one that goes on.
func (e event) command(id, output string) adapters.Reply {
	reply, shell := shellReply(output)
	if code := e.data.Get("shellExecution").Get("exitCode"); code.Text() != "" {
		reply.ExitCode, reply.Outcome, reply.Running = new(int(code.Int())), model.Passed, false
	}
	if reply.Running {
		shell = e.Recorder.Storable(shell)
		e.take(func(n note) bool { return n.Shell == shell }) // the shell is used again
		e.remember(note{ID: id, Shell: shell})
	}
	return reply
}

// shellReply reads the line that ends a command's output, and the shell that it names:
//
//	<shellId: 3 completed with exit code 1>
//	<exited with exit code 1>                          in older releases
//	<command with shellId: 3 is still running after …>
//	<command started in background with shellId: 3>
func shellReply(output string) (reply adapters.Reply, shell string) {
	trimmed := strings.TrimRight(output, "\n")
	start := strings.LastIndexByte(trimmed, '\n') + 1
	last := trimmed[start:]
	if !markup.HasPrefix(last, "<shellId: ", "<exited with ", "<command ") {
		return adapters.Reply{Output: output, Outcome: model.Unknown}, ""
	}
	reply = adapters.Reply{Output: trimmed[:start], Outcome: model.Passed}
	_, ending, _ := strings.Cut(last, "with exit code")
	if _, reply.ExitCode = talk.CutExitCode(ending, " ", ">"); reply.ExitCode != nil {
		return reply, ""
	}
	_, named, _ := strings.Cut(last, "Id: ")
	shell = markup.LeadingID(named)
	reply.Outcome, reply.Running = model.Unknown, shell != ""
	return reply, shell
}

// endShell passes on what was learned of the command in a shell, and reports
// whether one was running there.
func (e event) endShell(shell string, reply adapters.Reply) bool {
	n := e.take(func(n note) bool { return n.Shell == shell && shell != "" })
	if n.Shell == "" || n.Ended && reply.ExitCode == nil {
		return false
	}
	if reply.Running || reply.More {
		n.Ended = reply.More
		e.remember(n)
	}
	return e.End(n.ID, reply)
}

func (e event) notified(about jsonl.Value) {
	if code := about.Get("exitCode"); about.Get("type").Str() == "shell_completed" && code.Text() != "" {
		e.endShell(about.Get("shellId").Text(), adapters.Reply{Outcome: model.Passed, ExitCode: new(int(code.Int())), More: true})
	}
}
