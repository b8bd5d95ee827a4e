package vscode

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/editorfiles"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A loggedCall is what the result of a request repeats of a call.
type loggedCall struct{ args, result jsonl.Value }

// callsIn returns the calls of a request by the ids that its parts have for them.
func callsIn(metadata jsonl.Value) map[string]loggedCall {
	results := maps.Collect(metadata.Get("toolCallResults").Members())
	calls := make(map[string]loggedCall)
	for round := range metadata.Get("toolCallRounds").Items() {
		for call := range round.Get("toolCalls").Items() {
			id := call.Get("id").Str()
			short, _, _ := strings.Cut(id, "__vscode-")
			calls[short] = loggedCall{talk.Embedded(call.Get("arguments")), results[id]}
		}
	}
	return calls
}

func pathOf(uri jsonl.Value) string { return editorfiles.Path(gjson.Parse(uri.Raw())) }

// edit reports what was changed in a file. Only the new text is stored.
func (t *turn) edit(group jsonl.Value) {
	var diff strings.Builder
	for batch := range group.Get("edits").Items() {
		for edit := range batch.Items() {
			diff.WriteString(adapters.Diff("", edit.Get("text").Str()))
		}
	}
	t.Begin("edit", model.Call{Name: "edit", Action: model.Edit, Paths: []string{pathOf(group.Get("uri"))}, Input: diff.String()})
	if group.Get("done").Raw() != "false" {
		t.End("edit", adapters.Reply{Outcome: model.Passed})
	}
}

func (t *turn) call(part jsonl.Value) {
	id, tool := part.Get("toolCallId").Str(), strings.TrimPrefix(part.Get("toolId").Str(), "copilot_")
	details, specific, logged := part.Get("resultDetails"), part.Get("toolSpecificData"), t.calls[id]
	reply := adapters.Reply{Output: textIn(logged.result), Outcome: talk.Ended(details.Get("isError").Bool())}
	reply.Output = cmp.Or(reply.Output, details.Get("output").Str(), textIn(details.Get("output")), specific.Get("result").Str())
	l := t.Line
	if parent := part.Get("subAgentInvocationId").Str(); parent != "" {
		l.Thread = l.Recorder.Thread(model.ThreadID{Session: l.ID.Session, Subagent: l.Recorder.Storable(parent)}, 0)
		l.Describe(model.Info{CWD: t.Info.CWD})
	}
	switch kind := specific.Get("kind").Str(); {
	case kind == "terminal":
		line := specific.Get("commandLine").Either("userEdited", "original")
		l.Begin(id, model.Call{Name: tool, Action: model.Shell, Command: cmp.Or(line.Str(), specific.Get("command").Str())})
		reply.Output = cmp.Or(specific.Get("terminalCommandOutput").Get("text").Str(), reply.Output)
		reply.Outcome = model.Unknown
		if code := specific.Get("terminalCommandState").Get("exitCode"); code.Text() != "" {
			reply.ExitCode = new(int(code.Int()))
		}
	case kind == "todoList":
		l.Report(model.Event{Kind: model.Plan, Todos: &model.Todos{Items: talk.Todos(specific.Get("todoList"))}})
	case kind == "subagent":
		l.Tool(id, tool, specific)
		reply.Child = id
	case edits(tool): // what it changed is a part of its own
	case part.Get("source").Get("type").Str() == "mcp", logged.args.Exists():
		l.Tool(id, tool, cmp.Or(logged.args, talk.Embedded(details.Get("input"))))
	default:
		l.Begin(id, shownCall(tool, part.Get("invocationMessage")))
	}
	if isDeclined(part.Get("isConfirmed")) {
		l.Decline(id, "")
	} else {
		l.End(id, reply)
	}
}

func edits(tool string) bool {
	return slices.Contains([]string{
		"applyPatch", "createFile", "insertEdit", "replaceString", "multiReplaceString", "vscode_editFile_internal",
	}, tool)
}

// shownCall makes do with the line that the panel showed for a call, and its links.
func shownCall(tool string, message jsonl.Value) model.Call {
	call := model.Call{Name: tool, Action: talk.ActionOf(tool)}
	for _, uri := range message.Get("uris").Members() {
		if call.Action == model.Read {
			call.Paths = append(call.Paths, pathOf(uri))
		}
	}
	if call.Paths == nil {
		call.Detail = cmp.Or(message.Get("value").Str(), message.Str())
	}
	return call
}

// isDeclined reads a boolean, or the reason for which a call was run or not.
func isDeclined(confirmed jsonl.Value) bool {
	const denied, skipped = "0", "5"
	reason := confirmed.Get("type").Raw()
	return confirmed.Raw() == "false" || reason == denied || reason == skipped
}

// textIn gathers the text of a result, which may be a tree of a prompt's elements.
func textIn(result jsonl.Value) string {
	var text strings.Builder
	var gather func(v jsonl.Value)
	gather = func(v jsonl.Value) {
		if v.Get("lineBreakBefore").Bool() && text.Len() > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(v.Str())
		for item := range v.Items() {
			gather(item)
		}
		if inner := v.Either("content", "value", "node", "children", "text"); inner.Exists() && !isBinary(v) {
			gather(inner)
		}
	}
	gather(result)
	return text.String()
}

func isBinary(output jsonl.Value) bool {
	return output.Get("type").Str() == "embed" && !output.Get("isText").Bool()
}
