package agent

import "github.com/agent-history/agent-history/adapters/opencode"

const kiloData = "$XDG_DATA_HOME/kilo|~/.local/share/kilo"

// kiloCode is a fork of OpenCode 1.
func kiloCode() *Agent {
	return &Agent{
		Name: "kilo", Title: "Kilo", Color: Color{142, "#767a00", "#c8cc4a"},
		Home: "$XDG_CONFIG_HOME/kilo|~/.config/kilo", Marks: []Place{kiloData},
		History: History{
			Roots: []Root{{Place: kiloData, Database: "KILO_DB"}}, Adapter: from(opencode.NewKilo),
			Unread: inEditors("globalStorage/kilocode.kilo-code/tasks"),
		},
		Resume: "kilo --session ID", Start: "kilo --prompt PROMPT",
		Instructions: Instructions{
			User: firstOf(AgentsFile, "~/.claude/CLAUDE.md"), Project: firstOf(AgentsFile, claudeFile), Configure: listedFiles("kilo.json"),
		},
		Skills:   Skills{"$DIR/skills", ".kilo/skills"},
		Server:   Server{Files: []Place{"$DIR/kilo.json", "$DIR/kilo.jsonc"}, Key: "mcp", Type: "local", Argv: true, Inherits: true},
		Hooks:    plugin("$DIR/plugins/agent-history.js", openCodeScript),
		Commands: Commands{"$DIR/commands", MarkdownCommand},
	}
}
