package agent

import "github.com/agent-history/agent-history/adapters/custom"

// customAgent stands for all agents whose history is written in our own format.
// It has only the roots that config.toml gives it.
func customAgent() *Agent {
	return &Agent{
		Name: "custom", Title: "Custom", Color: Color{245, "#666b73", "#aab0b8"},
		History: History{Roots: []Root{{}}, Adapter: from(custom.New)},
	}
}
