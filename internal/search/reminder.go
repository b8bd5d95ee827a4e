package search

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// Nobody asked for a reminder, so it takes more than a result does.
const (
	reminderPrompt   = 2000 // bytes: a longer prompt is a plan or a log, which no passage covers
	reminderWords    = 4    // that are no filler: fewer are a routine, such as "commit and push"
	reminderCoverage = 0.7  // of their weight, in one passage and its request
	// A prompt that reminderRivals other sessions match almost as well, with
	// rivalShare of the best score, is a routine too.
	reminderRivals, rivalShare = 3, 0.7
	reminderSize               = 300 // characters of the passage
)

// A Reminder is earlier work that a prompt strongly matches.
type Reminder struct {
	Session model.Session
	Hit     Hit // what the agent said there
}

// Remind returns the earlier work that a prompt is about, or nil if it is unsure.
// own is the id of the session that the prompt was typed in.
func Remind(ctx context.Context, ix *index.Index, filter index.Filter, prompt, own string, now time.Time) (*Reminder, error) {
	telling := slices.DeleteFunc(parse(prompt, now, func(*period) bool { return false }).words, func(w word) bool { return w.filler || !w.whole })
	if len(prompt) > reminderPrompt || len(telling) < reminderWords {
		return nil, nil
	}
	result, err := Run(ctx, ix, Request{
		Query: prompt, Filter: filter, Max: 1 + reminderRivals, Now: now,
		Off: []Signal{Spelling, Dates, Graph}, RankOnly: true, without: own,
	})
	if err != nil || result.Weak || result.coverage < reminderCoverage {
		return nil, err
	}
	best := &result.Results[0]
	if len(result.Results) > reminderRivals && result.Results[reminderRivals].Score > rivalShare*best.Score {
		return nil, nil
	}
	// If the best hit is a request, the story has the answer to it.
	for _, hit := range slices.Concat(best.Hits[:min(len(best.Hits), 1)], best.Story, best.Hits) {
		if hit.Kind == model.Assistant && hit.Status != undone {
			return &Reminder{best.Session(), hit}, nil
		}
	}
	return nil, nil
}

// WriteText prints the reminder on one line.
func (r *Reminder) WriteText(p *terminal.Printer) {
	const titleSize = 60
	s := &r.Session
	where := fmt.Sprintf("%s session %s of %s, %q", s.Source, terminal.ShortID(s.ID), p.Date(s.Ended), plain.Line(s.Title, titleSize))
	p.Printf("This may have come up before, in %s: %s %s", where, terminal.Pointer(r.Hit.Message, r.Hit.Subagent), plain.Line(r.Hit.Snippet, reminderSize))
}
