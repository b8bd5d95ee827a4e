package agent

import "github.com/agent-history/agent-history/adapters/crush"

// crushData holds projects.json, which leads to the database in each project.
const crushData = "$CRUSH_GLOBAL_DATA|$XDG_DATA_HOME/crush|windows:$LOCALAPPDATA/crush|~/.local/share/crush"

func crushAgent() *Agent {
	return &Agent{
		Name: "crush", Title: "Crush", Color: Color{205, "#c2298a", "#ff7ac8"},
		Home: "$CRUSH_GLOBAL_CONFIG|$XDG_CONFIG_HOME/crush|~/.config/crush", Marks: []Place{crushData},
		History:      History{Roots: []Root{{Place: crushData}}, Adapter: from(crush.New)},
		Resume:       "crush --session ID",
		Instructions: Instructions{Project: agentsFileOr("CRUSH.md", claudeFile, ".github/copilot-instructions.md")},
		Skills:       Skills{"$DIR/skills", ".crush/skills"},
		Server:       Server{Files: []Place{"$DIR/crush.json"}, Key: "mcp", Type: "stdio", Inherits: true},
	}
}
