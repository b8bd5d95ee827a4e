// Package analytics says where the time, tokens and money of an indexed history
// went, and what keeps going wrong.
//
//	Analyze       totals, groups, pieces of work, tools, commands and files
//	ReportTokens  the prompt cache, compactions and waste
//	FindFriction  findings that recur across sessions
//	Score         a scorecard for each session
//
// All of them count alike. An event or a request belongs to the period and the
// local day in which it happened, whenever its session began. A subagent's work
// counts for its session, and what a fork copied counts for its parent alone.
// Money is an estimate at list prices, see [Cost]. Each keeps a digest of a
// session in the index, and loads it again only if it has changed or the period cuts it.
//
// # Friction
//
// Package work says what failed, how that ended and what put it right. From that, each
// failed call gets a diagnosis: a subject that other sessions can share, and advice.
//
//	failed                  then worked            subject       advice
//	python gen.py           python3 gen.py         its error     run python3
//	npm run lint            npm run lint:fix       formatting    run that first
//	lint: ... (errcheck)    an edit                errcheck      keep to the rule
//	vet: old.go:9: ...      nothing in old.go      file, error   fix it once
//	FAIL TestCart           an edit                none: a bug of that session's
//
// Findings with one subject in one project are a [Pattern], which takes the advice that
// most of them agree on. It is minor if it has no advice, would save little, has stopped,
// or is in the instruction file already.
//
// # Scores
//
// The best evidence of how a session went is what its user did about the work: objected,
// said it again, stopped the agent, or had it rework files. Next is how it ended. Each
// event is in one finding at most, and each finding lowers one of the five scores.
package analytics

import (
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/model"
)

// A Price replaces or adds the list price of a model.
type Price = price.Override

// Options say which history to look at, and how to count it.
type Options struct {
	// Filter picks the sessions. Its Since and Until also cut them.
	Filter index.Filter
	Zone   *time.Location   // in which days begin; nil for UTC
	Now    time.Time        // ends a period that has no Until
	Prices map[string]Price // by model id
	// Instructions finds the file that an agent reads in the project at root, for remedies
	// to name. Without it, or if it reports false, they name the agent's usual file.
	Instructions func(root string, source model.Source) (InstructionFile, bool)
}

// A Period is the time from Since up to, but not including, Until. A zero time
// is an open end.
type Period struct {
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

func (p Period) holds(t time.Time) bool {
	return (p.Since.IsZero() || !t.Before(p.Since)) && (p.Until.IsZero() || t.Before(p.Until))
}

func (o *Options) period() Period { return Period{o.Filter.Since, o.Filter.Until} }

func (o *Options) zone() *time.Location {
	if o.Zone == nil {
		return time.UTC
	}
	return o.Zone
}

// before returns the period of the same length that ends where o's begins, if
// o's has a beginning and has begun.
func (o *Options) before() (Period, bool) {
	since, until := o.Filter.Since.In(o.zone()), o.Filter.Until.In(o.zone())
	if until.IsZero() || !o.Now.IsZero() && o.Now.Before(until) {
		until = o.Now.In(o.zone())
	}
	if since.IsZero() || !since.Before(until) {
		return Period{}, false
	}
	// Whole days are counted on the calendar, since clocks change.
	length := until.Sub(since)
	if days := int(length.Round(day) / day); since.AddDate(0, 0, days).Equal(until) {
		return Period{since.AddDate(0, 0, -days), since}, true
	}
	return Period{since.Add(-length), since}, true
}

const day = 24 * time.Hour

// reaching returns the filter for the sessions that may have been active in a period.
func (o *Options) reaching(p Period) index.Filter {
	f := o.Filter
	if f.Since = p.Since; !f.Since.IsZero() {
		f.Since = f.Since.Add(-time.Hour) // a request may be logged after its session's last event
	}
	return f
}
