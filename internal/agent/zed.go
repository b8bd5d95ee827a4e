package agent

func zed() *Agent {
	return &Agent{
		Name: "zed", Title: "Zed", Home: "windows:$APP/Zed|linux:$APP/zed|~/.config/zed",
		History: History{Unread: []Place{
			"darwin:$APP/Zed/threads|windows:$LOCALAPPDATA/Zed/threads|" +
				"$XDG_DATA_HOME/zed/threads|~/.local/share/zed/threads",
		}},
		Server:   Server{Files: []Place{"$DIR/settings.json"}, Key: "context_servers"},
		Reminder: Reminder{File: "$DIR/AGENTS.md"},
	}
}
