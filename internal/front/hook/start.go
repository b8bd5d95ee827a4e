package hook

import (
	"context"
	"time"

	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/handoff"
)

// giveContext gives whatever is due: the brief once in a session, and the
// checkpoint after each compaction. Clients that have no event for one of these
// run it for every prompt and tool call.
func (c *call) giveContext(ctx context.Context) (reply, error) {
	if c.Moment != working {
		c.log(c.state.Drop(readsFolder))
	}
	if c.Subagent != "" {
		return reply{}, nil
	}
	checkpoint, err := c.dueCheckpoint(ctx)
	if checkpoint != "" || c.Moment == compacted {
		return quote(checkpoint), err
	}
	c.log(err)
	since, due := c.briefDue()
	if !due {
		return reply{}, nil
	}
	c.log(hookstate.Sweep(c.env))
	brief, err := c.brief(ctx, since)
	return quote(brief), err
}

// briefDue reports whether to give the brief, if there is news since a time.
func (c *call) briefDue() (since time.Time, due bool) {
	// These may run one start event through two settings files.
	mayRepeat := c.Session != "" && (c.Client == Copilot || c.Client == VSCode)
	if c.Moment == working || c.Moment == started && mayRepeat {
		first, err := c.state.Claim(briefedMark)
		c.log(err)
		return since, first
	}
	if c.Client == Junie { // not every release shows the model what a start hook says
		return since, true
	}
	if c.Moment == resumed {
		since = c.state.Marked(briefedMark)
	}
	c.log(c.state.Mark(briefedMark, c.env.Now()))
	return since, true
}

// brief says where the other agents and the saved handoffs left the project. It
// is empty if nothing happened there after since.
func (c *call) brief(ctx context.Context, since time.Time) (string, error) {
	h, err := c.app.Live(ctx, c.dir())
	if err != nil {
		return "", err
	}
	b, err := h.Brief(ctx, handoff.Query{Exclude: c.excluded(), Skip: c.Session, Sessions: c.Sessions}, since)
	if b == nil {
		return "", err
	}
	ctx = context.WithoutCancel(ctx) // what is left takes milliseconds
	c.autosaveExhausted(ctx, b)
	c.app.Compose(b, handoff.DefaultBudget)
	return c.withUnreadFile(ctx, h.Project, c.app.Scrub(b.Text)), err
}
