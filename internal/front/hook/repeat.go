package hook

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/shell"
)

const (
	// repeats is how often a command fails alike before a handoff is suggested. Twice is an
	// ordinary first fix that missed.
	repeats = 3
	// maxSuggestions keeps advice from becoming noise.
	maxSuggestions = 2

	streakPrefix    = "streak-"    // and a command's digest: a streak
	suggestedPrefix = "suggested-" // and a number: a mark
)

// A streak is how often a command has failed with one error since it last passed.
type streak struct {
	Error string `json:"error"` // a digest
	Times int    `json:"times"`
}

// afterCommand recalls an earlier fix, and suggests a handoff to a session that is stuck.
func (c *call) afterCommand(ctx context.Context) (agent.Reply, error) {
	r, err := c.recallFix(ctx)
	if advice := c.suggestHandoff(ctx); advice != "" && len(r.Context)+len(advice) < maxContext {
		r.Context = strings.TrimSpace(r.Context + "\n" + advice)
	}
	return r, err
}

func (c *call) suggestHandoff(ctx context.Context) string {
	if c.Command == nil || c.Subagent != "" || c.state == "" {
		return ""
	}
	file := streakPrefix + hookstate.Digest(strings.Join(shell.Parse(c.Command.Text).Steps(), "\n"))
	f, failed := c.failure()
	if !failed {
		c.state.Take(file)
		return ""
	}
	s := hookstate.Load[streak](c.state, file)
	if now := hookstate.Digest(shell.ErrorSignature(f.Cause)); s.Error != now {
		s = streak{Error: now}
	}
	s.Times++
	c.log(c.state.Save(file, s))
	if s.Times%repeats != 0 {
		return ""
	}
	if _, err := c.app.Live(ctx, c.dir()); err != nil { // a paused project takes no handoff
		c.log(err)
		return ""
	}
	for n := range maxSuggestions {
		if first, _ := c.state.Claim(suggestedPrefix + strconv.Itoa(n)); first {
			return fmt.Sprintf("agent-history: this command has now failed %d times with the same error. If you are out of new ideas, "+
				"save what you tried with memory_save, and suggest that the user hand the work to a fresh session.", s.Times)
		}
	}
	return ""
}
