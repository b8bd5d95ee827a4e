package hook

import (
	"context"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/handoff"
)

// gitBudget is for checking the brief against the repository. In one where git
// takes longer, the brief goes without.
const gitBudget = 300 * time.Millisecond

// giveContext gives whatever is due: the brief once in a session, and the
// checkpoint after each compaction. Clients that have no event for one of these
// run it for every prompt and tool call.
func (c *call) giveContext(ctx context.Context) (reply, error) {
	if c.Moment != working {
		c.log(c.state.drop(readsFolder))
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
	c.log(sweep(c.env))
	brief, err := c.brief(ctx, since)
	return quote(brief), err
}

// briefDue reports whether to give the brief, if there is news since a time.
func (c *call) briefDue() (since time.Time, due bool) {
	// These may run one start event through two settings files.
	mayRepeat := c.Session != "" && (c.Client == Copilot || c.Client == VSCode)
	if c.Moment == working || c.Moment == started && mayRepeat {
		first, err := c.state.claim(briefedMark)
		c.log(err)
		return since, first
	}
	if c.Client == Junie { // not every release shows the model what a start hook says
		return since, true
	}
	if c.Moment == resumed {
		since = c.state.briefed()
	}
	c.log(c.state.mark(briefedMark, c.env.Now()))
	return since, true
}

// brief says where the other agents and the saved handoffs left the project. It
// is empty if nothing happened there after since.
func (c *call) brief(ctx context.Context, since time.Time) (string, error) {
	h, err := c.history(ctx)
	if err != nil {
		return "", err
	}
	deliver := c.readFiles(ctx, h.project)
	q := handoff.Query{Project: h.project, Exclude: c.excluded(), Skip: c.Session, Sessions: c.Sessions}
	if h.ix != nil { // only the index knows which sessions were forgotten
		q.Fresh = h.recent(ctx, q.Exclude, q.Sessions)
	}
	// What is left takes milliseconds, and is worth having after a slow read too.
	ctx = context.WithoutCancel(ctx)
	b, err := handoff.Gather(ctx, h.ix, c.stores.Memory(), q)
	if !hasNews(&b, since) {
		return "", err
	}
	c.autosaveExhausted(ctx, &b)
	ctx, cancel := context.WithTimeout(ctx, gitBudget)
	defer cancel()
	_ = b.Verify(ctx, c.env.Vars) // many folders are no repository, and the brief is good without
	b.Compose(handoff.DefaultBudget, c.env.Now(), c.env.Zone)
	return deliver(c.mask(b.Text)), err
}

func hasNews(b *handoff.Brief, since time.Time) bool {
	if since.IsZero() {
		return !b.Empty()
	}
	return b.Handoff != nil && b.Handoff.Saved.After(since) || b.Checkpoint != nil && b.Checkpoint.Saved.After(since) ||
		slices.ContainsFunc(b.Sessions, func(f handoff.Facts) bool { return f.Ended.After(since) })
}
