package hook

import (
	"context"
	"errors"
	"io/fs"

	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/model"
)

// A watch is how far a transcript has been searched for compactions.
type watch struct {
	Offset   int64 `json:"offset"`
	Answered int   `json:"answered"` // the compactions that have had their checkpoint
}

// watchedCheckpoint is for an agent in which no event tells of a compaction. It
// looks through the transcript's new bytes, and reads the session only if they
// may hold one.
func (c *call) watchedCheckpoint(ctx context.Context) (string, error) {
	if c.state == "" || c.Transcript == "" {
		return "", nil
	}
	w := hookstate.Load[watch](c.state, watchFile)
	likely, end, err := c.agent.Hooks.MayHaveCompacted(c.transcript(), w.Offset)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil // the first prompt comes before the file
	}
	if err != nil || end == w.Offset {
		return "", err
	}
	var t *app.Running
	if likely {
		t, err = c.ownTranscript(ctx)
		c.log(err)
	}
	var checkpoint string
	if t != nil && t.Session.Compactions > w.Answered {
		if awaitsSubagent(t.Main()) {
			return "", nil // a subagent's hooks look like the parent's, and this is not for it
		}
		checkpoint, w.Answered = c.app.Scrub(handoff.Checkpoint(t.Facts)), t.Session.Compactions
		c.log(c.state.Drop(readsFolder))
	}
	w.Offset = end
	return checkpoint, c.state.Save(watchFile, w)
}

func awaitsSubagent(t *model.Thread) bool {
	if len(t.Events) == 0 {
		return false
	}
	last := t.Events[len(t.Events)-1].Call
	return last != nil && last.Action == model.Subagent && last.Outcome == model.NoResult
}
