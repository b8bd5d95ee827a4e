package analytics

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/model"
)

// Scores run from 0 to 100, where nothing was found.
type Scores struct {
	Overall     int `json:"overall"`
	Clarity     int `json:"prompt_clarity"`
	Context     int `json:"context_efficiency"`
	Rework      int `json:"rework"`
	Consistency int `json:"consistency"`
	Completion  int `json:"completion"`
}

// A Scorecard judges one whole session. Each point that it lost is owed to one
// of its findings.
type Scorecard struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Project   string       `json:"project"`
	Title     string       `json:"title"`
	Started   time.Time    `json:"started"`

	Scores   Scores    `json:"scores"`
	Totals   Totals    `json:"totals"`
	Pricing  Pricing   `json:"pricing"`
	Findings []Finding `json:"findings"` // in order of time
}

// Score returns the scorecards of the sessions that were active in the period.
// Those whose findings cost most come first.
func Score(ctx context.Context, ix *index.Index, o Options) ([]Scorecard, error) {
	cards, err := survey(ctx, ix, &o, o.period(), func(s *session) Scorecard {
		if s.Ended.Before(o.Filter.Since) {
			return Scorecard{}
		}
		return s.scorecard()
	})
	cards = slices.DeleteFunc(cards, func(c Scorecard) bool { return c.Totals.Sessions == 0 })
	slices.SortStableFunc(cards, func(a, b Scorecard) int {
		return cmp.Or(cmp.Compare(b.FindingsCost().USD, a.FindingsCost().USD), a.Scores.Overall-b.Scores.Overall)
	})
	return cards, err
}

// ScoreSession returns the scorecard of a transcript with at least its outline.
func ScoreSession(t *model.Transcript, prices map[string]Price) (Scorecard, error) {
	table, err := price.New(prices)
	if err != nil {
		return Scorecard{}, err
	}
	return newSession(t, &schedules{table: table}).scorecard(), nil
}

// FindingsCost returns the cost of the work that the findings concern, which is
// no more than the session's.
func (c *Scorecard) FindingsCost() Cost {
	var sum Cost
	for i := range c.Findings {
		sum = sum.Add(c.Findings[i].Cost)
	}
	sum.USD = min(sum.USD, c.Totals.Cost.USD)
	return sum
}

func (s *session) scorecard() Scorecard {
	l := s.ledger(Period{}, time.UTC)
	c := Scorecard{
		SessionID: s.ID, Source: s.Source, Project: s.Project, Title: s.Title, Started: s.Started,
		Totals: sum(settle([]*ledger{l})), Pricing: l.meter.pricing(),
	}
	// An error recurs only among sessions.
	c.Findings = slices.DeleteFunc(s.friction(Period{}), func(f Finding) bool { return f.Kind == RecurringError })
	c.Findings = slices.Concat(c.Findings, s.lapses(), s.looseEnds())
	slices.SortStableFunc(c.Findings, func(a, b Finding) int { return a.Time.Compare(b.Time) })
	c.Scores = scores(c.Findings, &c.Totals)
	return c
}

// scores turns findings into points. What can happen at every call or prompt is
// judged by its rate, so length alone costs nothing. What can happen once in a
// session has a fixed price. The weights are judgement, not measurement.
func scores(findings []Finding, totals *Totals) Scores {
	// In a very short session, one slip would be a high rate.
	const fewCalls, fewPrompts = 20, 5
	calls, prompts := float64(max(totals.ToolCalls, fewCalls)), float64(max(totals.Prompts, fewPrompts))

	var clarity, context, rework, consistency, completion float64 // the share that was lost
	for i := range findings {
		switch n := float64(findings[i].Count); findings[i].Kind {
		case UnclearPrompt:
			clarity += 0.5
		case LongPaste:
			clarity += n / prompts
		case RepeatedRead:
			context += 3 * (n - 1) / calls
		case LargeOutput:
			context += 5 * n / calls
		case RunawayCalls:
			context += 0.5 * n / calls
		case FailingCommand, FailedEdits, RecurringError:
			rework += 4 * n / calls
		case Corrections:
			clarity += 0.5 * n / prompts // what had to be corrected had not been said
			consistency += 1.5 * n / prompts
		case Declined:
			consistency += 3 * n / calls
		case Unanswered:
			completion += 0.4
		case FailingCheck:
			completion += 0.5
		case OpenTodos:
			completion += 0.3
		}
	}
	points := func(lost float64) int { return int(math.Floor(100*max(1-lost, 0) + 1e-9)) }
	s := Scores{Clarity: points(clarity), Context: points(context), Rework: points(rework), Consistency: points(consistency), Completion: points(completion)}
	s.Overall = (20*s.Clarity + 25*s.Context + 20*s.Rework + 15*s.Consistency + 20*s.Completion) / 100
	return s
}
