package web

import (
	"time"

	"github.com/agent-history/agent-history/internal/text/dates"
)

// A period is the time from <= t < to. A zero time is an open end.
type period struct{ from, to time.Time }

func isMidnight(t time.Time) bool { return t.Add(-time.Nanosecond).Day() != t.Day() }

// since and until are the period as parameters: dates, or instants where it cuts a day.
func (p period) since() string { return parameter(p.from, p.from) }
func (p period) until() string { return parameter(p.to, p.to.Add(-time.Nanosecond)) }

func parameter(bound, inside time.Time) string {
	switch {
	case bound.IsZero():
		return ""
	case isMidnight(bound):
		return inside.Format(time.DateOnly)
	}
	return bound.Format(time.RFC3339)
}

// shifted returns the period that lies n of its own lengths later. Months and days are
// counted on the calendar.
func (p period) shifted(n int) period {
	const day = 24 * time.Hour
	length := p.to.Sub(p.from)
	if !isMidnight(p.from) || !isMidnight(p.to) {
		return period{p.from.Add(time.Duration(n) * length), p.to.Add(time.Duration(n) * length)}
	}
	months, days := 0, int(length.Round(day)/day)
	if p.from.Day() == 1 && p.to.Day() == 1 {
		months, days = 12*(p.to.Year()-p.from.Year())+int(p.to.Month()-p.from.Month()), 0
	}
	return period{p.from.AddDate(0, n*months, n*days), p.to.AddDate(0, n*months, n*days)}
}

func (v *view) withPeriod(p period) string { return v.With("since", p.since(), "until", p.until()) }

// named returns the period that some words mean today.
func (v *view) named(words string) period {
	span, _ := dates.Parse(words, v.Format.Now.In(v.Format.Zone))
	return period{span.Start, span.End}
}

// Step leads to the period before (-1) or after (1). It is empty if there is none.
func (v *view) Step(n int) string {
	p := v.period
	if p.to.IsZero() {
		p.to = v.Format.Now.In(v.Format.Zone)
		if isMidnight(p.from) {
			p.to = v.named("today").to
		}
	}
	if p.from.IsZero() || !p.from.Before(p.to) || n > 0 && !p.to.Before(v.Format.Now) {
		return ""
	}
	return v.withPeriod(p.shifted(n))
}

// Presets lead to the usual periods.
func (v *view) Presets() (links []option) {
	for _, preset := range [][2]string{
		{"Any time", ""},
		{"Today", "today"},
		{"This week", "this week"},
		{"This month", "this month"},
		{"7 days", "past 6 days"}, // and today
		{"30 days", "past 29 days"},
		{"90 days", "past 89 days"},
	} {
		p := v.named(preset[1])
		links = append(links, option{v.withPeriod(p), preset[0], p.from.Equal(v.period.from) && p.to.Equal(v.period.to)})
	}
	return links
}

// A dateField is a date picker or, for what no date can say, a text field with the parameter as it is.
type dateField struct{ Name, Label, Type, Value string }

// DateFields are those for the first and the last day.
func (v *view) DateFields() []dateField {
	field := func(name, label, resolved string) dateField {
		if given := v.Query.Get(name); given != "" && len(resolved) != len(time.DateOnly) {
			return dateField{name, label, "text", given}
		}
		return dateField{name, label, "date", resolved}
	}
	return []dateField{field("since", "Since", v.period.since()), field("until", "Until", v.period.until())}
}
