package agent

import (
	_ "embed"
	"path/filepath"

	"github.com/agent-history/agent-history/adapters/opencode"
)

//go:embed opencode.js
var openCodeScript string

func openCode() *Agent {
	const data = "$XDG_DATA_HOME/opencode|~/.local/share/opencode"
	project := firstOf(AgentsFile, claudeFile, "CONTEXT.md")
	project.Spare = claudeFile
	return &Agent{
		Name: "opencode", Title: "OpenCode", Color: Color{136, "#9c6b00", "#dcd14e"}, Common: true,
		Home: "$XDG_CONFIG_HOME/opencode|~/.config/opencode", Marks: []Place{data}, Program: "opencode",
		History: History{Roots: []Root{{Place: data, Database: "OPENCODE_DB"}}, Adapter: from(opencode.New)},
		Resume:  "opencode --session ID", Start: "opencode --prompt PROMPT",
		Instructions: Instructions{
			User: firstOf(AgentsFile, "~/.claude/CLAUDE.md"), Project: project, Configure: configureOpenCode,
		},
		Skills: Skills{"$DIR/skills", ".opencode/skills"},
		Server: Server{
			Files: []Place{"$DIR/opencode.json", "$DIR/opencode.jsonc"},
			Key:   "mcp", Within: "servers", Type: "local", Argv: true, Inherits: true,
		},
		Hooks:    plugin("$DIR/plugins/agent-history.js", openCodeScript),
		Commands: Commands{"$DIR/commands", MarkdownCommand},
	}
}

// configureOpenCode tells release 2, which reads no file but AGENTS.md, by the
// files that only it writes.
func configureOpenCode(in *Instructions, site Site) {
	if site.Has("$DIR/cli.json") || site.Has("$DIR/service.json") {
		in.User, in.Project = allOf(AgentsFile), allOf(AgentsFile)
		return
	}
	listedFiles("opencode.json")(in, site)
}

// listedFiles adds the instructions that a project's file of settings lists.
func listedFiles(settings string) func(*Instructions, Site) {
	return func(in *Instructions, site Site) {
		if site.Root != "" {
			path := filepath.Join(site.Root, settings)
			in.Extra = documents(append(jsonStrings(path, "instructions"), jsonStrings(path+"c", "instructions")...))
		}
	}
}
