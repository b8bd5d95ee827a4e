package analytics

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/model"
)

// Scores run from 0 to 100, where nothing was found. Overall is the product of the
// others, taken as shares: a session that fails in one way has not gone well.
type Scores struct {
	Overall     int `json:"overall"`
	Clarity     int `json:"prompt_clarity"`
	Context     int `json:"context_efficiency"`
	Rework      int `json:"rework"`
	Consistency int `json:"consistency"`
	Completion  int `json:"completion"`
}

// A Confidence says how much evidence is behind a score.
type Confidence string

// The levels of confidence.
const (
	NoConfidence   Confidence = "none" // too little happened, and the score means nothing
	LowConfidence  Confidence = "low"  // the user hardly reacted, or the agent did little
	HighConfidence Confidence = "high"
)

// A Scorecard judges one whole session. Each point that it lost is owed to one
// of its findings.
type Scorecard struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Project   string       `json:"project"`
	Title     string       `json:"title"`
	Started   time.Time    `json:"started"`

	Scores     Scores     `json:"scores"`
	Confidence Confidence `json:"confidence"`
	Totals     Totals     `json:"totals"`
	Pricing    Pricing    `json:"pricing"`
	Findings   []Finding  `json:"findings"` // in order of time
}

// Score returns the scorecards of the sessions that were active in the period. The
// lowest scores come first, and those without confidence last.
func Score(ctx context.Context, ix *index.Index, o Options) ([]Scorecard, error) {
	o.Filter.NoFiles = true
	wholeSessions := review{reach: o.period(), zone: o.zone()}
	entries, err := wholeSessions.entries(ctx, ix, &o, scoreSurvey())
	if err != nil {
		return nil, err
	}
	var cards []Scorecard
	for _, e := range entries {
		if len(e.cells) > 0 && !e.cells[0].session.Ended.Before(o.Filter.Since) {
			cards = append(cards, e.scorecard(e.cells[0].session))
		}
	}
	place := func(c *Scorecard) int {
		if c.Confidence == NoConfidence {
			return math.MaxInt
		}
		return c.Scores.Overall
	}
	slices.SortStableFunc(cards, func(a, b Scorecard) int {
		return cmp.Or(cmp.Compare(place(&a), place(&b)), cmp.Compare(b.FindingsCost().USD, a.FindingsCost().USD))
	})
	return cards, nil
}

