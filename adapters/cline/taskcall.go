package cline

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// In most tasks a call is no block of its own, but tags at the end of a reply's text,
// and its result is in the next message:
//
//	<execute_command>
//	<command>make</command>
//	</execute_command>

// A taskCall is a call that waits for its result.
type taskCall struct {
	id   string
	args jsonl.Value
}

// take returns the call that a result with this id ends. Results without one come
// in the order of their calls.
func (t *task) take(id string) taskCall {
	i := slices.IndexFunc(t.calls, func(c taskCall) bool { return id == "" || c.id == id })
	if i < 0 {
		return taskCall{id: id}
	}
	call := t.calls[i]
	t.calls = slices.Delete(t.calls, i, i+1)
	return call
}

// isTool reports whether a tag in a reply is a call.
func isTool(tag string) bool {
	return strings.Contains(tag, "_") && talk.ActionOf(tag) != model.Other || slices.Contains([]string{
		"attempt_completion", "plan_mode_respond", "plan_mode_response", "act_mode_respond", "ask_followup_question",
		"use_mcp_tool", "access_mcp_resource", "update_todo_list", "new_task", "switch_mode", "browser_action",
		"list_code_definition_names", "fetch_instructions", "summarize_task", "condense",
	}, tag)
}

func (t *task) block(block jsonl.Value) {
	switch block.Get("type").Str() {
	case "text":
		t.reply(block.Get("text").Str())
	case "tool_use":
		t.call(block.Get("id").Str(), block.Get("name").Str(), block.Get("input"))
	case "thoughtSignature":
	default:
		t.Block(block)
	}
}

// reply splits a text into words, reasoning and calls.
func (t *task) reply(text string) {
	start := 0 // of the words that are not reported yet
	for at := 0; at < len(text); {
		line, _, _ := strings.Cut(text[at:], "\n")
		tag := markup.LeadingTag(line)
		if tag != "thinking" && !isTool(tag) {
			at += len(line) + 1
			continue
		}
		inner, rest, closed := markup.CutElement(text[at:], tag)
		if !closed {
			break
		}
		t.Say(model.Assistant, "", text[start:at])
		if tag == "thinking" {
			t.Say(model.Thinking, "", inner)
		} else {
			t.call("m"+strconv.Itoa(t.Events), tag, argumentsIn(inner))
		}
		at = len(text) - len(rest)
		start = at
	}
	words, interrupted := strings.CutSuffix(strings.TrimSpace(text[start:]), "[Response interrupted by user]")
	t.Say(model.Assistant, "", words)
	if interrupted {
		t.Say(model.Signal, model.Interrupt, "")
	}
}

// argumentsIn reads the tags within a call's.
func argumentsIn(inner string) jsonl.Value {
	args := make(map[string]string)
	_, elements := markup.CutWrappers(inner, func(string) bool { return true })
	for _, e := range elements {
		args[e.Tag] = e.Text
	}
	if files, ok := args["args"]; ok { // Roo's form for several files, of which the first is named
		args["path"], args["diff"] = markup.Element(files, "path"), files
	}
	text, _ := json.Marshal(args) // strings always can be
	value, _ := jsonl.Parse(string(text))
	return value
}

func (t *task) call(id, tool string, args jsonl.Value) {
	t.calls = append(t.calls, taskCall{id, args})
	arg := func(name string) string { return args.Get(name).Str() }
	switch call := talk.Describe(tool, args); {
	case slices.Contains([]string{"attempt_completion", "plan_mode_respond", "plan_mode_response", "act_mode_respond"}, tool):
		t.Say(model.Assistant, "", args.Either("result", "response").Str())
	case tool == "summarize_task", tool == "condense":
		t.Say(model.Compaction, "", arg("context"))
	case tool == "use_mcp_tool":
		t.Tool(id, "mcp__"+arg("server_name")+"__"+arg("tool_name"), talk.Embedded(args.Get("arguments")))
	case tool == "new_task" && arg("message") != "":
		t.Begin(id, model.Call{Name: tool, Action: model.Subagent, Detail: arg("mode"), Input: arg("message")})
	case call.Paths != nil:
		for i, path := range call.Paths {
			call.Paths[i] = adapters.Resolve(t.folder, path)
		}
		call.Input = cmp.Or(replacements(arg("diff")), call.Input)
		t.Begin(id, call)
	default:
		t.Tool(id, tool, args)
	}
	if items := talk.Todos(args.Get("task_progress")); items != nil {
		t.Report(model.Event{Kind: model.Plan, Todos: &model.Todos{Items: items}})
	}
}

