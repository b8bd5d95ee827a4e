package agent

import "github.com/agent-history/agent-history/adapters/droid"

func factoryDroid() *Agent {
	return &Agent{
		Name: "droid", Title: "Droid", Aliases: []string{"factory", "factory-droid"}, Color: Color{167, "#b8402e", "#f2907f"},
		Home:    "$FACTORY_HOME_OVERRIDE/.factory|~/.factory",
		History: History{Roots: []Root{{Place: "$DIR"}}, Adapter: from(droid.New)},
		Resume:  "droid --resume ID", Start: "droid PROMPT",
		Instructions: Instructions{User: allOf(AgentsFile), Project: allOf(AgentsFile)},
		Skills:       Skills{"$DIR/skills", ".factory/skills"},
		Server:       Server{Files: []Place{"$DIR/mcp.json"}, Type: "stdio"},
		Reminder:     Reminder{File: "$DIR/AGENTS.md"},
	}
}
