package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// The tools that run others by name. There are two, so that a user can allow
// every read and still be asked before a write.
const (
	readRunner  = "run_read_tool"
	writeRunner = "run_write_tool"

	runnerAdvice = "A tool that is named but not listed is run through " + readRunner + " or " + writeRunner + "."
)

// A runner describes and runs the tools that are not listed.
type runner struct {
	ops.Offer
	writes bool
}

// unlisted returns the tools that the runner advertises.
func (r runner) unlisted() []op.Op {
	return slices.DeleteFunc(slices.Clone(r.Unlisted), func(o op.Op) bool { return r.writes == (o.Effect == op.ReadOnly) })
}

func (r runner) describe() *mcp.Tool {
	var names []string
	for _, o := range r.unlisted() {
		names = append(names, o.Tool)
	}
	enum, _ := json.Marshal(names) // strings cannot fail
	tool := &mcp.Tool{
		Name: readRunner,
		Description: "Run one of the other read-only tools, by name: cost and time (analyze_sessions), " +
			"who changed a file, saved notes, rules, skills.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{` +
			`"tool":{"type":"string","enum":` + string(enum) + `,"description":"leave out to see what each does"},` +
			`"arguments":{"type":"object","additionalProperties":true},` +
			`"describe":{"type":"boolean","description":"list the tool's arguments, and run nothing"}}}`),
		Annotations: annotations(op.Spec{Effect: op.ReadOnly}),
	}
	if r.writes {
		tool.Name, tool.Annotations = writeRunner, annotations(op.Spec{Effect: op.Writes})
		tool.Description = "Run one of the other tools that write, by name: add a lasting note (save_memory), " +
			"install a skill or rules, write a report."
	}
	return tool
}

func (r runner) call(ctx context.Context, a *app.App, object []byte) (string, error) {
	req, err := parseRun(object)
	if err != nil {
		return "", err
	}
	if req.tool == "" {
		return r.catalogue(), nil
	}
	all := slices.Concat(r.Tools, r.Unlisted)
	i := slices.IndexFunc(all, func(o op.Op) bool { return strings.EqualFold(o.Tool, req.tool) })
	switch {
	case i < 0:
		return r.catalogue(), fail.New(fail.NotFound, "no tool is named %.60q", req.tool)
	case req.describe:
		return manual(all[i]), nil
	case !r.writes && all[i].Effect != op.ReadOnly:
		return "", fail.New(fail.Usage, "%s can write", all[i].Tool).Try("run it through %s", writeRunner)
	}
	text, err := call(ctx, a, all[i], req.arguments)
	if fail.KindOf(err) == fail.Usage { // the model has seen no schema
		text = strings.TrimSpace(text + "\n" + manual(all[i]))
	}
	return text, err
}

type runRequest struct {
	tool      string
	describe  bool
	arguments []byte
}

// parseRun also takes what models send in place of the schema: the arguments as a
// string of JSON, or beside the tool's name.
func parseRun(object []byte) (req runRequest, err error) {
	var outer, inner map[string]json.RawMessage
	if len(object) > 0 && json.Unmarshal(object, &outer) != nil {
		return req, fail.New(fail.Usage, "the arguments must be a JSON object")
	}
	take := func(name string) string {
		defer delete(outer, name)
		text := string(outer[name])
		if text == "null" {
			return ""
		}
		_ = json.Unmarshal(outer[name], &text) // what is no string stays as it was written
		return strings.TrimSpace(text)
	}
	req.tool, req.describe = take("tool"), strings.EqualFold(take("describe"), "true")
	if json.Unmarshal([]byte(cmp.Or(take("arguments"), "{}")), &inner) != nil || inner == nil {
		return req, fail.New(fail.Usage, "arguments must be a JSON object").Try(`write it like {"days_back": 7}`)
	}
	maps.Copy(inner, outer)
	req.arguments, err = json.Marshal(inner)
	return req, err
}

// catalogue says what each tool does.
func (r runner) catalogue() string {
	var text strings.Builder
	for _, o := range r.unlisted() {
		fmt.Fprintf(&text, "%s: %s\n", o.Tool, o.Summary)
	}
	return text.String() + "For a tool's arguments, pass its name and describe=true."
}

// manual describes a tool and its arguments.
func manual(o op.Op) string {
	lines := []string{strings.TrimSpace(o.Tool + ": " + o.Summary + " " + o.Guidance)}
	for _, p := range o.Params(app.MCP) {
		facts := []string{string(p.Type)}
		if p.Required {
			facts = append(facts, "required")
		}
		if p.Enum != nil {
			facts = append(facts, "one of "+strings.Join(p.Enum, ", "))
		}
		if p.Default != "" {
			facts = append(facts, "default "+p.Default)
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("- %s (%s) %s", p.CommonName(), strings.Join(facts, "; "), p.Meaning())))
	}
	return strings.Join(lines, "\n")
}
