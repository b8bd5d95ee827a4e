package e2e

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agent-history/agent-history/model"
)

func TestLeanListReachesEveryTool(t *testing.T) {
	m := newMachine(t)
	lean, err := m.Connect("test", "serve", "--toolsets", "lean").ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(lean)
	if err != nil || len(lean.Tools) > 10 || len(data) > 7000 {
		t.Errorf("%d tools in %d bytes; %v", len(lean.Tools), len(data), err)
	}
	all, err := m.Connect("test").ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range all.Tools {
		if n := strings.Count(string(data), `"`+tool.Name+`"`); n != 1 {
			t.Errorf("the lean list offers %s %d times", tool.Name, n)
		}
	}
}

func TestLeanToolsRunOthersByName(t *testing.T) {
	m := newMachine(t)
	m.History(model.Claude, "user Hello.\nassistant Hi.\nsession\nuser Hello again.")
	session := m.Connect("test", "serve", "--toolsets", "lean")
	note := `{"tool":"save_memory","arguments":{"text":"Prices are cents","scope":"global"}}`
	for _, c := range []struct{ tool, arguments, want string }{
		{"run_read_tool", `{}`, `(?m)^analyze_sessions: Review`},
		{"run_read_tool", `{"tool":"analyze_sessions","describe":true}`, `- days_back \(integer; default 30\)`},
		{"run_read_tool", `{"tool":"analyze_sessions","arguments":{"days_back":0}}`, `2 sessions`},
		{"run_read_tool", `{"tool":"analyze_sessions","arguments":"{\"days_back\":0}"}`, `2 sessions`},
		{"run_read_tool", `{"tool":"analyze_sessions","days":0,"arguments":null}`, `2 sessions`},
		{"run_read_tool", `{"tool":"search_graph"}`, `(?s)query is required.*- query \(string; required\)`},
		{"run_read_tool", `{"tool":"analyze_sessions","arguments":[7]}`, `must be a JSON object`},
		{"run_read_tool", `{"tool":"forget"}`, `no tool is named "forget"`},
		{"run_write_tool", `{"tool":"forget"}`, `no tool is named "forget"`},
		{"run_read_tool", note, `run it through run_write_tool`},
		{"run_write_tool", strings.Replace(note, "{", `{"describe":true,`, 1), `- confidence`},
		{"run_read_tool", `{"tool":"search_memory","arguments":{"query":"cents"}}`, `No notes`},
		{"run_write_tool", note, `Saved`},
		{"run_read_tool", `{"tool":"search_memory","arguments":{"query":"cents"}}`, `Prices are cents`},
		{"search_history", `{"query":"hello","limit":1,"source":"claude"}`, `(?s)Hello.*more results with limit`},
		{"run_read_tool", `{"tool":"draft_skill","arguments":{"id":"mill"}}`, `candidate.*"mill"`},
		{"search_history", `{"query":"hello","limit":1,"max_results":2}`, `given twice`},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.arguments)})
		if err != nil {
			t.Fatal(err)
		}
		if got := textOf(result.Content...); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s %s:\n%s\nwant %s", c.tool, c.arguments, got, c.want)
		}
	}
	for name, want := range map[string]string{"handoff": "handoff_brief", "draft-skill": "run_read_tool", "weekly-review": "run_read_tool"} {
		prompt, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name})
		if err != nil || !strings.Contains(textOf(prompt.Messages[0].Content), want) {
			t.Errorf("the prompt %s does not name %s: %v", name, want, err)
		}
	}
}
