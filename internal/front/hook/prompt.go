package hook

import (
	"context"
	"path/filepath"
	"time"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/search"
)

// remindWithin is how long a prompt is held up at most: no reminder is worth a wait.
const remindWithin = 85 * time.Millisecond

// remind tells the agent of another session in this project that its prompt
// strongly matches, once for each such session. It asks the index as it is.
func (c *call) remind(ctx context.Context) (agent.Reply, error) {
	if c.Prompt == "" || c.Subagent != "" {
		return agent.Reply{}, nil
	}
	h, err := c.app.Live(ctx, c.dir())
	if err != nil || h.Index == nil || len(h.Adapters()) == 0 {
		return agent.Reply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, remindWithin)
	defer cancel()
	r, err := search.Remind(ctx, h.Index, h.OwnSessions(), c.app.Scrub(c.Prompt), c.Session, c.env.Now())
	if r == nil && ctx.Err() != nil {
		err = nil // being too slow for this is no failure
	}
	if r == nil {
		return agent.Reply{}, err
	}
	first, err := c.state.Claim(filepath.Join(remindersFolder, hookstate.Digest(r.Session.ID)))
	if !first && c.Session != "" {
		return agent.Reply{}, err
	}
	return quote(c.app.Scrub(terminal.Render(terminal.Plain(c.env), r.WriteText))), nil
}
