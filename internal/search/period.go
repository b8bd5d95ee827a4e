package search

import (
	"time"

	"github.com/agent-history/agent-history/internal/text/dates"
)

// A period is a stretch of time that a query names in plain words.
type period struct {
	dates.Span
	text string
}

// aftermath is how long after a period a session may still be about it.
const aftermath = 10 * 24 * time.Hour

// fit is 1 for a session that was active in the period, a half for one shortly
// after it, and otherwise 0.
func (p *period) fit(started, ended time.Time) float64 {
	start, end := p.Start, p.End
	for p.Yearly && start.After(ended) && !ended.IsZero() {
		start, end = start.AddDate(-1, 0, 0), end.AddDate(-1, 0, 0)
	}
	switch {
	case ended.Before(start):
		return 0
	case started.Before(end):
		return 1
	case started.Before(end.Add(aftermath)):
		return 0.5
	default:
		return 0
	}
}
