package analytics

import (
	"context"
	"fmt"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/price"
)

// A Bill splits a cost in US dollars by kind of token.
type Bill = price.Bill

// An Analysis is the review of a period.
type Analysis struct {
	Period  Period  `json:"period"`
	Totals  Totals  `json:"totals"`
	Bill    Bill    `json:"cost_by_kind"`
	Pricing Pricing `json:"pricing"`
	// Previous is the period of the same length just before. It is nil for a
	// period without a beginning.
	Previous *Totals `json:"previous,omitempty"`

	GroupBy Grouping `json:"group_by"`
	Groups  []Group  `json:"groups"`
	Sources []Group  `json:"sources"`
	Models  []Group  `json:"models"`
	Days    []Day    `json:"days"`

	// These lists hold the top of a ranking.
	Work      []Work    `json:"work"`
	WorkCount int       `json:"work_count"` // of all pieces, listed or not
	Tools     []Use     `json:"tools"`
	Commands  []Use     `json:"commands"`
	Failing   []Use     `json:"failing_commands"`
	Files     []Use     `json:"files"`
	Friction  []Pattern `json:"friction"`
	// FrictionSessions is the number of sessions in which Friction was looked for,
	// which is all of them.
	FrictionSessions int `json:"friction_sessions"`
}

// Analyze reviews a period. Its rankings have top entries each, or all for 0.
func Analyze(ctx context.Context, ix *index.Index, o Options, by Grouping, top int) (Analysis, error) {
	if keyOf(nil, by) == nil {
		return Analysis{}, fmt.Errorf("cannot group by %q", by)
	}
	o.Filter.NoFiles = true
	r := newComparison(&o)
	sessions, err := ix.Versions(ctx, o.reaching(r.reach))
	if err != nil {
		return Analysis{}, err
	}
	// The tasks come first, so that the memory that linking them takes is free for the entries.
	tasks, err := tasksOf(ctx, ix, sessions)
	if err != nil {
		return Analysis{}, err
	}
	all, err := r.entriesOf(ctx, ix, &o, frictionSurvey(), sessions)
	if err != nil {
		return Analysis{}, err
	}
	return r.analysis(&o, all, tasks, by, top), nil
}

func (r *review) analysis(o *Options, all []entry, tasks tasks, by Grouping, top int) Analysis {
	var now, earlier []*ledger
	for _, e := range all {
		if now = append(now, e.ledger); e.before != nil {
			earlier = append(earlier, e.before)
		}
	}
	cells := settle(now)
	a := Analysis{
		Period: r.period, Totals: sum(cells), GroupBy: by,
		Groups: groups(cells, by), Sources: groups(cells, BySource), Models: groups(cells, ByModel), Days: days(cells),
		Friction: patterns(all, o, recurring, top),
	}
	a.FrictionSessions = a.Totals.Sessions
	if r.compared {
		a.Previous = new(sum(settle(earlier)))
	}
	a.rank(now, top)
	a.Work, a.WorkCount = works(cells, tasks, top)
	return a
}

// settle shares out the active time among ledgers, and returns their cells.
func settle(ledgers []*ledger) []*cell {
	var cells []*cell
	var spans []*span
	for _, l := range ledgers {
		cells = append(cells, l.cells...)
		for i := range l.spans {
			spans = append(spans, &l.spans[i])
		}
	}
	share(spans)
	return cells
}

// rank fills in what is not a sum of cells.
func (a *Analysis) rank(ledgers []*ledger, top int) {
	var m meter
	tools, commands, files := ranking{}, ranking{}, ranking{}
	for _, l := range ledgers {
		if len(l.cells) == 0 {
			continue
		}
		a.Bill = a.Bill.Add(l.bill)
		m.add(&l.meter)
		tools.add(l.uses.tools, "", "")
		commands.add(l.uses.commands, "", "")
		files.add(l.uses.files, l.cells[0].session.ProjectKey, l.cells[0].session.Project)
	}
	a.Pricing = m.pricing()
	a.Tools, a.Files = tools.top(top, byCount), files.top(top, byCount)
	a.Commands, a.Failing = commands.top(top, byCount), commands.top(top, byFailed)
}
