package hook

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/model"
)

func hooksOf(client string) agent.Hooks { return agent.Of(model.Source(client)).Hooks }

// failures has a payload of each client in which `make deploy` has just failed.
var failures = []struct {
	client  string
	payload string
}{
	{"claude", `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make deploy"},"error":"Exit code 2\nerror: no region"}`},
	{"gemini", `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"make deploy"},"tool_response":{"llmContent":"Output: error: no region\nExit Code: 2\nProcess Group PGID: 7"}}`},
	{"opencode", `{"session_id":"s","tool":"bash","input":{"command":"make deploy"},"output":"error: no region","exit_code":2}`},
	{"cursor", `{"hook_event_name":"postToolUse","tool_name":"Shell","tool_input":{"command":"make deploy"},"tool_output":"{\"exitCode\":2,\"stdout\":\"error: no region\"}"}`},
	{"cursor", `{"hook_event_name":"postToolUseFailure","tool_name":"Shell","tool_input":{"command":"make deploy"},"error_message":"error: no region"}`},
	{"copilot", `{"toolName":"bash","toolArgs":{"command":"make deploy"},"toolResult":{"textResultForLlm":"error: no region\n<exited with exit code 2>"}}`},
	{"copilot", `{"toolName":"bash","toolArgs":{"command":"make deploy"},"toolResult":{"textResultForLlm":"error: no region\n<shellId: 0 completed with exit code 2>"}}`},
	{"qwen", `{"hook_event_name":"PostToolUseFailure","tool_name":"run_shell_command","tool_input":{"command":"make deploy"},"error":"Command: make deploy\nDirectory: (root)\nOutput: error: no region\nError: (none)\nExit Code: 2\nSignal: (none)\nProcess Group PGID: 7"}`},
	{"pi", `{"session_id":"s","tool":"bash","input":{"command":"make deploy"},"output":"error: no region","failed":true}`},
	{"copilot", `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make deploy"},"error":"error: no region"}`},
}

func TestFailedCommandsAreUnderstood(t *testing.T) {
	for _, f := range failures {
		c := call{app: app.New(config.Env{}, app.Hook), Request: hooksOf(f.client).Decode([]byte(f.payload))}
		want := failedCommand{Command: "make deploy", Output: "error: no region", Cause: "error: no region"}
		if got, failed := c.failure(); !failed || got != want {
			t.Errorf("%s: got %+v, %v from %s", f.client, got, failed, f.payload)
		}
	}
}

func TestOutputDecidesWhereTheExitCodeIsHidden(t *testing.T) {
	for client, payload := range map[string]string{
		"claude": `{"tool_name":"Bash","tool_input":{"command":"go test ./... | tail"},"tool_response":{"stdout":"OUTPUT","stderr":""}}`,
		"codex":  `{"tool_name":"Bash","tool_input":{"command":"go test ./..."},"tool_response":"OUTPUT"}`,
		"vscode": `{"tool_name":"run_in_terminal","tool_input":{"command":"go test ./..."},"tool_response":"OUTPUT"}`,
	} {
		for output, want := range map[string]bool{`--- FAIL: TestRetry (0.00s)\nFAIL`: true, `ok  \tshop/store\t0.1s`: false} {
			c := call{app: app.New(config.Env{}, app.Hook), Request: hooksOf(client).Decode([]byte(strings.Replace(payload, "OUTPUT", output, 1)))}
			if _, failed := c.failure(); failed != want {
				t.Errorf("%s: failed is %v for %s", client, failed, output)
			}
		}
	}
}

func TestAnswers(t *testing.T) {
	block, context := agent.Reply{Block: "why"}, agent.Reply{Context: "<c>"}
	for _, c := range []struct {
		client string
		name   agent.Hook
		event  string
		reply  agent.Reply
		want   string
	}{
		{"claude", agent.Stop, "Stop", block, `{"decision":"block","reason":"why"}`},
		{"codex", agent.Stop, "Stop", block, `{"decision":"block","reason":"why"}`},
		{"gemini", agent.Stop, "AfterAgent", block, `{"decision":"deny","reason":"why"}`},
		{"opencode", agent.Stop, "", block, `{"block":"why"}`},
		{"cursor", agent.Stop, "stop", block, `{"followup_message":"why"}`},
		{"junie", agent.Stop, "Stop", block, `{"decision":"block","reason":"why"}`},
		{"vscode", agent.Stop, "Stop", block, `{"decision":"block","reason":"why","hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"why"}}`},

		{"claude", agent.PostToolUse, "PostToolUseFailure", context, `{"hookSpecificOutput":{"hookEventName":"PostToolUseFailure","additionalContext":"<c>"}}`},
		{"gemini", agent.PostToolUse, "AfterTool", context, `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"<c>"}}`},
		{"cursor", agent.PostToolUse, "postToolUse", context, `{"additional_context":"<c>"}`},
		{"copilot", agent.PostToolUse, "", context, `{"additionalContext":"<c>","hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"<c>"}}`},

		{"claude", agent.PreCompact, "PreCompact", agent.Reply{Context: "<c>", Summary: "keep"}, "keep"},
		{"claude", agent.PreCompact, "PreCompact", context, ""},
		{"codex", agent.PreCompact, "PreCompact", agent.Reply{Context: "<c>", Summary: "keep"}, ""},
		{"cursor", agent.PreCompact, "preCompact", context, "{}"},
		{"cursor", agent.PreToolUse, "preToolUse", agent.Reply{}, `{}`},
		{"cursor", agent.SessionStart, "beforeSubmitPrompt", agent.Reply{}, `{"continue":true}`},
	} {
		if got := strings.TrimSpace(string(hooksOf(c.client).Encode(c.name, c.event, c.reply))); got != c.want {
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
		for _, client := range agent.Where((*agent.Agent).HasHooks) {
			p := client.Sender(payload).Hooks
			if answer := p.Encode(agent.SessionStart, p.Decode(payload).Event, agent.Reply{Context: "c"}); !json.Valid(answer) {
				t.Errorf("%s answers %q", client.Name, answer)
			}
		}
	})
}