// replacements writes SEARCH and REPLACE blocks as a diff.
func replacements(blocks string) string {
	var diff strings.Builder
	mark := ""
	for line := range strings.Lines(blocks + "\n") {
		switch word := strings.TrimSpace(line); {
		case strings.HasSuffix(word, " SEARCH") && markup.HasPrefix(word, "<<<", "---"):
			mark = "-"
		case mark == "-" && word == "=======":
			mark = "+"
		case strings.HasSuffix(word, " REPLACE") && markup.HasPrefix(word, ">>>", "+++"):
			mark = ""
		case mark == "-" && markup.HasPrefix(word, ":start_line:", ":end_line:", "-------"):
		case mark != "":
			diff.WriteString(mark + line)
		}
	}
	return cmp.Or(diff.String(), blocks)
}

func (t *task) result(call taskCall, output string, failed bool) {
	tool, waiting := t.Waiting(call.id)
	verdict, _ := jsonl.Parse(output) // Roo's later releases refuse and fail in JSON
	status := verdict.Get("status").Str()
	words, _, spoke := cutWords(output)
	switch {
	case !waiting: // the reply was for the user, and this is what they said to it
		t.text(output)
		return
	case status == "denied", strings.HasPrefix(output, "The user denied this operation"):
		t.Decline(call.id, cmp.Or(words, verdict.Get("feedback").Str()))
		return
	}
	failed = failed || status == "error" || markup.HasPrefix(output, "The tool execution failed", "Unable to apply diff", "<error_details>")
	reply := adapters.Reply{Output: output, Outcome: talk.Ended(failed)}
	switch action := talk.ActionOf(tool); {
	case strings.HasPrefix(output, "Task was interrupted before this tool call could be completed"):
		reply.Outcome = model.Cancelled
	case action == model.Shell && !failed:
		reply = commandReply(output)
	case action == model.Read:
		reply.Output = adapters.WithoutGutter(output, " | ")
	case !failed && (action == model.Edit || action == model.Write):
		reply.Output, _, _ = strings.Cut(output, "\n") // the rest is the whole file again
	}
	t.End(call.id, reply)
	if tool == "ask_followup_question" && spoke {
		t.Report(talk.Answer(call.args.Get("question").Str(), words, optionsOf(call.args)))
	}
}

// commandReply reads "Command executed…", which may name the exit code, and "Output:".
func commandReply(result string) adapters.Reply {
	reply := adapters.Reply{Output: result, Outcome: model.Unknown, Running: strings.HasPrefix(result, "Command is still running")}
	if reply.Running || !strings.HasPrefix(result, "Command ") {
		return reply
	}
	heading, output, ok := strings.Cut(result, "\nOutput:\n")
	if ok {
		reply.Output = output
	} else {
		heading, _, _ = strings.Cut(result, "\n")
	}
	_, after, _ := strings.Cut(strings.ToLower(heading), "exit code")
	if code, err := strconv.Atoi(markup.LeadingID(strings.TrimLeft(after, ": "))); err == nil {
		reply.ExitCode = &code
	}
	return reply
}

// optionsOf returns the answers that a question offers: Cline's JSON list, or Roo's list or tags.
func optionsOf(question jsonl.Value) (labels []string) {
	options := talk.Embedded(question.Either("options", "follow_up"))
	for option := range options.Items() {
		labels = append(labels, cmp.Or(option.Str(), option.Get("text").Str()))
	}
	for _, tagged := range strings.Split(options.Str(), "<suggest")[1:] {
		label, _, _ := markup.CutElement("<suggest"+tagged, "suggest")
		labels = append(labels, strings.TrimSpace(label))
	}
	return labels
}
