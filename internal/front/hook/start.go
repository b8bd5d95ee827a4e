package hook

import (
	"context"
	"time"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/handoff"
)

// giveContext gives whatever is due: the brief once in a session, and the
// checkpoint after each compaction. Clients that have no event for one of these
// run it for every prompt and tool call.
func (c *call) giveContext(ctx context.Context) (agent.Reply, error) {
	if c.Moment != agent.Working {
		c.log(c.state.Drop(readsFolder))
	}
	if c.Subagent != "" {
		return agent.Reply{}, nil
	}
	checkpoint, err := c.dueCheckpoint(ctx)
	if checkpoint != "" || c.Moment == agent.Compacted {
		return quote(checkpoint), err
	}
	c.log(err)
	since, due := c.briefDue()
	if !due {
		return agent.Reply{}, nil
	}
	c.log(hookstate.Sweep(c.env))
	brief, err := c.brief(ctx, since)
	return quote(brief), err
}

// briefDue reports whether to give the brief, if there is news since a time.
func (c *call) briefDue() (since time.Time, due bool) {
	mayRepeat := c.Session != "" && c.agent.Hooks.StartRepeats
	if c.Moment == agent.Working || c.Moment == agent.Started && mayRepeat {
		first, err := c.state.Claim(briefedMark)
		c.log(err)
		return since, first
	}
	if c.agent.Hooks.StartUnheard {
		return since, true
	}
	if c.Moment == agent.Resumed {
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
	b, err := h.Brief(ctx, handoff.Query{Exclude: c.excluded(), Skip: c.Session, Sessions: c.Sessions, TextOnly: true}, since)
	if b == nil {
		return "", err
	}
	ctx = context.WithoutCancel(ctx) // what is left takes milliseconds
	c.autosaveExhausted(ctx, h, b)
	c.app.Compose(b, handoff.DefaultBudget)
	return c.withUnreadFile(ctx, h.Project, c.app.Scrub(b.Text)), err
}
