package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/model"
)

// DefaultName is the agent of a hook whose command line names none, as those of
// the Python tool do not.
const DefaultName = "claude"

const claudeFile = "CLAUDE.md"

func claudeCode() *Agent {
	const account = "$CLAUDE_CONFIG_DIR/.claude.json|~/.claude.json"
	return &Agent{
		Name: DefaultName, Title: "Claude Code", Color: Color{173, "#c25400", "#ee8a47"}, Common: true,
		Home: "$CLAUDE_CONFIG_DIR|~/.claude", Marks: []Place{account}, Program: "claude",
		History: History{
			Roots: []Root{{Place: "$CLAUDE_PATH|$DIR", Also: []Place{
				"~/.config/claude",
				"$APP/Claude/local-agent-mode-sessions", // Claude Desktop's Cowork
			}}},
			Adapter: from(claude.New),
		},
		Resume: "claude --resume ID", Start: "claude PROMPT",
		Instructions: Instructions{
			User: allOf(claudeFile, "rules/*.md"),
			Project: FileSet{
				Alternatives: [][]string{
					{claudeFile, ".claude/CLAUDE.md", "CLAUDE.local.md"},
					{AgentsFile, ".claude/AGENTS.md"},
				},
				Always:   []string{".claude/rules/*.md"},
				Writable: []string{claudeFile, ".claude/CLAUDE.md", AgentsFile, ".claude/AGENTS.md"},
				Fresh:    claudeFile, Spare: ".claude/CLAUDE.md",
			},
			Above: true, Imports: true, Private: "CLAUDE.local.md", Configure: configureClaude,
		},
		Skills: Skills{"$DIR/skills", ".claude/skills"},
		Server: Server{Files: []Place{account}, Type: "stdio", Inherits: true},
		Hooks: Hooks{
			File: "$DIR/settings.json", Windows: GitBash, TakesArgs: true, Decode: decodeClaude, Encode: encodeClaude,
			Events: []Event{
				{Name: "SessionStart", Hook: SessionStart},
				{Name: "PreCompact", Hook: PreCompact},
				{Name: "SessionEnd", Hook: SessionEnd},
				{Name: "PreToolUse", Hook: PreToolUse, Matcher: "Read"},
				{Name: "PostToolUse", Hook: PostToolUse, Matcher: "Bash|PowerShell"},
				{Name: "PostToolUseFailure", Hook: PostToolUse, Matcher: "Bash|PowerShell"},
				{Name: "Stop", Hook: Stop},
				{Name: "UserPromptSubmit", Hook: UserPrompt},
			},
		},
		Commands: Commands{"$DIR/commands", TypedCommand},
	}
}

// configureClaude applies the choice of whether to read AGENTS.md, and finds its
// notes on the project. Worktrees share those of the main one.
func configureClaude(in *Instructions, site Site) {
	own, shared := in.Project.Alternatives[0], in.Project.Alternatives[1]
	for _, plugin := range []string{"agents-md@builtin", "cc-plugin-agents-md@builtin"} {
		choice := jsonStrings(filepath.Join(site.Home, "settings.json"), "pluginConfigs", plugin, "options", "instructionFiles")
		switch strings.Join(choice, "") {
		case "claude-md-and-agents-md":
			in.Project.Alternatives = [][]string{slices.Concat(own, shared)}
		case "claude-md":
			in.Project.Alternatives = [][]string{own}
		}
	}
	slug := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, site.Main)
	in.Notes = filepath.Join(site.Home, "projects", slug, "memory", "MEMORY.md")
}

// claudePayload is Claude Code's payload, which most agents have taken over.
type claudePayload struct {
	Event      string `json:"hook_event_name"`
	Source     string `json:"source"`
	Session    string `json:"session_id"`
	Subagent   string `json:"agent_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Continued  bool   `json:"stop_hook_active"`
	Trigger    string `json:"trigger"`
	Prompt     string `json:"prompt"`

	Tool        string          `json:"tool_name"`
	Input       toolInput       `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       string          `json:"error"`
	Interrupted bool            `json:"is_interrupt"`
}

// request translates all but the tool call.
func (p *claudePayload) request() Request {
	r := Request{
		Event: p.Event, Moment: Working, Session: p.Session, Subagent: p.Subagent,
		Dir: p.Dir, Transcript: p.Transcript, Continued: p.Continued, Prompt: p.Prompt,
	}
	if p.Event == "SessionStart" || p.Event == "" {
		r.Moment = startMoment(p.Source)
	}
	return r
}

func decodeClaude(payload []byte) Request {
	p := parse[claudePayload](payload)
	r := p.request()
	switch p.Tool {
	case "Read":
		r.Read = p.Input.read()
	case "Bash", "PowerShell":
		r.Command = &Command{Text: p.Input.Command, Reply: p.ending()}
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

func newClaudeAnswer(hook Hook, event string, r Reply) claudeAnswer {
	switch {
	case r.Block != "" && hook == PreToolUse:
		return claudeAnswer{Specific: claudeDetail{Event: "PreToolUse", Permission: "deny", Reason: r.Block}}
	case r.Block != "":
		return claudeAnswer{Decision: "block", Reason: r.Block}
	case r.Context != "" && hook == SessionStart:
		return claudeAnswer{Specific: claudeDetail{Event: cmp.Or(event, "SessionStart"), Context: r.Context}}
	case r.Context != "" && hook == UserPrompt:
		return claudeAnswer{Specific: claudeDetail{Event: cmp.Or(event, "UserPromptSubmit"), Context: r.Context}}
	case r.Context != "" && hook == PostToolUse:
		return claudeAnswer{Specific: claudeDetail{Event: cmp.Or(event, "PostToolUse"), Context: r.Context}}
	}
	return claudeAnswer{}
}

// encodeClaude writes plain text for the summariser, which gets no JSON context.
func encodeClaude(hook Hook, event string, r Reply) []byte {
	if r.Summary != "" {
		return []byte(r.Summary + "\n")
	}
	return line(newClaudeAnswer(hook, event, r))
}

// encodeContext answers as Claude Code's JSON does, and says nothing to a summariser.
func encodeContext(hook Hook, event string, r Reply) []byte {
	return line(newClaudeAnswer(hook, event, r))
}
