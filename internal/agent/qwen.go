package agent

import "github.com/agent-history/agent-history/adapters/qwen"

func qwenCode() *Agent {
	return &Agent{
		Name: "qwen", Title: "Qwen Code", Color: Color{99, "#5b4bdb", "#a79dff"},
		Home: "$QWEN_HOME|~/.qwen", Program: "qwen",
		History: History{Roots: []Root{{Place: "$QWEN_RUNTIME_DIR|$DIR"}}, Adapter: from(qwen.New)},
		Resume:  "qwen --resume ID", Start: "qwen --prompt-interactive PROMPT",
		Instructions: Instructions{
			User: allOf("QWEN.md"), Project: allOf("QWEN.md", AgentsFile), Imports: true, Configure: contextFiles(".qwen"),
		},
		Skills: Skills{"$DIR/skills", ".qwen/skills"},
		Server: Server{Files: []Place{"$DIR/settings.json"}, Inherits: true},
	}
}
