package ops

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/salvage"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/transcript"
	"github.com/agent-history/agent-history/model"
)

// forgetDropped is forget --dropped.
func forgetDropped(ctx context.Context, a *app.App, in forgetArgs) (forgetResult, error) {
	if len(in.IDs) == 0 || in.Project != nil || in.Before != nil || in.Damaged {
		return forgetResult{}, fail.New(fail.Usage, "--dropped takes the ids of sessions, and no other selection").
			Try("for example: agent-history forget 3f09c1 --dropped")
	}
	ix, err := a.Index(ctx)
	if err != nil {
		return forgetResult{}, err
	}
	sessions, err := in.byID(ctx, a, ix)
	if err != nil {
		return forgetResult{}, err
	}
	result := forgetResult{Sessions: sessions, Dropped: new(0), Applied: in.Apply || in.Yes}
	for _, s := range sessions {
		if s.Archived || s.Machine != "" {
			return forgetResult{}, fail.New(fail.Refused, "session %s has no transcript on this machine to follow", s.ID).
				Try("leave out --dropped to forget all of it")
		}
		t, err := ix.Transcript(ctx, s, index.Events)
		if err != nil {
			return forgetResult{}, err
		}
		*result.Dropped += countDropped(t)
	}
	a.NoteSetAside(slices.Concat(salvage.Asides(ix.Path()), salvage.Asides(a.Memory().Path())))
	if !result.Applied {
		return result, nil
	}
	return result, a.Follow(ctx, ix, sessions)
}

func countDropped(t *model.Transcript) (n int) {
	for _, thread := range t.Threads {
		for i := range thread.Events {
			if thread.Events[i].OutlivesSource() {
				n++
			}
		}
	}
	return n
}

func (r forgetResult) writeDropped(p *terminal.Printer) {
	events := terminal.Plural(*r.Dropped, "event")
	if r.Applied {
		p.Printf("The index now holds only what the transcripts do. It erased %s marked as dropped.\n", events)
		return
	}
	transcript.WriteTable(p, r.Sessions)
	p.Printf("\nThis would read the transcripts again and erase all that they no longer hold, for good: %s marked as dropped,\n"+
		"and any subagent whose file is gone. Add %s to do it.\n", terminal.Bold(events), terminal.Accent("--apply"))
}
