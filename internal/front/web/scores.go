package web

import (
	"context"
	"math"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops"
)

func loadScores(v *view) {
	type card = analytics.Scorecard
	score := func(name, title string, of func(*analytics.Scores) int) column[card] {
		return numberColumn(name, title, func(c *card) int {
			if c.Confidence == analytics.NoConfidence {
				return math.MaxInt // it shows no score
			}
			return of(&c.Scores)
		}).lowestFirst()
	}
	v.loadForm()
	v.Data = read(v, func(ctx context.Context, a *app.App) (t table[card], _ error) {
		ix, o, err := v.options(ctx, a)
		if err != nil {
			return t, err
		}
		cards, err := analytics.Score(ctx, ix, o)
		if err == nil && len(cards) == 0 {
			a.NoteEmpty(ctx, ix, o.Filter)
		}
		return tabulate(v, cards, "score",
			textColumn("title", "Session", func(c *card) string { return c.Title }),
			score("score", "Score", func(s *analytics.Scores) int { return s.Overall }),
			score("clarity", "Clarity", func(s *analytics.Scores) int { return s.Clarity }),
			score("context", "Context", func(s *analytics.Scores) int { return s.Context }),
			score("rework", "Rework", func(s *analytics.Scores) int { return s.Rework }),
			score("consistency", "Consistency", func(s *analytics.Scores) int { return s.Consistency }),
			score("completion", "Completion", func(s *analytics.Scores) int { return s.Completion }),
			numberColumn("findings", "In findings", func(c *card) float64 { return c.FindingsCost().USD }),
			numberColumn("cost", "Cost", func(c *card) float64 { return c.Totals.Cost.USD }),
			textColumn("agent", "Agent", func(c *card) string { return string(c.Source) }),
			numberColumn("started", "Started", func(c *card) int64 { return c.Started.UnixMilli() }),
		), err
	})
}

func loadScorecard(v *view) {
	v.Data = call(v, ops.Scorecard(), "session_id", v.Subject(), "source", v.Query.Get("source"))
}
