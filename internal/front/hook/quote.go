package hook

import (
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/plain"
)

// maxContext is the most that arrives whole. At 10,000 characters, Claude Code
// passes on a preview instead, and Codex cuts out the middle.
const maxContext = 8900

// quote returns a reply that hands masked history to the model.
func quote(history string) agent.Reply {
	if history == "" {
		return agent.Reply{}
	}
	framed := plain.Frame(history)
	for tokens := plain.Tokens(history); len(framed) > maxContext; {
		tokens = min(tokens-1, tokens*maxContext/len(framed))
		framed = plain.Frame(plain.Clip(history, tokens))
	}
	return agent.Reply{Context: framed}
}
