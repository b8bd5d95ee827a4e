package agent

import "github.com/agent-history/agent-history/adapters/cline"

// rooCode is an extension for VS Code, and a fork of Cline's.
func rooCode() *Agent {
	tasks := inEditors("globalStorage/rooveterinaryinc.roo-cline/tasks")
	return &Agent{
		Name: "roo", Title: "Roo Code", Color: Color{137, "#8f6430", "#d9b080"},
		History: History{Roots: []Root{{Place: tasks[0], Also: tasks[1:]}}, Adapter: from(cline.NewRoo)},
	}
}
