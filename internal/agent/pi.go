package agent

import (
	_ "embed"

	"github.com/agent-history/agent-history/adapters/pi"
)

//go:embed pi.js
var piScript string

func piAgent() *Agent {
	files := firstOf("AGENTS.override.md", AgentsFile, claudeFile)
	files.Fresh = AgentsFile
	return &Agent{
		Name: "pi", Title: "pi", Aliases: []string{"pi-coding-agent"}, Color: Color{66, "#3d7378", "#7fc1c7"},
		Home:    "$PI_CODING_AGENT_DIR|~/.pi/agent",
		History: History{Roots: []Root{{Place: "$PI_CODING_AGENT_SESSION_DIR|$DIR/sessions"}}, Adapter: from(pi.New)},
		Resume:  "pi --session ID", Start: "pi PROMPT",
		Instructions: Instructions{User: files, Project: files},
		Skills:       Skills{"$DIR/skills", ".pi/skills"},
		Server: Server{
			Files: []Place{"$DIR/mcp.json"}, Inherits: true,
			Defaults: []Field{{"exposure", "direct"}}, // or the model is not told of the tools
		},
		Hooks:    plugin("$DIR/extensions/agent-history.js", piScript),
		Commands: Commands{"$DIR/prompts", MarkdownCommand},
	}
}
