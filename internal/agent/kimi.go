package agent

func kimiCode() *Agent {
	return &Agent{
		Name: "kimi", Title: "Kimi Code", Color: Color{38, "#007a99", "#4cc9e8"},
		Home:         "$KIMI_CODE_HOME|~/.kimi-code",
		History:      History{Roots: []Root{{Place: "$DIR"}}},
		Resume:       "kimi --session ID",
		Instructions: Instructions{User: allOf(AgentsFile, "~/.agents/AGENTS.md"), Project: allOf(AgentsFile)},
		Skills:       Skills{"$DIR/skills", ".kimi-code/skills"},
		Server:       Server{Files: []Place{"$DIR/mcp.json"}},
	}
}
