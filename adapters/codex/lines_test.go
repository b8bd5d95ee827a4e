package codex_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/codex"
	"github.com/agent-history/agent-history/model"
)

// id returns UUIDs of version 7 that sort by n.
func id(n int) string { return fmt.Sprintf("0199aaaa-%04d-7000-8000-000000000000", n) }

func rollout(id string) string {
	return "sessions/2026/03/04/rollout-2026-03-04T10-00-00-" + id + ".jsonl"
}

func quote(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

// line writes a record with its keys in another order than Codex's.
func line(kind, payload string) string {
	return `{"payload": {` + payload + `}, "type": "` + kind + `", "timestamp": "2026-03-04T10:00:00Z"}` + "\n"
}

func header(id, more string) string {
	return line("session_meta", `"id":"`+id+`","cwd":"/src/kiln"`+more)
}

func event(kind, more string) string    { return line("event_msg", `"type":"`+kind+`"`+more) }
func response(kind, more string) string { return line("response_item", `"type":"`+kind+`"`+more) }
func item(kind, more string) string {
	return event("item_completed", `,"item":{"type":"`+kind+`"`+more+`}`)
}

func message(role, text string) string {
	return response("message", `,"role":"`+role+`","content":[{"type":"text","text":`+quote(text)+`}]`)
}

func prompt(text string) string {
	return message("user", text) + event("user_message", `,"message":`+quote(text))
}

func call(id, name, args string) string {
	return response("function_call", `,"call_id":"`+id+`","name":"`+name+`","arguments":`+quote(args))
}

func custom(id, name, input string) string {
	return response("custom_tool_call", `,"call_id":"`+id+`","name":"`+name+`","input":`+quote(input))
}

func output(id string, parts ...string) string {
	if len(parts) == 1 {
		return response("function_call_output", `,"call_id":"`+id+`","output":`+quote(parts[0]))
	}
	for i, part := range parts {
		parts[i] = `{"type":"input_text","text":` + quote(part) + `}`
	}
	return response("custom_tool_call_output", `,"call_id":"`+id+`","output":[`+strings.Join(parts, ",")+`]`)
}

func ran(id, command string, code int, printed string) string {
	return item("CommandExecution", fmt.Sprintf(`,"id":%q,"command":["/bin/zsh","-lc",%s],"cwd":"file:///src/kiln","exit_code":%d,"aggregated_output":%s`,
		id, quote(command), code, quote(printed)))
}

func tokenCount(total, last int) string {
	return event("token_count", fmt.Sprintf(`,"info":{"model_context_window":9000,"total_token_usage":{"input_tokens":%d},`+
		`"last_token_usage":{"input_tokens":%d,"cached_input_tokens":10,"output_tokens":1}}`, total, last))
}

// read lays out pairs of a name and a content, and checks the adapter on them.
func read(t *testing.T, files ...string) []*model.Thread {
	t.Helper()
	return adaptertest.RunFiles(t, codex.New, files...)
}

func spent(t *model.Thread) (sum model.Tokens) {
	for _, u := range t.Usage {
		sum = sum.Add(u.Tokens)
	}
	return sum
}
