package agent

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/cursor"
	"github.com/agent-history/agent-history/model"
)

func cursorAgent() *Agent {
	const rules = ".cursor/rules/agent-history.mdc"
	project := allOf(AgentsFile, rules, ".cursorrules", ".cursor/rules/*.mdc")
	project.Fresh, project.Header = rules, "---\ndescription: Rules shared with other agents\nalwaysApply: true\n---\n"
	return &Agent{
		Name: "cursor", Title: "Cursor", Color: Color{170, "#b0508a", "#dc93bb"}, Common: true,
		Home: "~/.cursor", Marks: []Place{"$APP/Cursor/User"}, Program: "cursor-agent",
		History: History{
			Roots: []Root{
				// A home folder may be a copy from another system, or be shared with Windows.
				{Place: "$CURSOR_PATH|$APP/Cursor/User", Also: []Place{
					"~/.config/Cursor/User", "~/Library/Application Support/Cursor/User",
					"~/AppData/Roaming/Cursor/User", "$APPDATA/Cursor/User",
				}},
				// The variables move only the CLI's chats. Its transcripts stay in the home.
				{Key: "cursor_cli", Place: "$DIR", Also: []Place{"$CURSOR_CONFIG_DIR|$XDG_CONFIG_HOME/cursor"}},
			},
			Adapter: func(paths [][]string) adapters.Adapter { return cursor.New(paths[0], paths[1]) },
		},
		Resume: "cursor-agent --resume ID", Start: "cursor-agent PROMPT",
		Instructions: Instructions{Project: project},
		Skills:       Skills{"$DIR/skills", ".cursor/skills"},
		Server:       Server{Files: []Place{"$DIR/mcp.json"}},
		Hooks: Hooks{
			File: "$DIR/hooks.json", Layout: Flat, Decode: decodeCursor, Encode: encodeCursor,
			Sent: sentByCursor, Own: "$DIR/hooks.json",
			Events: []Event{
				{Name: "sessionStart", Hook: SessionStart},
				{Name: "beforeSubmitPrompt", Hook: SessionStart},
				{Name: "postToolUse", Hook: SessionStart},
				{Name: "preCompact", Hook: PreCompact},
				{Name: "sessionEnd", Hook: SessionEnd},
				{Name: "preToolUse", Hook: PreToolUse, Matcher: "Read"},
				{Name: "postToolUse", Hook: PostToolUse, Matcher: "Shell"},
				{Name: "postToolUseFailure", Hook: PostToolUse, Matcher: "Shell"},
				{Name: "stop", Hook: Stop},
			},
		},
		Commands: Commands{"$DIR/commands", PlainCommand},
	}
}

func sentByCursor(payload []byte) bool {
	p := parse[struct {
		Version      string `json:"cursor_version"`
		Conversation string `json:"conversation_id"`
	}](payload)
	return p.Version != "" || p.Conversation != ""
}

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

func decodeCursor(payload []byte) Request {
	p := parse[cursorPayload](payload)
	r := Request{
		Event: p.Event, Moment: Working, Session: cmp.Or(p.Conversation, p.Session),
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
		r.Moment = Started
	case p.Event == "stop" && p.Status != "" && p.Status != "completed":
		r.Moment = Idle
	case p.Tool == "Read":
		r.Read = input.read()
	case p.Tool == "Shell":
		r.Command = &Command{Text: input.Command, Reply: p.ending()}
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
func encodeCursor(hook Hook, event string, r Reply) []byte {
	a := cursorAnswer{Continue: event == "beforeSubmitPrompt"}
	switch {
	case r.Block != "" && hook == PreToolUse:
		a.Permission, a.Reason = "deny", r.Block
	case hook == PreToolUse: // "allow" might pass over Cursor's own approval, which is not ours to give
	case r.Block != "":
		a.FollowUp = r.Block
	case hook != PreCompact:
		a.Context = r.Context
	}
	return line(&a)
}
