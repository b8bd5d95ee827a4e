package hook

import (
	"cmp"
	"context"
	"errors"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/handoff"
)

// A savedCheckpoint passes from before a compaction to after it.
type savedCheckpoint struct {
	Transcript string `json:"transcript"`
	Stamp      string `json:"stamp"` // of the session that Text was made from
	Text       string `json:"text"`
}

// prepareCompaction saves the checkpoint, and asks the summariser to keep the
// user's constraints. Its reply has the checkpoint too, for a client that can
// hold on to it.
func (c *call) prepareCompaction(ctx context.Context) (agent.Reply, error) {
	if c.Moment == agent.Idle {
		return agent.Reply{}, nil
	}
	c.log(c.state.Drop(readsFolder))
	if c.Subagent != "" || !c.agent.IsRead() {
		return agent.Reply{}, nil
	}
	c.log(c.state.Drop(checkpointFile)) // an earlier compaction's must not stand in for this one
	h, err := c.app.Live(ctx, c.dir())
	if err != nil {
		return agent.Reply{}, err
	}
	if c.agent.Hooks.MayHaveCompacted == nil { // else the transcript tells, see [call.watchedCheckpoint]
		c.log(c.state.Mark(dueMark, c.env.Now()))
	}
	own := c.ownSession(ctx, h)
	if own == nil {
		return agent.Reply{}, errNoTranscript
	}
	t, err := h.Running(ctx, own)
	if t == nil {
		return agent.Reply{}, err
	}
	facts := t.Facts
	c.autosave(ctx, h, facts, beforeCompaction)
	saved := savedCheckpoint{Transcript: c.transcript(), Stamp: stamp(own), Text: c.app.Scrub(handoff.Checkpoint(facts))}
	r := quote(saved.Text)
	r.Summary = c.app.Scrub(handoff.SummaryNote(facts))
	return r, c.state.Save(checkpointFile, saved)
}

var errNoTranscript = errors.New("the session's transcript was not found")

// dueCheckpoint returns the checkpoint if a compaction waits for it.
func (c *call) dueCheckpoint(ctx context.Context) (string, error) {
	// A session that was compacted and then resumed gets it with its first prompt.
	due := c.Moment != agent.Resumed && c.state.Take(dueMark)
	switch {
	case !c.agent.IsRead():
	case c.Moment == agent.Compacted, due && c.Moment == agent.Working:
		return c.checkpoint(ctx)
	case c.agent.Hooks.MayHaveCompacted != nil && c.Moment == agent.Working:
		return c.watchedCheckpoint(ctx)
	}
	return "", nil
}

// checkpoint prefers the transcript to what was saved, which may lack the last
// result: agents write their files a moment late.
func (c *call) checkpoint(ctx context.Context) (string, error) {
	h, err := c.app.Live(ctx, c.dir())
	if err != nil {
		return "", err
	}
	saved := hookstate.Load[savedCheckpoint](c.state, checkpointFile)
	c.Transcript = cmp.Or(c.Transcript, saved.Transcript)
	own := c.ownSession(ctx, h)
	switch {
	case own == nil && saved.Text == "":
		return "", errNoTranscript
	case own == nil || stamp(own) == saved.Stamp:
		return saved.Text, nil
	}
	t, err := h.Running(ctx, own)
	if t == nil {
		return saved.Text, err
	}
	return c.app.Scrub(handoff.Checkpoint(t.Facts)), nil
}
