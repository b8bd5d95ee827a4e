package agent

// devin is what Windsurf has become. Its older agent still reads Windsurf's files.
func devin() *Agent {
	return &Agent{
		Name: "devin", Title: "Devin", Aliases: []string{"devin-desktop"},
		Home:     "windows:$APP/devin|$XDG_CONFIG_HOME/devin|~/.config/devin",
		Server:   Server{Files: []Place{"$DIR/mcp_config.json"}},
		Reminder: Reminder{File: "$DIR/AGENTS.md"},
	}
}
