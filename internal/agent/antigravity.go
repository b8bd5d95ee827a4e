package agent

func antigravity() *Agent {
	return &Agent{
		Name: "antigravity", Title: "Antigravity", Home: "~/.gemini/antigravity",
		Marks:    []Place{"~/.gemini/antigravity-*", "~/.gemini/config/mcp_config.json"},
		History:  History{Unread: []Place{"~/.gemini/antigravity*/conversations"}},
		Server:   Server{Files: []Place{"~/.gemini/config/mcp_config.json", "$DIR/mcp_config.json"}},
		Reminder: Reminder{File: "~/.gemini/GEMINI.md", Limit: 12000},
	}
}
