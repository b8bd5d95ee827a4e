package agent

func windsurf() *Agent {
	return &Agent{
		Name: "windsurf", Title: "Windsurf", Home: "~/.codeium/windsurf",
		History:  History{Unread: []Place{"$DIR/cascade"}},
		Server:   Server{Files: []Place{"$DIR/mcp_config.json"}},
		Reminder: Reminder{File: "$DIR/memories/global_rules.md", Limit: 6000},
		Commands: Commands{"$DIR/global_workflows", MarkdownCommand},
	}
}
