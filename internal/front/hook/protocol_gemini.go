package hook

import (
	"cmp"

	"github.com/agent-history/agent-history/adapters/gemini"
)

func decodeGemini(payload []byte) request {
	p := parse[claudePayload](payload)
	r := p.request()
	switch {
	case p.Event == "PreCompress" && p.Trigger != "manual": // sent before every request
		r.Moment = idle
	case p.Tool == "read_file":
		r.Read = p.Input.read()
	case p.Tool == "run_shell_command":
		response := parse[struct{ LLMContent string }](p.Response)
		r.Command = &command{Text: p.Input.Command, Reply: gemini.ShellReply(response.LLMContent)}
	}
	return r
}

func encodeGemini(name Name, event string, r reply) []byte {
	if r.Block != "" {
		return line(claudeAnswer{Decision: "deny", Reason: r.Block})
	}
	if name == PostToolUse {
		event = cmp.Or(event, "AfterTool")
	}
	return line(newClaudeAnswer(name, event, r))
}
