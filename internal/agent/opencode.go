package agent

import (
	_ "embed"
	"path/filepath"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/opencode"
	"github.com/agent-history/agent-history/model"
)

// openCodePlugin starts our hooks in OpenCode, which has no command hooks.
//
//go:embed opencode.js
var openCodePlugin string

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
			User: firstOf(AgentsFile, "~/.claude/CLAUDE.md"), Project: project, Configure: listedFiles("opencode.json"),
		},
		Skills: Skills{"$DIR/skills", ".opencode/skills"},
		Server: Server{
			Files: []Place{"$DIR/opencode.json", "$DIR/opencode.jsonc", "$DIR/config.json"},
			Key:   "mcp", Type: "local", Argv: true, Inherits: true,
		},
		Hooks: Hooks{
			File: "$DIR/plugins/agent-history.js", Layout: Plugin, Plugin: openCodePlugin,
			Decode: decodePlugin, Encode: encodePlugin,
		},
		Commands: Commands{"$DIR/commands", MarkdownCommand},
	}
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

// pluginPayload is what our plugins send.
type pluginPayload struct {
	Session   string    `json:"session_id"`
	Subagent  bool      `json:"subagent"`
	Dir       string    `json:"cwd"`
	Continued bool      `json:"continued"`
	Tool      string    `json:"tool"`
	Input     toolInput `json:"input"`
	Output    string    `json:"output"`
	ExitCode  *int      `json:"exit_code"`
}

func decodePlugin(payload []byte) Request {
	p := parse[pluginPayload](payload)
	r := Request{Moment: Working, Session: p.Session, Dir: p.Dir, Continued: p.Continued}
	if p.Session == "" {
		r.Moment = Started
	}
	if p.Subagent {
		r.Subagent = p.Session
	}
	switch p.Tool {
	case "read":
		r.Read = p.Input.read()
	case "bash":
		r.Command = &Command{Text: p.Input.Command, Reply: adapters.Reply{Outcome: model.Unknown, Output: p.Output, ExitCode: p.ExitCode}}
	}
	return r
}

func encodePlugin(_ Hook, _ string, r Reply) []byte {
	return line(struct {
		Context string `json:"context,omitempty"`
		Block   string `json:"block,omitempty"`
		Summary string `json:"summary,omitempty"`
	}(r))
}
