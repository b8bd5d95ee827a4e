package analytics

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// A Part is what one session adds to the totals of a period.
type Part struct {
	Session model.Session `json:"session"`
	Totals  Totals        `json:"totals"`
}

// Parts splits the totals of a period by session, the most recently active first.
// If models are named, as in [Analysis.Models], only what they did counts.
func Parts(ctx context.Context, ix *index.Index, o Options, models ...string) ([]Part, error) {
	entries, err := newReview(&o).entries(ctx, ix, &o, frictionSurvey())
	if err != nil {
		return nil, err
	}
	ledgers := make([]*ledger, len(entries))
	for i, e := range entries {
		ledgers[i] = e.ledger
	}
	cells, modelOf := settle(ledgers), keyOf(nil, ByModel)
	if len(models) > 0 {
		cells = slices.DeleteFunc(cells, func(c *cell) bool { return !slices.Contains(models, modelOf(c)) })
	}
	var parts []Part
	for _, p := range sortInto(cells, func(c *cell) *model.Session { return c.session }) {
		parts = append(parts, Part{*p.key, p.Totals})
	}
	return parts, nil
}
