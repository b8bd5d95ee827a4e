package app

import (
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/text/dates"
)

// maxDays keeps a date that is counted back within the years that have history.
const maxDays = 50 * 365

// Period turns date arguments into the span from <= t < to. A zero time is an
// open end. daysBack counts back from the end; nil and 0 mean all time, and
// since overrides it. until includes the whole day or month that it names.
func (a *App) Period(daysBack *int, since, until string) (from, to time.Time, err error) {
	if from, _, err = a.Date(a.Pick("--since", "since"), since); err != nil {
		return from, to, err
	}
	if _, to, err = a.Date(a.Pick("--until", "until"), until); err != nil {
		return from, to, err
	}
	if from.IsZero() && daysBack != nil && *daysBack > 0 && *daysBack < maxDays {
		end := to
		if end.IsZero() {
			end = a.Env.Now().In(a.Env.Zone)
		}
		from = end.AddDate(0, 0, -*daysBack)
	}
	if !to.IsZero() && !from.Before(to) {
		return from, to, fail.New(fail.Usage, "the period ends before it starts")
	}
	return from, to, nil
}

// Date reads the argument named label, in the user's zone, as the span that it
// covers: a day, a month, or an instant. Empty text gives zero times.
func (a *App) Date(label, text string) (start, end time.Time, err error) {
	if strings.TrimSpace(text) == "" {
		return start, end, nil
	}
	if span, ok := dates.Parse(text, a.Env.Now().In(a.Env.Zone)); ok {
		return span.Start, span.End, nil
	}
	return start, end, fail.New(fail.Usage, "%s: %.60q is not a date", label, text).
		Try("write it like 2026-03-14, 2026-03, 2026-03-14T09:30, yesterday, 12h, 7d or 2w")
}
