package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// claudePayload is Claude Code's payload, which most clients have taken over.
type claudePayload struct {
	Event      string `json:"hook_event_name"`
	Source     string `json:"source"`
	Session    string `json:"session_id"`
	Subagent   string `json:"agent_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Continued  bool   `json:"stop_hook_active"`
	Trigger    string `json:"trigger"`

	Tool        string          `json:"tool_name"`
	Input       toolInput       `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       string          `json:"error"`
	Interrupted bool            `json:"is_interrupt"`
}

// request translates all but the tool call.
func (p *claudePayload) request() request {
	r := request{
		Event: p.Event, Moment: working, Session: p.Session, Subagent: p.Subagent,
		Dir: p.Dir, Transcript: p.Transcript, Continued: p.Continued,
	}
	if p.Event == "SessionStart" || p.Event == "" {
		r.Moment = startMoment(p.Source)
	}
	return r
}

func decodeClaude(payload []byte) request {
	p := parse[claudePayload](payload)
	r := p.request()
	switch p.Tool {
	case "Read":
		r.Read = p.Input.read()
	case "Bash", "PowerShell":
		r.Command = &command{Text: p.Input.Command, Reply: p.ending()}
	}
	return r
}

func (p *claudePayload) ending() adapters.Reply {
	switch {
	case p.Interrupted:
		return adapters.Reply{Outcome: model.Cancelled}
	case p.Error != "":
		end := adapters.Reply{Outcome: model.Failed, Output: p.Error}
		var code int
		if _, err := fmt.Sscanf(p.Error, "Exit code %d", &code); err == nil {
			_, end.Output, _ = strings.Cut(p.Error, "\n")
			end.ExitCode = &code
		}
		return end
	case !strings.HasPrefix(string(p.Response), "{"): // Codex gives the output alone, whatever the exit code
		return adapters.Reply{Outcome: model.Unknown, Output: parse[string](p.Response)}
	}
	streams := parse[struct{ Stdout, Stderr string }](p.Response)
	return adapters.Reply{Outcome: model.Passed, Output: strings.TrimSpace(streams.Stdout + "\n" + streams.Stderr)}
}

// claudeAnswer may hold no other field: Codex drops an answer with one that it
// does not know.
type claudeAnswer struct {
	Decision string       `json:"decision,omitempty"`
	Reason   string       `json:"reason,omitempty"`
	Specific claudeDetail `json:"hookSpecificOutput,omitzero"`
}

type claudeDetail struct {
	Event      string `json:"hookEventName"`
	Context    string `json:"additionalContext,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
}

func newClaudeAnswer(name Name, event string, r reply) claudeAnswer {
	switch {
	case r.Block != "" && name == PreToolUse:
		return claudeAnswer{Specific: claudeDetail{Event: "PreToolUse", Permission: "deny", Reason: r.Block}}
	case r.Block != "":
		return claudeAnswer{Decision: "block", Reason: r.Block}
	case r.Context != "" && name == SessionStart:
		return claudeAnswer{Specific: claudeDetail{Event: cmp.Or(event, "SessionStart"), Context: r.Context}}
	case r.Context != "" && name == PostToolUse:
		return claudeAnswer{Specific: claudeDetail{Event: cmp.Or(event, "PostToolUse"), Context: r.Context}}
	}
	return claudeAnswer{}
}

// encodeClaude writes plain text for the summariser, which gets no JSON context.
func encodeClaude(name Name, event string, r reply) []byte {
	if r.Summary != "" {
		return []byte(r.Summary + "\n")
	}
	return line(newClaudeAnswer(name, event, r))
}

func encodeCodex(name Name, event string, r reply) []byte {
	return line(newClaudeAnswer(name, event, r))
}

// encodeJunie has Claude Code's fields, but all at the top.
func encodeJunie(name Name, event string, r reply) []byte {
	a := newClaudeAnswer(name, event, r)
	answer := struct {
		Context  string `json:"additionalContext,omitempty"`
		Decision string `json:"decision,omitempty"`
		Reason   string `json:"reason,omitempty"`
	}{Context: a.Specific.Context, Reason: r.Block}
	if r.Block != "" {
		answer.Decision = "block"
	}
	return line(answer)
}
