package talk

import (
	"cmp"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// fold makes one name of read_file and ReadFile.
func fold(tool string) string { return strings.ToLower(strings.ReplaceAll(tool, "_", "")) }

// ActionOf says what a tool does. That of an MCP server must be named in our way,
// mcp__server__tool.
func ActionOf(tool string) model.Action {
	if strings.HasPrefix(tool, "mcp__") {
		return model.MCP
	}
	switch fold(tool) {
	case "bash", "shell", "powershell", "execute", "runshellcommand":
		return model.Shell
	case "read", "view", "readfile":
		return model.Read
	case "edit", "multiedit", "replace", "strreplace", "applypatch":
		return model.Edit
	case "write", "create", "writefile":
		return model.Write
	case "grep", "rg", "glob", "find", "ls", "grepsearch", "searchfilecontent", "listdirectory":
		return model.Search
	case "webfetch", "websearch", "fetchurl":
		return model.Web
	case "task", "agent", "subagent":
		return model.Subagent
	case "skill":
		return model.Skill
	default:
		return model.Other
	}
}

// Describe says what a call does. args is an object, or the text of a patch.
func Describe(tool string, args jsonl.Value) model.Call {
	arg := func(names ...string) string { return args.Either(names...).Str() }
	call, file := model.Call{Name: tool, Action: ActionOf(tool)}, arg("file_path", "path", "absolute_path")
	switch call.Action {
	case model.Shell:
		call.Command, call.Detail = arg("command"), arg("description", "summary")
		if dir := arg("directory"); dir != "" && dir != "." {
			call.Detail = "in " + dir
		}
	case model.Read:
		call.Paths, call.Detail = []string{file}, lineRange(args)
	case model.Edit:
		patch := cmp.Or(args.Str(), arg("input", "patch"))
		call.Paths, call.Input = append(adapters.PatchPaths(patch), file), cmp.Or(patch, diff(args))
	case model.Write:
		call.Paths, call.Input = []string{file}, arg("content", "file_text")
	case model.Search:
		call.Detail, call.Input = cmp.Or(args.Either("pattern", "patterns").Text(), file), adapters.ArgumentsOf(args, "pattern")
	case model.Web:
		call.Detail, call.Input = arg("url", "query"), adapters.ArgumentsOf(args, "url", "query")
	case model.Subagent:
		call.Detail, call.Input = arg("description"), arg("prompt", "task")
	case model.Skill:
		call.Detail, call.Input = arg("skill", "name"), arg("args")
	default:
		call.Input = adapters.ArgumentsOf(args)
	}
	return call
}

func lineRange(args jsonl.Value) string {
	var bounds []int64
	for bound := range args.Get("view_range").Items() {
		bounds = append(bounds, bound.Int())
	}
	if len(bounds) == 2 {
		return adapters.LineRange(bounds[0], max(bounds[1]-bounds[0]+1, 0))
	}
	return adapters.LineRange(args.Get("offset").Int(), args.Get("limit").Int())
}

func diff(edit jsonl.Value) string {
	var all strings.Builder
	before, after := edit.Either("old_string", "old_str", "oldText"), edit.Either("new_string", "new_str", "newText")
	all.WriteString(adapters.Diff(before.Str(), after.Str()))
	for part := range edit.Either("edits", "changes").Items() {
		all.WriteString(diff(part))
	}
	return all.String()
}

// Tool reports a call, with the plan that it proposes or the todo list that it sets.
func (l Line) Tool(id, tool string, args jsonl.Value) {
	tool = l.Recorder.Storable(tool) // taken apart, a secret would no longer look like one
	if server, name, ok := strings.Cut(tool, "___"); ok && ActionOf(tool) != model.MCP {
		tool = "mcp__" + server + "__" + name
	}
	e, call := model.Event{Time: l.Now}, Describe(tool, args)
	if call.Action == model.Skill {
		e.Skill = call.Detail
	}
	switch fold(tool) {
	case "exitplanmode", "exitspecmode":
		l.Say(model.Assistant, model.Proposal, args.Either("plan", "summary").Str())
		call.Input = ""
		l.Call(id, e, call)
	case "todowrite":
		call.Input = ""
		l.Call(id, e, call)
		if list := args.Get("todos"); list.IsArray() || list.IsString() {
			l.Report(model.Event{Kind: model.Plan, Todos: &model.Todos{Items: Todos(list)}})
		}
	default:
		l.Call(id, e, call)
	}
}

// Todos reads a todo list: objects, or a text with lines like "1. [pending] Ship it".
func Todos(list jsonl.Value) (items []model.Todo) {
	add := func(text, status string) {
		items = append(items, model.Todo{Text: strings.TrimSpace(text), Status: cmp.Or(adapters.TodoStatus(status), model.Pending)})
	}
	for item := range list.Items() {
		add(item.Either("content", "title", "description").Str(), item.Get("status").Str())
	}
	for line := range strings.Lines(list.Str()) {
		_, rest, _ := strings.Cut(line, "[")
		if status, text, ok := strings.Cut(rest, "] "); ok {
			add(text, status)
		}
	}
	return items
}
