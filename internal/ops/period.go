package ops

import (
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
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
	text = strings.TrimSpace(text)
	now := a.Env.Now().In(a.Env.Zone)
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, a.Env.Zone)
	switch strings.ToLower(text) {
	case "":
		return start, end, nil
	case "today":
		return today, today.AddDate(0, 0, 1), nil
	case "yesterday":
		return today.AddDate(0, 0, -1), today, nil
	}
	if t, ok := ago(now, strings.ToLower(text)); ok {
		return t, t, nil
	}
	for _, form := range []struct {
		layout       string
		months, days int
	}{
		{time.DateOnly, 0, 1},
		{"2006-01", 1, 0},
		{time.RFC3339, 0, 0},
		{time.DateTime, 0, 0},
		{"2006-01-02 15:04", 0, 0},
		{"2006-01-02T15:04:05", 0, 0},
		{"2006-01-02T15:04", 0, 0},
	} {
		if t, err := time.ParseInLocation(form.layout, text, a.Env.Zone); err == nil {
			return t, t.AddDate(0, form.months, form.days), nil
		}
	}
	return start, end, fail.New(fail.Usage, "%s: %q is not a date", label, plain.Line(text, quoteLimit)).
		Try("write it like 2026-03-14, 2026-03, 2026-03-14T09:30, yesterday, 12h, 7d or 2w")
}

// ago reads "7d", "7 days" and "7 days ago".
func ago(now time.Time, text string) (time.Time, bool) {
	unit := strings.TrimLeft(text, "0123456789")
	n, err := strconv.Atoi(strings.TrimSuffix(text, unit))
	if err != nil || n > maxDays {
		return time.Time{}, false
	}
	switch strings.TrimSpace(strings.TrimSuffix(unit, "ago")) {
	case "h", "hour", "hours":
		return now.Add(-time.Duration(n) * time.Hour), true
	case "d", "day", "days":
		return now.AddDate(0, 0, -n), true
	case "w", "week", "weeks":
		return now.AddDate(0, 0, -7*n), true
	case "mo", "month", "months":
		return now.AddDate(0, -n, 0), true
	}
	return time.Time{}, false
}
