package agent

func claudeDesktop() *Agent {
	return &Agent{
		Name: "claude-desktop", Title: "Claude Desktop", Aliases: []string{"claude-ai"},
		Home:   "windows:$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude|$APP/Claude",
		Server: Server{Files: []Place{"$DIR/claude_desktop_config.json"}},
	}
}
