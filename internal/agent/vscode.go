package agent

import (
	"strings"

	"github.com/agent-history/agent-history/adapters/vscode"
)

// vsCode runs every file in Copilot CLI's folder of hooks, and so does Copilot
// CLI: with a file each, both would run every hook twice.
func vsCode() *Agent {
	return &Agent{
		Name: "vscode", Title: "VS Code", Aliases: []string{"copilot-chat"}, Color: Color{32, "#1f6fa8", "#62b6f0"},
		Home:    "$APP/Code/User",
		History: History{Roots: []Root{{Place: "$DIR", Also: []Place{"$APP/Code - Insiders/User"}}}, Adapter: from(vscode.New)},
		Server:  Server{Files: []Place{"$DIR/mcp.json"}, Key: "servers", Type: "stdio"},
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

// inEditors returns the places of an extension's folder in VS Code, in the forks that
// take its extensions, and in its server, which runs them over SSH and in WSL.
func inEditors(folder Place) (places []Place) {
	for _, editor := range []Place{
		"$APP/Code", "$APP/Code - Insiders", "$APP/VSCodium", "$APP/Cursor", "$APP/Windsurf", "~/.vscode-server/data",
	} {
		places = append(places, editor+"/User/"+folder)
	}
	return places
}

func sentByVSCode(payload []byte) bool {
	p := parse[struct {
		Transcript string `json:"transcript_path"`
	}](payload)
	return strings.Contains(strings.ToLower(p.Transcript), "github.copilot-chat")
}
