package memory

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/agent"
)

// Two authors that are not agents.
const (
	Person  = "cli"     // someone at the command line
	Unknown = "unknown" // the author gave no name
)

const maxAgentName = 40 // characters

// AgentName returns the one name for all spellings of an agent: "Claude Code",
// "claude_code" and "claude" are "claude". So is what only begins with an
// agent's name, as an MCP client's often does.
func AgentName(spelling string) string {
	words := strings.FieldsFunc(strings.ToLower(spelling), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if len(words) > 1 && slices.Contains([]string{"anthropic", "openai", "google", "github"}, words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return Unknown
	}
	for n := len(words); n > 0; n-- {
		if a, found := agent.Find(strings.Join(words[:n], " ")); found {
			return a.Name
		}
	}
	name := []rune(strings.Join(words, "-"))
	return strings.TrimSuffix(string(name[:min(len(name), maxAgentName)]), "-")
}
