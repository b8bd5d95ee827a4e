package agent

import "github.com/agent-history/agent-history/adapters/continuedev"

func continueAgent() *Agent {
	return &Agent{
		Name: "continue", Title: "Continue", Aliases: []string{"cn"}, Color: Color{71, "#3b7d2e", "#83cc74"},
		Home:    "$CONTINUE_GLOBAL_DIR|~/.continue",
		History: History{Roots: []Root{{Place: "$DIR"}}, Adapter: from(continuedev.New)},
		Resume:  "cn --fork ID", Start: "cn PROMPT", // its --resume takes no id
		Instructions: Instructions{
			User:    allOf("rules/agent-history-rules.md", "rules/*.md"),
			Project: agentsFileOr(".continue/rules/agent-history-rules.md", ".continue/rules/*.md"),
		},
		Skills: Skills{"$DIR/skills", ".continue/skills"},
		// A new config.yaml would hide the user's other settings. Only the editors read the second place.
		Server:   Server{Files: []Place{"$DIR/config.y*ml|$DIR/mcpServers/agent-history.json"}, YAMLList: true},
		Reminder: Reminder{File: "$DIR/rules/agent-history.md"},
	}
}
