package agent

import (
	"strings"
)

// vsCode runs every file in Copilot CLI's folder of hooks, and so does Copilot
// CLI: with a file each, both would run every hook twice.
func vsCode() *Agent {
	return &Agent{
		Name: "vscode", Title: "VS Code", Color: Color{32, "#1f6fa8", "#62b6f0"}, Home: "$APP/Code/User",
		Server: Server{Files: []Place{"$DIR/mcp.json"}, Key: "servers", Type: "stdio"},
		Hooks: Hooks{
			File: "~/.copilot/hooks/agent-history.json", Layout: PerShell, Decode: decodeCopilot, Encode: encodeCopilot,
			Sent: sentByVSCode, Own: "~/.copilot/hooks/*.json", StartRepeats: true,
			Events: []Event{
				{Name: "sessionStart", Hook: SessionStart},
				{Name: "preCompact", Hook: PreCompact},
				{Name: "preToolUse", Hook: PreToolUse, Strict: true}, // it ignores matchers
				{Name: "postToolUse", Hook: PostToolUse},
				{Name: "agentStop", Hook: Stop},
			},
		},
		Commands: Commands{"~/.copilot/skills", SkillCommand},
	}
}

func sentByVSCode(payload []byte) bool {
	p := parse[struct {
		Transcript string `json:"transcript_path"`
	}](payload)
	return strings.Contains(strings.ToLower(p.Transcript), "github.copilot-chat")
}
