package hook

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
)

// failures has a payload of each client in which `make deploy` has just failed.
var failures = []struct {
	client  Client
	payload string
}{
	{Claude, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make deploy"},"error":"Exit code 2\nerror: no region"}`},
	{Gemini, `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"make deploy"},"tool_response":{"llmContent":"Output: error: no region\nExit Code: 2\nProcess Group PGID: 7"}}`},
	{OpenCode, `{"session_id":"s","tool":"bash","input":{"command":"make deploy"},"output":"error: no region","exit_code":2}`},
	{Cursor, `{"hook_event_name":"postToolUse","tool_name":"Shell","tool_input":{"command":"make deploy"},"tool_output":"{\"exitCode\":2,\"stdout\":\"error: no region\"}"}`},
	{Cursor, `{"hook_event_name":"postToolUseFailure","tool_name":"Shell","tool_input":{"command":"make deploy"},"error_message":"error: no region"}`},
	{Copilot, `{"toolName":"bash","toolArgs":{"command":"make deploy"},"toolResult":{"textResultForLlm":"error: no region\n<exited with exit code 2>"}}`},
	{Copilot, `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make deploy"},"error":"error: no region"}`},
}

func TestFailedCommandsAreUnderstood(t *testing.T) {
	for _, f := range failures {
		c := call{app: app.New(config.Env{}, app.Hook), request: f.client.protocol().decode([]byte(f.payload))}
		want := failedCommand{Command: "make deploy", Output: "error: no region", Cause: "error: no region"}
		if got, failed := c.failure(); !failed || got != want {
			t.Errorf("%s: got %+v, %v from %s", f.client, got, failed, f.payload)
		}
	}
}

func TestOutputDecidesWhereTheExitCodeIsHidden(t *testing.T) {
	for client, payload := range map[Client]string{
		Claude: `{"tool_name":"Bash","tool_input":{"command":"go test ./... | tail"},"tool_response":{"stdout":"OUTPUT","stderr":""}}`,
		Codex:  `{"tool_name":"Bash","tool_input":{"command":"go test ./..."},"tool_response":"OUTPUT"}`,
		VSCode: `{"tool_name":"run_in_terminal","tool_input":{"command":"go test ./..."},"tool_response":"OUTPUT"}`,
	} {
		for output, want := range map[string]bool{`--- FAIL: TestRetry (0.00s)\nFAIL`: true, `ok  \tshop/store\t0.1s`: false} {
			c := call{app: app.New(config.Env{}, app.Hook), request: client.protocol().decode([]byte(strings.Replace(payload, "OUTPUT", output, 1)))}
			if _, failed := c.failure(); failed != want {
				t.Errorf("%s: failed is %v for %s", client, failed, output)
			}
		}
	}
}

func TestAnswers(t *testing.T) {
	block, context := reply{Block: "why"}, reply{Context: "<c>"}
	for _, c := range []struct {
		client Client
		name   Name
		event  string
		reply  reply
		want   string
	}{
		{Claude, Stop, "Stop", block, `{"decision":"block","reason":"why"}`},
		{Codex, Stop, "Stop", block, `{"decision":"block","reason":"why"}`},
		{Gemini, Stop, "AfterAgent", block, `{"decision":"deny","reason":"why"}`},
		{OpenCode, Stop, "", block, `{"block":"why"}`},
		{Cursor, Stop, "stop", block, `{"followup_message":"why"}`},
		{Junie, Stop, "Stop", block, `{"decision":"block","reason":"why"}`},
		{VSCode, Stop, "Stop", block, `{"decision":"block","reason":"why","hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"why"}}`},

		{Claude, PostToolUse, "PostToolUseFailure", context, `{"hookSpecificOutput":{"hookEventName":"PostToolUseFailure","additionalContext":"<c>"}}`},
		{Gemini, PostToolUse, "AfterTool", context, `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"<c>"}}`},
		{Cursor, PostToolUse, "postToolUse", context, `{"additional_context":"<c>"}`},
		{Copilot, PostToolUse, "", context, `{"additionalContext":"<c>","hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"<c>"}}`},

		{Claude, PreCompact, "PreCompact", reply{Context: "<c>", Summary: "keep"}, "keep"},
		{Claude, PreCompact, "PreCompact", context, ""},
		{Codex, PreCompact, "PreCompact", reply{Context: "<c>", Summary: "keep"}, ""},
		{Cursor, PreCompact, "preCompact", context, "{}"},
		{Cursor, SessionStart, "beforeSubmitPrompt", reply{}, `{"continue":true}`},
	} {
		if got := strings.TrimSpace(string(c.client.protocol().encode(c.name, c.event, c.reply))); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.client, c.name, got, c.want)
		}
	}
}

func TestQuoteArrivesWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.SampledFrom([]string{"a", "word ", "界", "😀", "</agent-history>", "x\n"}).Draw(t, "piece")
		got := quote("first\n" + strings.Repeat(piece, rapid.IntRange(0, 12000).Draw(t, "times"))).Context
		if len(got) > maxContext || !strings.Contains(got, "first") || strings.Count(got, "</agent-history>") != 1 {
			t.Fatalf("%d bytes: %.100q", len(got), got)
		}
	})
}

func FuzzProtocols(f *testing.F) {
	for _, failure := range failures {
		f.Add([]byte(failure.payload))
	}
	f.Add([]byte(`{"workspace_roots":[""],"tool_name":"Read","tool_input":[],"session_id":7}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, client := range Clients() {
			p := caller(client, payload).protocol()
			if answer := p.encode(SessionStart, p.decode(payload).Event, reply{Context: "c"}); !json.Valid(answer) {
				t.Errorf("%s answers %q", client, answer)
			}
		}
	})
}
