package agent

func junie() *Agent {
	return &Agent{
		Name: "junie", Title: "Junie", Home: "~/.junie", Program: "junie",
		Server: Server{Files: []Place{"$DIR/mcp/mcp.json"}},
		Hooks: Hooks{
			File: "$DIR/config.json", Windows: CmdExe, Decode: decodeClaude, Encode: encodeJunie, StartUnheard: true,
			Events: []Event{
				{Name: "SessionStart", Hook: SessionStart},
				{Name: "UserPromptSubmit", Hook: SessionStart},
				{Name: "SessionEnd", Hook: SessionEnd},
				{Name: "PreToolUse", Hook: PreToolUse, Matcher: "Read"},
				{Name: "Stop", Hook: Stop},
			},
		},
		Reminder: Reminder{File: "$DIR/AGENTS.md"}, // only its CLI has hooks
		Commands: Commands{"$DIR/skills", SkillCommand},
	}
}

// encodeJunie has Claude Code's fields, but all at the top.
func encodeJunie(hook Hook, event string, r Reply) []byte {
	a := newClaudeAnswer(hook, event, r)
	answer := struct {
		Context  string `json:"additionalContext,omitempty"`
		Decision string `json:"decision,omitempty"`
		Reason   string `json:"reason,omitempty"`
	}{Context: a.Specific.Context, Reason: r.Block}
	if r.Block != "" {
		answer.Decision = "block"
	}
	return line(answer)
}
