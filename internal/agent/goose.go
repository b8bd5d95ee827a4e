package agent

import "github.com/agent-history/agent-history/adapters/goose"

const gooseData = "$GOOSE_PATH_ROOT/data/sessions|windows:$APP/Block/goose/data/sessions|" +
	"$XDG_DATA_HOME/goose/sessions|~/.local/share/goose/sessions"

func gooseAgent() *Agent {
	return &Agent{
		Name: "goose", Title: "Goose", Color: Color{101, "#776b45", "#c4b78a"},
		Home:    "$GOOSE_PATH_ROOT/config|windows:$APP/Block/goose/config|$XDG_CONFIG_HOME/goose|~/.config/goose",
		Marks:   []Place{gooseData},
		History: History{Roots: []Root{{Place: gooseData}}, Adapter: from(goose.New), Counted: true},
		Resume:  "goose session --resume --session-id ID", Start: "goose run --interactive --text PROMPT",
		Instructions: Instructions{User: allOf(AgentsFile, ".goosehints", "~/.agents/AGENTS.md"), Project: agentsFileOr(".goosehints")},
		Skills:       Skills{"$DIR/skills", ".goose/skills"},
		Server: Server{
			Files: []Place{"$DIR/config.yaml"}, Key: "extensions", Type: "stdio", CommandKey: "cmd", EnvKey: "envs",
			Defaults: []Field{{"name", "agent-history"}, {"enabled", true}},
		},
	}
}