// ScoreSession returns the scorecard of a transcript with at least its outline. With its
// prose too, the agent's words help to tell which failures were its own.
func ScoreSession(t *model.Transcript, prices map[string]Price) (Scorecard, error) {
	table, err := price.New(prices)
	if err != nil {
		return Scorecard{}, err
	}
	d := newSession(&t.Session, t, &schedules{table: table}).digest(context.Background(), scoreSurvey(), Period{}, time.UTC)
	return d.scorecard(&t.Session), nil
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

func scoreSurvey() survey {
	return survey{"scores", index.Outline | index.Prose, func(ctx context.Context, s *session, _ Period, d *digest) {
		avoidable := func() []Finding {
			return slices.DeleteFunc(s.errors(ctx), func(f Finding) bool {
				return f.advice.ground <= standing || f.advice.ground == workaround // which one session cannot show
			})
		}
		d.findings = chargedOnce(find(ctx,
			s.looseEnds, s.setbacks, s.unclearPrompt, s.longPastes,
			s.discards, avoidable, s.stuck, s.failedEdits, s.contextWaste,
		))
		slices.SortStableFunc(d.findings, func(a, b Finding) int { return a.Time.Compare(b.Time) })
	}}
}

// chargedOnce drops each finding of which an earlier one already cites a call: a check
// that was left failing is not also one that kept failing.
func chargedOnce(findings []Finding) []Finding {
	cited := map[model.Pointer]bool{}
	return slices.DeleteFunc(findings, func(f Finding) (again bool) {
		if f.Kind == Unfinished || f.Kind == Unanswered { // they cite the prompt for what came after it
			return false
		}
		for _, n := range f.Messages {
			p := model.Pointer{Subagent: f.Subagent, Message: n}
			again, cited[p] = again || cited[p], true
		}
		return again
	})
}

func (d *digest) scorecard(s *model.Session) Scorecard {
	c := Scorecard{
		SessionID: s.ID, Source: s.Source, Project: s.Project, Title: s.Title, Started: s.Started,
		Totals: sum(settle([]*ledger{d.ledger})), Pricing: d.meter.pricing(), Findings: d.findings,
	}
	for i := range c.Findings {
		if f := &c.Findings[i]; f.advice.ground != groundless {
			f.Remedy, f.Instruction = f.advice.remedy("the agent's instructions"), f.advice.line
		} else if f.Kind == Unfinished || f.Kind == Unanswered {
			f.Remedy = strings.Replace(f.Remedy, "ID", s.ID, 1)
		}
	}
	c.Scores, c.Confidence = scores(c.Findings, &c.Totals), confidence(&c)
	return c
}

// In a session with less than this, one slip would be a high rate.
const fewCalls, fewPrompts = 20, 5

func confidence(c *Scorecard) Confidence {
	const someCalls, somePrompts = 5, 3
	switch t := &c.Totals; {
	case len(c.Findings) == 0 && t.ToolCalls < someCalls && t.Prompts < somePrompts:
		return NoConfidence
	case t.ToolCalls < fewCalls || t.Prompts < 2:
		return LowConfidence
	}
	return HighConfidence
}

// scores turns findings into points, and notes in each what it cost.
func scores(findings []Finding, totals *Totals) Scores {
	var s Scores
	lost := map[*int]float64{} // the share of each score
	for i := range findings {
		score, share := s.charge(&findings[i], totals)
		findings[i].Points = 100 - percent(max(1-share, 0))
		lost[score] += share
	}
	overall := 1.0
	for _, score := range []*int{&s.Clarity, &s.Context, &s.Rework, &s.Consistency, &s.Completion} {
		left := max(1-lost[score], 0)
		*score, overall = percent(left), overall*left
	}
	s.Overall = percent(overall)
	return s
}

// charge returns the one score that a finding lowers, and by what share. What can happen
// at every call or prompt is judged by its rate, so length alone costs nothing. What can
// happen once in a session has a fixed price. The weights are judgement, not measurement.
func (s *Scores) charge(f *Finding, totals *Totals) (score *int, share float64) {
	perCall := float64(f.Count) / float64(max(totals.ToolCalls, fewCalls))
	perPrompt := float64(f.Count) / float64(max(totals.Prompts, fewPrompts))
	switch f.Kind {
	case UnclearPrompt:
		return &s.Clarity, 0.2
	case Restated:
		return &s.Clarity, 1.25 * perPrompt
	case LongPaste:
		return &s.Clarity, 0.25 * perPrompt
	case RepeatedRead:
		return &s.Context, perCall
	case LargeOutput:
		return &s.Context, 1.5 * perCall
	case RunawayCalls:
		return &s.Context, 0.2 * perCall
	case Revised, Discarded:
		return &s.Rework, perPrompt
	case FailingCommand:
		return &s.Rework, 2.5 * perCall
	case FailedEdits, RecurringError:
		return &s.Rework, 1.25 * perCall
	case Corrections:
		return &s.Consistency, 1.5 * perPrompt
	case Declined:
		return &s.Consistency, perPrompt
	case Unanswered, Unfinished, FailingCheck:
		return &s.Completion, 0.3
	case OpenTodos, Unchecked:
		return &s.Completion, 0.12
	}
	return nil, 0
}

// percent rounds down, so that 100 means that nothing was lost.
func percent(share float64) int { return int(math.Floor(100*share + 1e-9)) }
