package agent

import "github.com/agent-history/agent-history/adapters/pi"

func piAgent() *Agent {
	return &Agent{
		Name: "pi", Title: "pi", Aliases: []string{"pi-coding-agent"}, Color: Color{66, "#3d7378", "#7fc1c7"},
		Home:    "$PI_CODING_AGENT_DIR|~/.pi/agent",
		History: History{Roots: []Root{{Place: "$PI_CODING_AGENT_SESSION_DIR|$DIR/sessions"}}, Adapter: from(pi.New)},
		Resume:  "pi --session ID", Start: "pi PROMPT",
		Instructions: Instructions{User: firstOf(AgentsFile, claudeFile), Project: firstOf(AgentsFile, claudeFile)},
		Skills:       Skills{"$DIR/skills", ".pi/skills"},
		Server:       Server{Files: []Place{"$DIR/mcp.json"}},
	}
}
