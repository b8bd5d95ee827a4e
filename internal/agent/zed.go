package agent

func zed() *Agent {
	return &Agent{
		Name: "zed", Title: "Zed", Home: "windows:$APP/Zed|linux:$APP/zed|~/.config/zed",
		Server:   Server{Files: []Place{"$DIR/settings.json"}, Key: "context_servers"},
		Reminder: Reminder{File: "$DIR/AGENTS.md"},
	}
}
