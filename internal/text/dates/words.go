package dates

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Cut finds the first date in words in a text. It returns the date as it was
// typed, which is empty if there is none, and the rest of the text.
func Cut(text string, now time.Time) (_ Span, date, rest string) {
	typed := strings.Fields(text)
	words := make([]string, len(typed), len(typed)+3)
	for i, w := range typed {
		words[i] = strings.ToLower(strings.Trim(w, ",.?!;:()"))
	}
	words = append(words, "", "", "") // so that a reader may look ahead
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	for i := range typed {
		introduced := i > 0 && slices.Contains([]string{"in", "on", "during", "from", "of", "last"}, words[i-1])
		p, n := relativePeriod(words[i:], today, introduced)
		if n == 0 {
			p, n = calendarPeriod(words[i:], today, introduced)
		}
		if n > 0 {
			if introduced {
				i, n = i-1, n+1
			}
			date = strings.Trim(strings.Join(typed[i:i+n], " "), ",.?!;:()")
			return p, date, strings.Join(slices.Delete(typed, i, i+n), " ")
		}
	}
	return Span{}, "", text
}

// relativePeriod reads "yesterday", "last week", "past 3 days", "two weeks ago"
// or "on Monday" from the start of w, and returns how many words that took.
func relativePeriod(w []string, today time.Time, introduced bool) (Span, int) {
	tomorrow := today.AddDate(0, 0, 1)
	back := w[0] == "last" || w[0] == "past"
	switch {
	case w[0] == "today":
		return Span{Start: today, End: tomorrow}, 1
	case w[0] == "yesterday":
		return Span{Start: today.AddDate(0, 0, -1), End: today}, 1
	case w[0] == "this" && isUnit(w[1]):
		return unitAgo(today, w[1], 0), 2
	case w[0] == "last" && isUnit(w[1]):
		return unitAgo(today, w[1], 1), 2
	case back && isUnit(w[1]):
		return Span{Start: shift(today, w[1], -1), End: tomorrow}, 2
	case back && count(w[1]) > 0 && isUnit(w[2]):
		return Span{Start: shift(today, w[2], -count(w[1])), End: tomorrow}, 3
	case count(w[0]) > 0 && isUnit(w[1]) && w[2] == "ago":
		return unitAgo(today, w[1], count(w[0])), 3
	}
	for ago := 1; introduced && ago <= 7; ago++ {
		if day := today.AddDate(0, 0, -ago); strings.EqualFold(day.Weekday().String(), w[0]) {
			return Span{Start: day, End: day.AddDate(0, 0, 1)}, 1
		}
	}
	return Span{}, 0
}

// calendarPeriod reads "2026-03-14", "14 March 2026", "March 14", "March 2026",
// "in March" or "in 2025". Alone, a month or a year needs a word before it:
// "may" and "2048" are also just that.
func calendarPeriod(w []string, today time.Time, introduced bool) (Span, int) {
	if day, err := time.ParseInLocation(time.DateOnly, w[0], today.Location()); err == nil {
		return Span{Start: day, End: day.AddDate(0, 0, 1)}, 1
	}
	var day, n int
	var m time.Month
	switch {
	case dayOfMonth(w[0]) > 0 && month(w[1]) > 0:
		day, m, n = dayOfMonth(w[0]), month(w[1]), 2
	case month(w[0]) > 0 && dayOfMonth(w[1]) > 0:
		day, m, n = dayOfMonth(w[1]), month(w[0]), 2
	case month(w[0]) > 0 && (introduced || year(w[1]) > 0):
		m, n = month(w[0]), 1
	case year(w[0]) > 0 && introduced:
		start := time.Date(year(w[0]), time.January, 1, 0, 0, 0, 0, today.Location())
		return Span{Start: start, End: start.AddDate(1, 0, 0)}, 1
	default:
		return Span{}, 0
	}
	p := Span{Yearly: year(w[n]) == 0}
	if p.Yearly {
		p.Start = time.Date(today.Year(), m, max(day, 1), 0, 0, 0, 0, today.Location())
		if p.Start.After(today) {
			p.Start = p.Start.AddDate(-1, 0, 0)
		}
	} else {
		p.Start, n = time.Date(year(w[n]), m, max(day, 1), 0, 0, 0, 0, today.Location()), n+1
	}
	p.End = p.Start.AddDate(0, 1, 0)
	if day > 0 {
		p.End = p.Start.AddDate(0, 0, 1)
	}
	return p, n
}

func isUnit(w string) bool {
	return slices.Contains([]string{"day", "week", "month", "year"}, strings.TrimSuffix(w, "s"))
}

func shift(t time.Time, unit string, n int) time.Time {
	switch unit[0] {
	case 'd':
		return t.AddDate(0, 0, n)
	case 'w':
		return t.AddDate(0, 0, 7*n)
	case 'm':
		return t.AddDate(0, n, 0)
	default:
		return t.AddDate(n, 0, 0)
	}
}

// unitAgo returns the calendar day, week, month or year n before today's.
// Weeks begin on Monday.
func unitAgo(today time.Time, unit string, n int) Span {
	into := 0
	switch unit[0] {
	case 'w':
		into = (int(today.Weekday()) + 6) % 7
	case 'm':
		into = today.Day() - 1
	case 'y':
		into = today.YearDay() - 1
	}
	start := shift(today.AddDate(0, 0, -into), unit, -n)
	return Span{Start: start, End: shift(start, unit, 1)}
}

func count(w string) int {
	if w == "a" {
		return 1
	}
	spelled := []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
	return max(slices.Index(spelled, w)+1, between(w, 1, 999))
}

func month(w string) time.Month {
	for m := time.January; m <= time.December; m++ {
		if name := strings.ToLower(m.String()); w == name || w == name[:3] {
			return m
		}
	}
	return 0
}

func dayOfMonth(w string) int {
	for _, ordinal := range [...]string{"st", "nd", "rd", "th"} {
		w = strings.TrimSuffix(w, ordinal)
	}
	return between(w, 1, 31)
}

func year(w string) int { return between(w, 2000, 2099) }

// between returns the number that w spells if it is in the range, else 0.
func between(w string, least, most int) int {
	if n, err := strconv.Atoi(w); err == nil && least <= n && n <= most {
		return n
	}
	return 0
}
