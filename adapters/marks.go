package adapters

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// isOwnText recognises what our hooks gave to an agent.
func isOwnText(text string) bool { return strings.Contains(text, plain.FrameOpening) }

// isOwnCall recognises a call to our MCP server or our command.
func isOwnCall(call *model.Call) bool {
	const name = "agent-history"
	if call.Action == model.Shell {
		return slices.ContainsFunc(call.Steps, func(step string) bool {
			program, _, _ := strings.Cut(step, " ")
			return path.Base(program) == name
		})
	}
	// The user may have given the server any name, but these tools tell it.
	for _, tool := range [...]string{"search_history", "session_recall", "handoff_brief", "blame_file", "find_fix"} {
		if strings.HasSuffix(call.Name, tool) {
			return true
		}
	}
	return strings.Contains(call.Name, name) || strings.Contains(call.Name, "agent_history")
}

// skillRead names the skill whose SKILL.md a call reads. That is how agents
// without a skill tool load one.
func skillRead(call *model.Call) string {
	const file = "/SKILL.md"
	var target string
	switch {
	case call.Action == model.Read && len(call.Paths) > 0:
		target = call.Paths[0]
	case call.Action == model.Shell && len(call.Steps) > 0 && slices.Contains([]string{"cat", "sed", "head", "nl"}, call.Steps[0]):
		target = call.Command
	}
	dir, _, found := strings.Cut(target, file)
	if !found || !strings.Contains(dir, "skills/") {
		return ""
	}
	return path.Base(dir)
}

// learnRemote takes the remote from what git printed. Most agents record none,
// and without one the clones of a repository that are gone cannot be told to be
// one project.
func (t Thread) learnRemote(call *openCall, output string) {
	if inRepository := t.Info.Branch != "" && !t.Away; call.script == nil || t.Info.Remote != "" || !inRepository {
		return
	}
	if address := call.script.Origin(output); project.Remote(address) != "" {
		t.Describe(model.Info{Remote: address})
	}
}

// learnBranch takes the branch from what git printed. Some agents record only the
// one on which the session began.
func (t Thread) learnBranch(call *openCall, output string) {
	if call.script != nil && !call.Away && !t.Away {
		t.Describe(model.Info{Branch: call.script.Branch(output)})
	}
}
