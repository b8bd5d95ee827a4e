package opencode

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/model"
)

// A tool is a call and its result, from any generation.
type tool struct {
	name, status         string
	input, metadata      gjson.Result
	output               string
	failure, failureType string
	start, end           time.Time
}

func toolV1(part gjson.Result) tool {
	t := tool{name: part.Get("tool").Str}
	part.Get("state").ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "status":
			t.status = value.Str
		case "input":
			t.input = value
		case "metadata":
			t.metadata = value
		case "output":
			t.output = value.Str
		case "error":
			t.failure = value.String()
		case "time":
			t.start, t.end = adapters.Time(value.Get("start")), adapters.Time(value.Get("end"))
		}
		return true
	})
	return t
}

func (p *reporter) tool(t tool) {
	if p.userShell {
		p.say(model.Injected, model.UserShell, t.input.Get("command").Str+"\n"+t.output)
		return
	}
	t.name = p.r.Storable(t.name)                // taken apart, a secret would no longer look like one
	call, id := t.call(), strconv.Itoa(p.Events) // some providers give every call the same id
	e := model.Event{Time: cmp.Or(t.start, p.now), Undone: p.undone}
	if call.Action == model.Skill {
		e.Skill = call.Detail
	}
	p.Call(id, e, call)
	if t.name == "todowrite" {
		// The event is there whatever becomes of the call, to keep later numbers put.
		change := model.Todos{Partial: true}
		if list := t.input.Get("todos"); list.IsArray() && t.status != "error" {
			change, p.planned = model.Todos{Items: todos(list)}, true
		}
		p.Add(model.Event{Kind: model.Plan, Todos: &change})
	}
	if t.status != "completed" && t.status != "error" {
		return
	}
	reply := t.reply(call.Action)
	if whole, ok := p.wholeOutput(t); ok {
		reply.Output = whole
	}
	if job := t.metadata.Get("shellID").Str; job != "" && reply.Outcome == model.Unknown {
		p.jobs[job], reply.Running = id, true
	}
	p.Finish(id, reply)
	p.afterwards = append(p.afterwards, t.userEvents(call.Action, reply.Outcome)...)
}

func (t tool) arg(names ...string) string {
	for _, name := range names {
		if s := t.input.Get(name).Str; s != "" {
			return s
		}
	}
	return ""
}

func (t tool) call() model.Call {
	c := model.Call{Name: t.name}
	file := func() []string { return []string{t.arg("filePath", "path")} }
	switch t.name {
	case "bash", "shell":
		c.Action, c.Command, c.Detail = model.Shell, t.arg("command"), t.arg("description")
	case "read":
		c.Action, c.Paths = model.Read, file()
		c.Detail = adapters.LineRange(t.input.Get("offset").Int(), t.input.Get("limit").Int())
	case "edit", "multiedit":
		c.Action, c.Paths = model.Edit, file()
		for _, edit := range append(t.input.Get("edits").Array(), t.input) {
			c.Input += adapters.Diff(edit.Get("oldString").Str, edit.Get("newString").Str)
		}
	case "apply_patch", "patch":
		c.Action, c.Input = model.Edit, t.arg("patchText")
		c.Paths = adapters.PatchPaths(c.Input)
	case "write":
		c.Action, c.Paths, c.Input = model.Write, file(), t.arg("content")
	case "grep", "glob", "list":
		c.Action, c.Detail, c.Input = model.Search, t.arg("pattern", "path"), adapters.Arguments(t.input)
	case "webfetch", "websearch", "codesearch":
		c.Action, c.Detail = model.Web, t.arg("url", "query")
	case "task", "subagent":
		c.Action, c.Detail, c.Input = model.Subagent, t.arg("description"), t.arg("prompt")
	case "skill":
		c.Action, c.Detail = model.Skill, t.arg("name", "id")
	case "todowrite":
	case "execute": // a script that calls the tools of MCP servers
		c.Input = adapters.Arguments(t.input)
		if used := t.scriptTools(); len(used) > 0 {
			c.Name, c.Action = "mcp__"+strings.Replace(used[0], ".", "__", 1), model.MCP
			c.Detail = strings.Join(used[1:], ", ")
		}
	case "plan_enter", "plan_exit", "image_generate", "lsp_diagnostics", "lsp_hover",
		"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource":
		c.Input = adapters.Arguments(t.input)
	default:
		c.Input = adapters.Arguments(t.input)
		// Nothing but "<server>_<tool>" marks a tool of an MCP server.
		if server, name, ok := strings.Cut(t.name, "_"); ok {
			c.Name, c.Action = "mcp__"+server+"__"+name, model.MCP
		}
	}
	return c
}

