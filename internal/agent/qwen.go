package agent

import (
	"github.com/agent-history/agent-history/adapters/gemini"
	"github.com/agent-history/agent-history/adapters/qwen"
)

func qwenCode() *Agent {
	return &Agent{
		Name: "qwen", Title: "Qwen Code", Color: Color{99, "#5b4bdb", "#a79dff"},
		Home: "$QWEN_HOME|~/.qwen", Program: "qwen",
		History: History{Roots: []Root{{Place: "$QWEN_RUNTIME_DIR|$DIR"}}, Adapter: from(qwen.New)},
		Resume:  "qwen --resume ID", Start: "qwen --prompt-interactive PROMPT",
		Instructions: Instructions{
			User: allOf("QWEN.md"), Project: allOf("QWEN.md", AgentsFile), Imports: true, Configure: contextFiles(".qwen"),
		},
		Skills: Skills{"$DIR/skills", ".qwen/skills"},
		Server: Server{Files: []Place{"$DIR/settings.json"}, Inherits: true},
		Hooks: Hooks{
			// Older releases take every timeout for milliseconds, and later ones a large one.
			File: "$DIR/settings.json", Milliseconds: true, Windows: CmdExe, Decode: decodeQwen, Encode: encodeContext,
			Events: []Event{
				{Name: "SessionStart", Hook: SessionStart},
				{Name: "PreCompact", Hook: PreCompact},
				{Name: "SessionEnd", Hook: SessionEnd},
				{Name: "PreToolUse", Hook: PreToolUse, Matcher: "read_file"},
				{Name: "PostToolUse", Hook: PostToolUse, Matcher: "run_shell_command"},
				{Name: "PostToolUseFailure", Hook: PostToolUse, Matcher: "run_shell_command"},
				{Name: "Stop", Hook: Stop},
				{Name: "UserPromptSubmit", Hook: UserPrompt},
			},
		},
		Commands: Commands{"$DIR/commands", MarkdownCommand},
	}
}

// decodeQwen reads Claude Code's events with Gemini CLI's tools.
func decodeQwen(payload []byte) Request {
	r := decodeGemini(payload)
	if p := parse[claudePayload](payload); r.Command != nil && p.Error != "" {
		r.Command.Reply = gemini.ShellReply(p.Error)
	}
	return r
}
