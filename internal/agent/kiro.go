package agent

func kiro() *Agent {
	return &Agent{
		Name: "kiro", Title: "Kiro", Home: "~/.kiro",
		Server:   Server{Files: []Place{"$DIR/settings/mcp.json"}},
		Reminder: Reminder{File: "$DIR/steering/agent-history.md"},
		Commands: Commands{"$DIR/skills", SkillCommand},
	}
}
