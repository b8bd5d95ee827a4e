package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A job is a command or a subagent that goes on after its call has returned.
// Its end is told by a notification, or by a tool that polls or stops it.
type job struct {
	Task string `json:"task"`
	Call string `json:"call"`

	// A notification tells how a command ended, and not what it printed. The agent
	// reads that from a file, with the call named Reader.
	Status   string `json:"status,omitempty"`
	ExitCode *int   `json:"exit_code,omitempty"`
	Reader   string `json:"reader,omitempty"`
}

func (e *entry) startJob(task, call string) {
	e.Jobs = remember(e.Jobs, job{Task: task, Call: call})
}

// endJob ends the call that started a task, if status says that it is over.
func (e *entry) endJob(task, status string, reply adapters.Reply) {
	i := slices.IndexFunc(e.Jobs, func(j job) bool { return j.Task == task })
	if i < 0 {
		return
	}
	if e.Jobs[i].Status != "" && (reply.More || status != e.Jobs[i].Status) {
		return // it was told before
	}
	switch status {
	case "completed":
		reply.Outcome = model.Passed
	case "failed":
		reply.Outcome = model.Failed
	case "killed", "stopped", "cancelled":
		reply.Outcome = model.Cancelled
	default:
		return
	}
	call := e.Jobs[i].Call
	if tool, _ := e.thread.Waiting(call); actionOf(tool) == model.Subagent {
		reply.Child, reply.ExitCode, reply.More = task, nil, false
	}
	if reply.More = reply.More && reply.Outcome != model.Cancelled; reply.More {
		e.Jobs[i].Status, e.Jobs[i].ExitCode = status, reply.ExitCode
	} else {
		e.Jobs = slices.Delete(e.Jobs, i, i+1)
	}
	e.finish(call, reply)
}

// noteReader notes a call that shows the end of a finished command's output file.
func (e *entry) noteReader(id string, call *model.Call) {
	file := call.Command
	switch {
	case call.Action == model.Read && len(call.Paths) == 1:
		file = call.Paths[0]
	case !markup.HasPrefix(file, "cat ", "tail ") || strings.ContainsAny(file, ";&\n") || strings.Count(file, "|") > strings.Count(file, "| tail"):
		return
	}
	for i, j := range e.Jobs {
		if j.Status != "" && strings.Contains(file, j.Task+".output") {
			e.Jobs[i].Reader = id
		}
	}
}

// readOutput gives what a call has read to the command that printed it.
func (e *entry) readOutput(id, text string) {
	if i := slices.IndexFunc(e.Jobs, func(j job) bool { return j.Reader == id }); i >= 0 && id != "" {
		e.endJob(e.Jobs[i].Task, e.Jobs[i].Status, adapters.Reply{Output: text, ExitCode: e.Jobs[i].ExitCode})
	}
}

// readsOutput reports whether the call with this id reads a command's output file.
func (e *entry) readsOutput(id string) bool {
	return slices.ContainsFunc(e.Jobs, func(j job) bool { return j.Reader == id })
}

func isNotification(text string) bool {
	tag := markup.LeadingTag(text)
	return tag == "task-notification" || tag == "agent-notification" || tag == "bash-notification"
}

// notified ends the jobs that a notification is about.
func (e *entry) notified(text string) {
	for isNotification(text) {
		note, rest, _ := markup.CutElement(text, markup.LeadingTag(text))
		summary := markup.Element(note, "summary")
		reply := adapters.Reply{Output: cmp.Or(markup.Element(note, "result"), summary), More: true}
		if i := strings.LastIndex(summary, "exit code "); i >= 0 {
			reply.ExitCode = exitCode(summary[i+len("exit code "):])
		}
		task := cmp.Or(markup.Element(note, "task-id"), markup.Element(note, "agent-id"), markup.Element(note, "shell-id"))
		if call := markup.Element(note, "tool-use-id"); call != "" {
			if i := slices.IndexFunc(e.Jobs, func(j job) bool { return j.Call == call }); i >= 0 {
				task = e.Jobs[i].Task
			}
		}
		e.endJob(task, markup.Element(note, "status"), reply)
		text = strings.TrimSpace(rest)
	}
}

// polled ends a job that the agent found to be over when it looked.
func (e *entry) polled(details jsonl.Value) {
	if task := details.Get("task"); task.Exists() {
		details = task
	}
	e.endJob(cmp.Or(details.Get("task_id").Str(), details.Get("shellId").Str()), details.Get("status").Str(), adapters.Reply{
		Output:   cmp.Or(details.Get("result").Str(), details.Get("output").Str(), streams(details)),
		ExitCode: exitCode(details.Get("exitCode").Text()),
	})
}
