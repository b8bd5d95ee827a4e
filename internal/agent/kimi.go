package agent

import "github.com/agent-history/agent-history/adapters/kimi"

func kimiCode() *Agent {
	return &Agent{
		Name: "kimi", Title: "Kimi Code", Color: Color{38, "#007a99", "#4cc9e8"},
		Home:         "$KIMI_CODE_HOME|~/.kimi-code",
		History:      History{Roots: []Root{{Place: "$DIR"}}, Adapter: from(kimi.New), Unread: []Place{"~/.kimi/sessions"}},
		Resume:       "kimi --session ID",
		Instructions: Instructions{User: allOf(AgentsFile, "~/.agents/AGENTS.md"), Project: agentsFileOr(".kimi-code/AGENTS.md")},
		Skills:       Skills{"$DIR/skills", ".kimi-code/skills"},
		Server:       Server{Files: []Place{"$DIR/mcp.json"}},
		Hooks: Hooks{
			File: "$DIR/config.toml", Layout: Tables, Windows: CmdExe, Decode: decodeClaude, Encode: encodeKimi,
			// What SessionStart or a tool's hook says does not reach the model.
			Events: []Event{
				{Name: "UserPromptSubmit", Hook: SessionStart},
				{Name: "PreCompact", Hook: PreCompact},
				{Name: "SessionEnd", Hook: SessionEnd},
			},
		},
		Commands: Commands{"$DIR/skills", SkillCommand},
	}
}

func encodeKimi(_ Hook, _ string, r Reply) []byte {
	return line(struct {
		Message string `json:"message"`
	}{r.Context})
}