// scriptCall matches tools.server.tool( and tools["server"].tool( in a script.
var scriptCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\btools(?:\.|\[["'])([\w-]+)(?:["']\])?\.(\w+)\(`)
})

// scriptTools names the tools that a script called, as "server.tool". While it
// runs, only its code tells.
func (t tool) scriptTools() []string {
	if used := texts(t.metadata.Get("toolCalls.#.tool")); len(used) > 0 {
		return used
	}
	if match := scriptCall().FindStringSubmatch(t.arg("code")); match != nil {
		return []string{match[1] + "." + match[2]}
	}
	return nil
}

func (t tool) reply(action model.Action) adapters.Reply {
	reply := adapters.Reply{Time: t.end, Output: t.output, Outcome: model.Passed}
	switch action {
	case model.Shell:
		if exit := t.metadata.Get("exit"); exit.Type == gjson.Number {
			reply.ExitCode = new(int(exit.Int()))
		} else {
			reply.Outcome = withoutExit(t.output)
		}
	case model.Read:
		wrapper := "content"
		if strings.HasPrefix(t.output, "<file>") {
			wrapper = "file"
		}
		reply.Output = adapters.WithoutGutter(inside(wrapper, t.output), ": ", "| ")
	case model.Subagent:
		reply.Output = inside("task_result", t.output)
		reply.Child = cmp.Or(t.metadata.Get("sessionId").Str, t.metadata.Get("sessionID").Str)
	default:
	}
	if t.status == "error" || t.name == "execute" && t.metadata.Get("error").Bool() {
		reply.Output, reply.Outcome = strings.TrimSpace(t.output+"\n"+t.failure), t.failed()
	}
	return reply
}

// withoutExit judges a command that has no exit code by the note at the end of
// its output. It is "completed" also when it was killed.
func withoutExit(output string) model.Outcome {
	switch _, note, _ := strings.Cut(output, "_metadata>"); {
	case strings.Contains(note, "User aborted"):
		return model.Cancelled
	case strings.Contains(note, "timeout"):
		return model.Failed
	default:
		return model.Unknown
	}
}

const rejectedByUser = "The user rejected permission"

func (t tool) failed() model.Outcome {
	opens := func(words string) bool { return strings.HasPrefix(strings.TrimPrefix(t.failure, "Error: "), words) }
	switch {
	case opens(rejectedByUser), opens("The user dismissed"), opens("The user has specified a rule"), strings.HasPrefix(t.failureType, "permission"):
		return model.Rejected
	case opens("Tool execution aborted"), opens("Tool execution interrupted"), t.failureType == "aborted", t.metadata.Get("interrupted").Bool():
		return model.Cancelled
	default:
		return model.Failed
	}
}

// userEvents returns what a person did and said through a call.
func (t tool) userEvents(action model.Action, outcome model.Outcome) []model.Event {
	if outcome == model.Rejected && strings.Contains(t.failure, rejectedByUser) {
		events := []model.Event{{Kind: model.Signal, Via: model.Rejection, Time: t.end, Text: t.name}}
		if action == model.MCP { // a server chooses the text of its errors
			return events
		}
		_, words, _ := strings.Cut(t.failure, "with the following feedback:")
		return append(events, model.Event{Kind: model.User, Via: model.Declining, Time: t.end, Text: words})
	}
	if t.name != "question" {
		return nil
	}
	var events []model.Event
	for i, answer := range t.metadata.Get("answers").Array() {
		question := t.input.Get("questions." + strconv.Itoa(i))
		e := talk.Answer(question.Get("question").Str, strings.Join(texts(answer), ", "), texts(question.Get("options.#.label")))
		e.Time = t.end
		events = append(events, e)
	}
	return events
}

func texts(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}

// wholeOutput finds an output that was cut. Only the file's base name is
// trusted: the data may have moved, and a transcript must not choose what we read.
func (p *reporter) wholeOutput(t tool) (string, bool) {
	name := path.Base(strings.ReplaceAll(t.metadata.Get("outputPath").Str, `\`, "/"))
	if !strings.HasPrefix(name, "tool_") {
		return "", false
	}
	file := filepath.Join(p.folder, "tool-output", name)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return "", false // OpenCode deletes them after a week
	}
	text, err := adapters.ReadFile(file)
	return text, err == nil
}

// inside takes an output out of the tag that wraps it, if one does.
func inside(tag, output string) string {
	_, rest, _ := strings.Cut(output, "<"+tag+">\n")
	end := strings.LastIndex(rest, "</"+tag+">")
	if end < 0 || !strings.HasPrefix(output, "<") {
		return output
	}
	return rest[:end]
}

func todos(list gjson.Result) []model.Todo {
	var items []model.Todo
	for _, item := range list.Array() {
		items = append(items, model.Todo{Text: item.Get("content").Str, Status: adapters.TodoStatus(item.Get("status").Str)})
	}
	return items
}
