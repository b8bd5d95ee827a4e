// Package dates reads dates as people write them, in an argument or within a
// sentence. Words are English. Weeks begin on Monday.
package dates

import (
	"strconv"
	"strings"
	"time"
)

// MaxDays keeps a date that is counted back within the years that have history.
const MaxDays = 50 * 365

// A Span is the time from Start up to, but not including, End. They are equal for an instant.
type Span struct {
	Start, End time.Time
	Yearly     bool // no year was given, so the latest was taken
}

// Parse reads a text that is all date: a day, a month or an instant in digits,
// an age such as "7d", or words such as "last week". The zone is that of now.
// A day whose year is not first, as in 03/04/2026, is ambiguous and no date.
func Parse(text string, now time.Time) (Span, bool) {
	text = strings.TrimSpace(text)
	if t, ok := age(now, strings.ToLower(text)); ok {
		return Span{Start: t, End: t}, true
	}
	if span, ok := inDigits(text, now.Location()); ok {
		return span, true
	}
	span, date, rest := Cut("in "+text, now) // "March" is a date only after such a word
	return span, date != "" && (rest == "" || rest == "in")
}

func inDigits(text string, zone *time.Location) (Span, bool) {
	if len(text) > len("2006") && strings.ContainsAny(text[4:5], "/.") {
		text = strings.Replace(text, text[4:5], "-", 2)
	}
	for _, form := range []struct {
		layout       string
		months, days int
	}{
		{"2006-1-2", 0, 1},
		{"2006-1", 1, 0},
		{time.RFC3339, 0, 0},
		{"2006-1-2 15:04:05", 0, 0},
		{"2006-1-2 15:04", 0, 0},
		{"2006-1-2T15:04:05", 0, 0},
		{"2006-1-2T15:04", 0, 0},
	} {
		if t, err := time.ParseInLocation(form.layout, strings.ToUpper(text), zone); err == nil {
			return Span{Start: t, End: t.AddDate(0, form.months, form.days)}, true
		}
	}
	return Span{}, false
}

// age reads "7d", "7 days" and "7 days ago".
func age(now time.Time, text string) (time.Time, bool) {
	unit := strings.TrimLeft(text, "0123456789")
	n, err := strconv.Atoi(strings.TrimSuffix(text, unit))
	if err != nil || n > MaxDays {
		return time.Time{}, false
	}
	switch unit = strings.TrimSpace(strings.TrimSuffix(unit, "ago")); unit {
	case "h", "hour", "hours":
		return now.Add(-time.Duration(n) * time.Hour), true
	case "d", "day", "days", "w", "week", "weeks", "mo", "month", "months":
		return shift(now, unit, -n), true
	}
	return time.Time{}, false
}
