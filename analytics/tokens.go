package analytics

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// A TokenReport says what the tokens of a period were spent on.
type TokenReport struct {
	Period  Period  `json:"period"`
	Totals  Totals  `json:"totals"`
	Bill    Bill    `json:"cost_by_kind"`
	Pricing Pricing `json:"pricing"`
	// CacheHitRate is the share of all prompt tokens that were read from a cache.
	CacheHitRate float64 `json:"cache_hit_rate"`
	Models       []Group `json:"models"`

	Waste       []Waste     `json:"waste"` // the costliest first
	Compactions Compactions `json:"compactions"`
}

// Compactions says what compactions kept.
type Compactions struct {
	Count int `json:"count"`
	Auto  int `json:"automatic"`
	// Before and After sum up the contexts of those that have a request on each side.
	Before  int64        `json:"tokens_before"`
	After   int64        `json:"tokens_after"`
	Largest []Compaction `json:"largest"`
}

// A Compaction is one cut of a context. A size is 0 where no request shows it.
type Compaction struct {
	Evidence
	Trigger model.Via `json:"trigger,omitempty"`
	Before  int64     `json:"tokens_before"`
	After   int64     `json:"tokens_after"` // with the system prompt and the summary
}

// ReportTokens looks at the tokens of a period. Its rankings have top entries
// each, or all for 0.
func ReportTokens(ctx context.Context, ix *index.Index, o Options, top int) (TokenReport, error) {
	o.Filter.NoFiles = true
	all, err := newReview(&o).entries(ctx, ix, &o, survey{"tokens", index.Outline, func(_ context.Context, s *session, p Period, d *digest) {
		for _, t := range s.threads {
			d.losses = append(d.losses, slices.Concat(s.cacheLosses(t, p), s.outputLosses(t, p))...)
			d.compactions = append(d.compactions, s.compactions(t, p)...)
		}
	}})
	if err != nil {
		return TokenReport{}, err
	}

	r := TokenReport{Period: o.period()}
	var (
		ledgers     []*ledger
		losses      []Loss
		compactions []Compaction
		m           meter
	)
	for _, found := range all {
		ledgers, losses = append(ledgers, found.ledger), append(losses, found.losses...)
		compactions = append(compactions, found.compactions...)
		r.Bill = r.Bill.Add(found.bill)
		m.add(&found.meter)
	}
	cells := settle(ledgers)
	r.Totals, r.Models, r.Pricing = sum(cells), groups(cells, ByModel), m.pricing()
	if sent := r.Totals.Tokens.Context(); sent > 0 {
		r.CacheHitRate = float64(r.Totals.Tokens.CacheRead) / float64(sent)
	}
	r.Waste, r.Compactions = wastes(losses, r.Totals.Cost, top), sumCompactions(compactions, top)
	return r, nil
}

func (s *session) compactions(t *thread, p Period) []Compaction {
	var all []Compaction
	for i := range t.events {
		e := &t.events[i]
		if e.Kind != model.Compaction || !p.holds(s.when(e.Time)) {
			continue
		}
		c := Compaction{Evidence: s.evidence(t, e), Trigger: model.Via(strings.Clone(string(e.Via)))}
		next := t.after(e.N)
		if next > 0 {
			c.Before = t.requests[next-1].Tokens.Context()
		}
		if next < len(t.requests) {
			c.After = t.requests[next].Tokens.Context()
		}
		all = append(all, c)
	}
	return all
}

func sumCompactions(all []Compaction, top int) Compactions {
	sum := Compactions{Count: len(all)}
	for _, c := range all {
		if c.Trigger == model.Auto {
			sum.Auto++
		}
		if c.Before > 0 && c.After > 0 {
			sum.Before, sum.After = sum.Before+c.Before, sum.After+c.After
		}
	}
	slices.SortStableFunc(all, func(a, b Compaction) int { return cmp.Compare(b.Before, a.Before) })
	sum.Largest = first(all, top)
	return sum
}
