package agent

func kiro() *Agent {
	return &Agent{
		Name: "kiro", Title: "Kiro", Home: "~/.kiro",
		History: History{Unread: []Place{
			"$DIR/sessions/cli", "~/.local/share/kiro-cli/data.sqlite3",
			"$APP/Kiro/User/globalStorage/kiro.kiroagent/workspace-sessions",
		}},
		Server:   Server{Files: []Place{"$DIR/settings/mcp.json"}},
		Reminder: Reminder{File: "$DIR/steering/agent-history.md"},
		Commands: Commands{"$DIR/skills", SkillCommand},
	}
}
