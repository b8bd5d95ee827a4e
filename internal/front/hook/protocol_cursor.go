package hook

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

type cursorPayload struct {
	Event        string   `json:"hook_event_name"`
	Conversation string   `json:"conversation_id"`
	Session      string   `json:"session_id"`
	Roots        []string `json:"workspace_roots"`
	Dir          string   `json:"cwd"`
	Transcript   string   `json:"transcript_path"`
	Status       string   `json:"status"`
	Loops        int      `json:"loop_count"`

	Tool        string          `json:"tool_name"`
	Input       json.RawMessage `json:"tool_input"`
	Output      json.RawMessage `json:"tool_output"`
	Error       string          `json:"error_message"`
	Interrupted bool            `json:"is_interrupt"`
}

func decodeCursor(payload []byte) request {
	p := parse[cursorPayload](payload)
	r := request{
		Event: p.Event, Moment: working, Session: cmp.Or(p.Conversation, p.Session),
		Dir: p.Dir, Transcript: p.Transcript, Continued: p.Loops > 0,
	}
	if len(p.Roots) > 0 {
		r.Dir = p.Roots[0]
		if len(r.Dir) > 2 && r.Dir[0] == '/' && r.Dir[2] == ':' { // "/c:/src" on Windows
			r.Dir = r.Dir[1:]
		}
	}
	input := parse[toolInput](unquoted(p.Input))
	switch {
	case p.Event == "" || strings.EqualFold(p.Event, "sessionStart"):
		r.Moment = started
	case p.Event == "stop" && p.Status != "" && p.Status != "completed":
		r.Moment = idle
	case p.Tool == "Read":
		r.Read = input.read()
	case p.Tool == "Shell":
		r.Command = &command{Text: input.Command, Reply: p.ending()}
	}
	return r
}

func (p *cursorPayload) ending() adapters.Reply {
	text := unquoted(p.Output)
	switch {
	case p.Interrupted:
		return adapters.Reply{Outcome: model.Cancelled}
	case p.Error != "":
		return adapters.Reply{Outcome: model.Failed, Output: p.Error}
	case !strings.HasPrefix(string(text), "{"):
		return adapters.Reply{Outcome: model.Unknown, Output: string(text)}
	}
	result := parse[struct {
		Output, Stdout, Stderr string
		ExitCode               *int
	}](text)
	output := cmp.Or(result.Output, strings.TrimSpace(result.Stdout+"\n"+result.Stderr))
	return adapters.Reply{Outcome: model.Unknown, Output: output, ExitCode: result.ExitCode}
}

type cursorAnswer struct {
	Continue   bool   `json:"continue,omitempty"`
	Context    string `json:"additional_context,omitempty"`
	Permission string `json:"permission,omitempty"`
	Reason     string `json:"agent_message,omitempty"`
	FollowUp   string `json:"followup_message,omitempty"`
}

// encodeCursor always writes an object: Cursor takes no output for a failure.
func encodeCursor(name Name, event string, r reply) []byte {
	a := cursorAnswer{Continue: event == "beforeSubmitPrompt"}
	switch {
	case r.Block != "" && name == PreToolUse:
		a.Permission, a.Reason = "deny", r.Block
	case r.Block != "":
		a.FollowUp = r.Block
	case name != PreCompact:
		a.Context = r.Context
	}
	return line(&a)
}
