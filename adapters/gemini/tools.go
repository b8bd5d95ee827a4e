package gemini

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// call reads a tool call, and returns the events that its result brings. They
// go after all calls of the message, since they are logged later.
func (b *builder) call(v jsonl.Value) (after []model.Event) {
	call, args := describe(v), v.Get("args")
	e := model.Event{Time: b.when}
	if call.Action == model.Skill {
		e.Skill = call.Detail
	}
	sum := checksum(b.when, call.Name, call.Command, call.Detail, call.Input, strings.Join(call.Paths, "\n"))
	b.steps = append(b.steps, step{event: e, call: &call, index: len(b.ends), sum: sum})
	if list := args.Get("todos"); call.Name == "write_todos" && list.IsArray() {
		b.plan(list)
	}

	reply, ended := result(v)
	if !ended {
		b.ends = append(b.ends, end{})
		return nil
	}
	if reply.Time.IsZero() {
		reply.Time = b.when
	}
	sum = checksum(reply.Time, string(reply.Outcome), reply.Output, reply.Child)
	var hooks []string
	reply.Output, hooks = cutHooks(reply.Output)
	reply.Output = unwrap(reply.Output)
	switch {
	case reply.Outcome == model.Rejected:
		after = append(after, model.Event{Kind: model.Signal, Via: model.Rejection, Text: call.Name})
	case call.Action == model.Shell:
		readShell(&reply)
	case call.Name == "ask_user":
		after = append(after, answers(args.Get("questions"), reply.Output)...)
	case call.Action == model.Edit, call.Action == model.Write:
		b.locator.imply(call.Paths[0], reply.Output)
	}
	for _, text := range hooks {
		after = append(after, model.Event{Kind: model.Injected, Via: model.Hook, Text: text})
	}
	b.ends = append(b.ends, end{reply, sum})
	return after
}

func (b *builder) plan(list jsonl.Value) {
	todos, words := new(model.Todos), []string(nil)
	for item := range list.Items() {
		todo := model.Todo{Text: item.Get("description").Str(), Status: cmp.Or(adapters.TodoStatus(item.Get("status").Str()), model.Pending)}
		todos.Items, words = append(todos.Items, todo), append(words, todo.Text, string(todo.Status))
	}
	b.steps = append(b.steps, step{event: model.Event{Kind: model.Plan, Time: b.when, Todos: todos}, sum: checksum(b.when, words...)})
}

// describe says what a call does.
func describe(v jsonl.Value) model.Call {
	call, args := model.Call{Name: v.Get("name").Str()}, v.Get("args")
	arg := func(names ...string) string { return args.Either(names...).Str() }
	file := []string{arg("file_path", "absolute_path", "path")}
	if name := mcpName(call.Name, v.Get("displayName").Str()); name != "" {
		call.Name, call.Action = name, model.MCP
	}
	switch call.Name {
	case "run_shell_command":
		call.Action, call.Command = model.Shell, arg("command")
		if dir := arg("dir_path", "directory"); dir != "" && dir != "." {
			call.Detail = "in " + dir
		}
	case "read_file":
		call.Action, call.Paths, call.Detail = model.Read, file, lineRange(args)
	case "read_many_files":
		call.Action, call.Detail = model.Read, strings.ReplaceAll(textOf(args.Either("include", "paths")), "\n", " ")
	case "replace", "edit":
		call.Action, call.Paths, call.Input = model.Edit, file, adapters.Diff(arg("old_string"), arg("new_string"))
	case "write_file":
		call.Action, call.Paths, call.Input = model.Write, file, arg("content")
	case "grep_search", "search_file_content", "glob", "list_directory":
		call.Action, call.Detail = model.Search, arg("pattern", "dir_path", "path")
	case "google_web_search", "web_fetch":
		call.Action, call.Detail = model.Web, arg("query", "url", "prompt")
	case "activate_skill":
		call.Action, call.Detail = model.Skill, arg("name")
	case "invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist", "cli_help":
		call.Action, call.Detail = model.Subagent, cmp.Or(arg("agent_name"), call.Name)
		call.Input = arg("prompt", "objective", "request", "question")
	case "write_todos": // the plan is an event of its own
	default:
		call.Input = adapters.ArgumentsOf(args)
	}
	return call
}

// mcpName returns mcp__server__tool for an MCP tool. Its own name is
// mcp_server_tool, where either part may hold underscores, or in older releases
// server__tool or just tool; its label is "tool (server MCP Server)".
func mcpName(name, label string) string {
	if label, ok := strings.CutSuffix(label, " MCP Server)"); ok {
		if tool, server, ok := strings.Cut(label, " ("); ok {
			return "mcp__" + server + "__" + tool
		}
	}
	if strings.Contains(name, "__") {
		return "mcp__" + strings.TrimPrefix(name, "mcp__")
	}
	if rest, ok := strings.CutPrefix(name, "mcp_"); ok {
		return "mcp__" + strings.Replace(rest, "_", "__", 1)
	}
	return ""
}

func lineRange(args jsonl.Value) string {
	first, last := args.Get("start_line").Int(), args.Get("end_line").Int()
	if offset, limit := args.Get("offset").Int(), args.Get("limit").Int(); limit > 0 {
		first, last = offset+1, offset+limit
	}
	switch {
	case last > 0:
		return fmt.Sprintf("lines %d-%d", max(first, 1), last)
	case first > 0:
		return fmt.Sprintf("lines %d-", first)
	default:
		return ""
	}
}
