package agent

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/copilot"
	"github.com/agent-history/agent-history/model"
)

func copilotCLI() *Agent {
	return &Agent{
		Name: "copilot", Title: "Copilot CLI", Color: Color{98, "#6f42c1", "#b392f0"},
		Home: "$COPILOT_HOME|~/.copilot", Marks: []Place{"$DIR/config.json", "$DIR/settings.json"},
		History: History{Roots: []Root{{Place: "$DIR"}}, Adapter: from(copilot.New)},
		Resume:  "copilot --resume=ID", Start: "copilot --interactive PROMPT",
		Instructions: Instructions{
			User: allOf("copilot-instructions.md"), Project: agentsFileOr(".github/copilot-instructions.md", claudeFile),
		},
		Skills: Skills{"$DIR/skills", ".github/skills"},
		Server: Server{
			Files: []Place{"$DIR/mcp-config.json"}, Type: "local",
			Defaults: []Field{{"tools", []string{"*"}}}, // offered, which is not approved
		},
		Hooks: Hooks{
			File: "$DIR/hooks/agent-history.json", Layout: PerShell, Decode: decodeCopilot, Encode: encodeCopilot,
			StartRepeats: true,
			Events: []Event{
				{Name: "sessionStart", Hook: SessionStart},
				{Name: "userPromptSubmitted", Hook: SessionStart}, // for the checkpoint
				{Name: "preCompact", Hook: PreCompact},
				{Name: "sessionEnd", Hook: SessionEnd},
				{Name: "preToolUse", Hook: PreToolUse, Matcher: "view", Strict: true},
				{Name: "postToolUse", Hook: PostToolUse, Matcher: "bash|powershell"},
				{Name: "postToolUseFailure", Hook: PostToolUse, Matcher: "bash|powershell"},
				{Name: "agentStop", Hook: Stop},
			},
		},
		Commands: Commands{"$DIR/skills", SkillCommand},
	}
}

// copilotPayload covers Copilot CLI and VS Code, which run each other's hooks.
// Their fields come in Claude Code's spelling or in camel case.
type copilotPayload struct {
	claudePayload
	Result struct {
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`

	CamelEvent   string          `json:"hookEventName"`
	CamelSession string          `json:"sessionId"`
	CamelPath    string          `json:"transcriptPath"`
	CamelTool    string          `json:"toolName"`
	CamelInput   json.RawMessage `json:"toolArgs"`
	CamelResult  struct {
		Text string `json:"textResultForLlm"`
	} `json:"toolResult"`
	Prompt string `json:"prompt"`
}

func decodeCopilot(payload []byte) Request {
	p := parse[copilotPayload](payload)
	p.Event, p.Session, p.Tool = cmp.Or(p.Event, p.CamelEvent), cmp.Or(p.Session, p.CamelSession), cmp.Or(p.Tool, p.CamelTool)
	p.Transcript = cmp.Or(p.Transcript, p.CamelPath)
	if p.CamelInput != nil {
		p.Input = parse[toolInput](unquoted(p.CamelInput))
	}
	r := p.request()
	if p.Tool != "" || p.Prompt != "" { // Copilot CLI's own spelling does not name the event
		r.Moment = Working
	}
	switch strings.ToLower(p.Tool) {
	case "view", "read":
		r.Read = p.Input.read()
	case "bash", "powershell", "run_in_terminal":
		r.Command = &Command{Text: p.Input.Command, Reply: p.shellEnding()}
	}
	return r
}

func (p *copilotPayload) shellEnding() adapters.Reply {
	text := cmp.Or(p.CamelResult.Text, p.Result.Text)
	if text == "" {
		return p.ending()
	}
	end := adapters.Reply{Outcome: model.Unknown, Output: text}
	// The last line is "<shellId: 0 completed with exit code 1>", or in older
	// releases "<exited with exit code 1>".
	at := max(strings.LastIndexByte(text, '<'), 0)
	_, ending, _ := strings.Cut(text[at:], " with exit code ")
	if code, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(ending), ">")); err == nil && text[at] == '<' {
		end.Output, end.ExitCode = strings.TrimSpace(text[:at]), &code
	}
	return end
}

// encodeCopilot says everything twice: at the top for Copilot CLI, and inside
// hookSpecificOutput for VS Code.
func encodeCopilot(hook Hook, event string, r Reply) []byte {
	type fields struct {
		Event            string `json:"hookEventName,omitempty"`
		Context          string `json:"additionalContext,omitempty"`
		Permission       string `json:"permissionDecision,omitempty"`
		PermissionReason string `json:"permissionDecisionReason,omitempty"`
		Decision         string `json:"decision,omitempty"`
		Reason           string `json:"reason,omitempty"`
	}
	a := newClaudeAnswer(hook, event, r)
	top := fields{
		Context: a.Specific.Context, Permission: a.Specific.Permission, PermissionReason: a.Specific.Reason,
		Decision: a.Decision, Reason: a.Reason,
	}
	inner := top
	if inner.Event = a.Specific.Event; a.Decision != "" {
		inner.Event = "Stop"
	}
	return line(struct {
		fields
		Specific fields `json:"hookSpecificOutput,omitzero"`
	}{top, inner})
}
