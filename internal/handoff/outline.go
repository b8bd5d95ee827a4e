package handoff

import (
	"fmt"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// An Outline is a session's facts in words, for a document with a layout of its own.
type Outline struct {
	Goal       string
	Unfinished string   // the last request and how the work on it stopped; empty if it was answered
	Failing    []string // what still fails
	Checks     []string // the commands that checked the work
	DeadEnds   []DeadEnd
	Said       []string // the user's standing constraints
}

// A DeadEnd is something that was tried and dropped.
type DeadEnd struct{ Attempt, Result, Pointer string }

// Outline puts f into words.
func (f *Facts) Outline() Outline {
	const size = 2
	o := Outline{Goal: oneLine(userWords(f.Goal, requestTokens))}
	if r := f.Request; r != nil && f.Stop.State != work.Answered {
		o.Unfinished = fmt.Sprintf("Asked: %q. Stopped: %s", oneLine(userWords(r.Text, requestTokens)), f.Stop.describe())
	}
	for _, r := range f.failing() {
		o.Failing = append(o.Failing, checkItem(r, size))
	}
	for _, r := range f.Checks {
		o.Checks = append(o.Checks, r.label())
	}
	for _, r := range f.abandoned() {
		result := textItem(r.Error, size)
		if r.Outcome == model.Failed {
			result = fmt.Sprintf("failed %d times: %s", r.Times, result)
		}
		o.DeadEnds = append(o.DeadEnds, DeadEnd{r.label(), result, terminal.Cite(r.Pointer)})
	}
	for _, q := range f.standing {
		o.Said = append(o.Said, oneLine(q.Text))
	}
	return o
}

// DatedBrief returns the brief of one session as a text to be kept, which gives a
// date where a brief says how long ago.
func DatedBrief(p project.Project, f Facts, zone *time.Location) string {
	b := Brief{Project: p, Sessions: []Facts{f}}
	b.compose(DefaultBudget, f.Ended, terminal.New(nil, terminal.Options{Zone: zone}).Date)
	return b.Text
}

// claimsLine gives the verdicts on the handoff. Each names what it is about, so
// the claims themselves are not repeated.
func (b *Brief) claimsLine(size int) string {
	return list("Its claims, checked now", "; ", claim.Checkable(b.Claims), 3, func(c claim.Claim, size int) string {
		return c.Mark() + " " + textItem(c.Evidence, size)
	})(size)
}

// Checker returns what checks claims about the brief's project. Call it after
// [Brief.Verify].
func (b *Brief) Checker() *claim.Checker { return &b.checker }
