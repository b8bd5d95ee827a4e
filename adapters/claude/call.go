package claude

import (
	"cmp"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// planTool asks the user to approve a plan.
const planTool = "ExitPlanMode"

func (e *entry) call(id, name string, input jsonl.Value) {
	event, call := model.Event{Time: e.time, Key: e.key}, callOf(name, input, e.file.rec.Outline())
	if call.Action == model.Skill {
		event.Skill, _, _ = strings.Cut(strings.TrimPrefix(call.Detail, "/"), " ")
	}
	if name == planTool { // a plan is the agent's words, though it travels as an argument
		e.say(model.Assistant, model.Proposal, input.Get("plan").Str())
	}
	e.noteReader(id, &call)
	e.thread.Call(id, event, call)
	switch name {
	case "TodoWrite":
		e.replaceTodos(input.Get("todos"))
	case "TaskUpdate":
		e.updateTodo(model.Todo{
			ID:     input.Get("taskId").Text(),
			Text:   input.Get("subject").Str(),
			Status: adapters.TodoStatus(input.Get("status").Str()),
		})
	}
}

func actionOf(tool string) model.Action {
	switch tool {
	case "Bash", "PowerShell":
		return model.Shell
	case "Read", "NotebookRead":
		return model.Read
	case "Edit", "MultiEdit", "NotebookEdit":
		return model.Edit
	case "Write":
		return model.Write
	case "Grep", "Glob", "LS":
		return model.Search
	case "WebFetch", "WebSearch", "web_fetch", "web_search":
		return model.Web
	case "Agent", "Task":
		return model.Subagent
	case "Skill", "SlashCommand":
		return model.Skill
	}
	if strings.HasPrefix(tool, "mcp__") {
		return model.MCP
	}
	return model.Other
}

func callOf(name string, input jsonl.Value, outline bool) model.Call {
	arg := func(name string) string { return input.Get(name).Str() }
	call := model.Call{Name: name, Action: actionOf(name)}
	if outline && (call.Action == model.Edit || call.Action == model.Write) {
		call.Paths = pathsOf(input)
		return call
	}
	switch call.Action {
	case model.Shell:
		call.Command, call.Detail = arg("command"), arg("description")
	case model.Read:
		call.Paths, call.Detail = pathsOf(input), readRange(input)
	case model.Edit:
		call.Paths, call.Input = pathsOf(input), diffOf(input)
	case model.Write:
		call.Paths, call.Input = pathsOf(input), arg("content")
	case model.Search:
		call.Detail, call.Input = cmp.Or(arg("pattern"), arg("path")), adapters.ArgumentsOf(input, "pattern")
	case model.Web:
		call.Detail, call.Input = cmp.Or(arg("url"), arg("query")), adapters.ArgumentsOf(input, "url", "query")
	case model.Subagent:
		call.Detail, call.Input = arg("description"), adapters.ArgumentsOf(input, "description")
	case model.Skill:
		call.Detail, call.Input = cmp.Or(arg("skill"), arg("command")), arg("args")
	default:
		call.Detail, call.Input = otherArguments(name, input)
	}
	return call
}

// otherArguments leaves out what an event beside the call holds.
func otherArguments(tool string, input jsonl.Value) (detail, rest string) {
	switch tool {
	case "TodoWrite":
		return "", ""
	case "TaskCreate":
		return input.Get("subject").Str(), input.Get("description").Str()
	case planTool:
		heading, _, _ := strings.Cut(strings.TrimLeft(input.Get("plan").Str(), "# \n"), "\n")
		return heading, ""
	case "AskUserQuestion":
		return "", questions(input.Get("questions"))
	default:
		return "", adapters.ArgumentsOf(input)
	}
}

func pathsOf(input jsonl.Value) []string {
	return []string{cmp.Or(input.Get("file_path").Str(), input.Get("notebook_path").Str())}
}

// readRange is empty for a whole file.
func readRange(input jsonl.Value) string {
	if pages := input.Get("pages").Text(); pages != "" {
		return "pages " + pages
	}
	return adapters.LineRange(input.Get("offset").Int(), input.Get("limit").Int())
}

func diffOf(edit jsonl.Value) string {
	if edits := edit.Get("edits"); edits.IsArray() {
		var all strings.Builder
		for part := range edits.Items() {
			all.WriteString(diffOf(part))
		}
		return all.String()
	}
	return adapters.Diff(edit.Get("old_string").Str(), cmp.Or(edit.Get("new_string").Str(), edit.Get("new_source").Str()))
}

func questions(list jsonl.Value) string {
	var lines []string
	for q := range list.Items() {
		lines = append(lines, q.Get("question").Str())
		for option := range q.Get("options").Items() {
			lines = append(lines, strings.TrimSuffix("- "+option.Get("label").Str()+": "+option.Get("description").Str(), ": "))
		}
	}
	return strings.Join(lines, "\n")
}

func (e *entry) replaceTodos(list jsonl.Value) {
	if !list.IsArray() {
		return // the tool refuses it too
	}
	var todos model.Todos
	for item := range list.Items() {
		status := cmp.Or(adapters.TodoStatus(item.Get("status").Str()), model.Pending)
		todos.Items = append(todos.Items, model.Todo{Text: item.Get("content").Str(), Status: status})
	}
	e.add(model.Event{Kind: model.Plan, Todos: &todos})
}

func (e *entry) updateTodo(item model.Todo) {
	if item.ID != "" && (item.Text != "" || item.Status != "") {
		e.add(model.Event{Kind: model.Plan, Todos: &model.Todos{Items: []model.Todo{item}, Partial: true}})
	}
}
