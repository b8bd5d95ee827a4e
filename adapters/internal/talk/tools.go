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
	case "bash", "shell", "powershell", "execute", "runshellcommand", "executecommand", "runterminalcommand", "runinterminal":
		return model.Shell
	case "read", "view", "readfile":
		return model.Read
	case "edit", "multiedit", "replace", "strreplace", "applypatch", "editfile", "applydiff", "replaceinfile", "searchandreplace",
		"searchreplace", "insertcontent", "editexistingfile", "singlefindandreplace":
		return model.Edit
	case "write", "create", "writefile", "writetofile", "createnewfile":
		return model.Write
	case "grep", "rg", "glob", "find", "ls", "grepsearch", "searchfilecontent", "listdirectory", "list", "listdir", "listfiles",
		"tree", "search", "searchfiles", "searchcodebase", "codebasesearch", "findfiles", "findtextinfiles", "fileglobsearch":
		return model.Search
	case "webfetch", "websearch", "fetchurl", "fetch", "fetchwebcontent", "fetchurlcontent", "fetchwebpage", "searchweb":
		return model.Web
	case "task", "agent", "subagent", "spawnagent", "delegate", "runsubagent":
		return model.Subagent
	case "skill", "skills", "useskill", "loadskill":
		return model.Skill
	default:
		return model.Other
	}
}

// Describe says what a call does. args is an object, or the text of a patch.
func Describe(tool string, args jsonl.Value) model.Call {
	arg := func(names ...string) string { return args.Either(names...).Str() }
	call, file := model.Call{Name: tool, Action: ActionOf(tool)}, arg("file_path", "path", "absolute_path", "absolutePath", "filepath", "filePath")
	switch call.Action {
	case model.Shell:
		call.Command, call.Detail = arg("command"), arg("description", "summary")
		if dir := arg("directory", "working_dir", "cwd"); dir != "" && dir != "." {
			call.Detail = "in " + dir
		}
	case model.Read:
		call.Paths, call.Detail = []string{file}, lineRange(args)
	case model.Edit:
		patch := cmp.Or(args.Str(), arg("input", "patch"))
		call.Paths, call.Input = append(adapters.PatchPaths(patch), file), cmp.Or(patch, diff(args), arg("changes", "content"))
	case model.Write:
		call.Paths, call.Input = []string{file}, arg("content", "file_text", "contents")
	case model.Search:
		call.Detail = cmp.Or(args.Either("pattern", "patterns", "regex", "query", "queries").Text(), file)
		call.Input = adapters.ArgumentsOf(args, "pattern")
	case model.Web:
		call.Detail, call.Input = arg("url", "query"), adapters.ArgumentsOf(args, "url", "query")
	case model.Subagent:
		call.Detail, call.Input = arg("description"), arg("prompt", "task", "instructions")
	case model.Skill:
		call.Detail, call.Input = arg("skill", "name", "skill_name"), arg("args")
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
	if first := args.Get("start_line").Int(); first > 0 {
		return adapters.LineRange(first, max(args.Get("end_line").Int()-first+1, 0))
	}
	return adapters.LineRange(args.Get("offset").Int(), args.Get("limit").Int())
}

func diff(edit jsonl.Value) string {
	var all strings.Builder
	before := edit.Either("old_string", "old_str", "oldText", "old_text", "before", "search")
	after := edit.Either("new_string", "new_str", "newText", "new_text", "after", "replace")
	all.WriteString(adapters.Diff(before.Str(), after.Str()))
	for part := range edit.Either("edits", "changes").Items() {
		all.WriteString(diff(part))
	}
	return all.String()
}

// Tool reports a call, with the plan that it proposes or the todo list that it sets.
func (l Line) Tool(id, tool string, args jsonl.Value) {
	tool = usualName(l.Recorder.Storable(tool)) // taken apart, a secret would no longer look like one
	e, call := model.Event{Time: l.Now, Key: l.Key}, Describe(tool, args)
	if call.Action == model.Skill {
		e.Skill = call.Detail
	}
	switch fold(tool) {
	case "exitplanmode", "exitspecmode":
		l.Say(model.Assistant, model.Proposal, args.Either("plan", "summary").Str())
		call.Input = ""
		l.Call(id, e, call)
	case "todowrite", "todos", "todolist", "updatetodolist", "checklist":
		list := args.Either("todos", "checklist", "content")
		call.Input = list.Str() // a text may hold more than its items
		l.Call(id, e, call)
		if list.IsArray() || list.IsString() {
			l.Report(model.Event{Kind: model.Plan, Todos: &model.Todos{Items: Todos(list)}})
		}
	default:
		l.Call(id, e, call)
	}
}

// Begin reports a call that the reader has described itself.
func (l Line) Begin(id string, call model.Call) {
	l.Call(id, model.Event{Time: l.Now, Key: l.Key}, call)
}

// usualName writes the name of an MCP server's tool in our way, and leaves others alone.
func usualName(tool string) string {
	if ActionOf(tool) == model.MCP {
		return tool
	}
	for _, form := range [...]struct{ prefix, between string }{{"", "___"}, {"", "__"}, {"mcp_", "_"}} {
		rest, opens := strings.CutPrefix(tool, form.prefix)
		if server, name, ok := strings.Cut(rest, form.between); opens && ok {
			return "mcp__" + server + "__" + name
		}
	}
	return tool
}

// Todos reads a todo list: objects, or a text with lines like "1. [pending] Ship it"
// or "- [x] Ship it".
func Todos(list jsonl.Value) (items []model.Todo) {
	add := func(text, status string) {
		items = append(items, model.Todo{Text: strings.TrimSpace(text), Status: cmp.Or(adapters.TodoStatus(status), model.Pending)})
	}
	for item := range list.Items() {
		add(item.Either("content", "title", "description", "text").Str(), item.Get("status").Str())
	}
	for line := range strings.Lines(list.Str()) {
		rest, boxed := strings.CutPrefix(strings.TrimLeft(line, " \t-*+0123456789.)"), "[")
		status, text, closed := strings.Cut(rest, "] ")
		if !boxed || !closed {
			continue
		}
		switch status {
		case "x", "X":
			status = "done"
		case "-", "~":
			status = "in_progress"
		}
		add(text, status)
	}
	return items
}
