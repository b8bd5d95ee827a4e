// Package report presents the results of package analytics: as text for a
// terminal or an agent, as CSV and Markdown, and as one HTML page.
package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

func duration(seconds int64) string { return terminal.Duration(time.Duration(seconds) * time.Second) }

// money is the cost of some totals. Work without logged usage is not free.
func money(t analytics.Totals) string {
	if t.Requests == 0 {
		return "-"
	}
	return t.Cost.String()
}

// took says what went into a finding or a pattern: "12m, $3.10".
func took(seconds int64, cost analytics.Cost) string {
	var parts []string
	if seconds > 0 {
		parts = append(parts, duration(seconds))
	}
	if cost != (analytics.Cost{}) {
		parts = append(parts, cost.String())
	}
	return strings.Join(parts, ", ")
}

// cite writes where to look: "3f09c1d2 [m4] [m9]", with at most some messages.
func cite(e analytics.Evidence, most int) string {
	where := terminal.ShortID(e.SessionID)
	if e.Subagent != "" {
		where += " subagent " + e.Subagent
	}
	return where + " " + messages(e.Messages, most)
}

func messages(numbers []int, most int) string {
	var parts []string
	for _, n := range numbers[:min(len(numbers), most)] {
		parts = append(parts, fmt.Sprintf("[m%d]", n))
	}
	if len(numbers) > most && most > 1 {
		parts = append(parts, "…")
	}
	return strings.Join(parts, " ")
}

// change writes how a figure moved: "+12%".
func change[Q terminal.Quantity](now, before Q) string {
	switch ratio := float64(now) / float64(before); {
	case now == before:
		return "same"
	case before == 0:
		return "new"
	case ratio >= 10:
		return fmt.Sprintf("×%.0f", ratio)
	default:
		return fmt.Sprintf("%+.0f%%", math.Round(100*(ratio-1))+0) // adding 0 turns -0 into 0
	}
}

// span names a period by its days. An open end is that of the history, if given.
func span(p analytics.Period, days []analytics.Day, o terminal.Options) string {
	from, to := bounds(p, days, o)
	const layout = "2 Jan 2006"
	switch {
	case from.IsZero() && p.Until.IsZero():
		return "All time"
	case from.IsZero():
		return "Up to " + to.Format(layout)
	case !from.Before(to):
		return from.Format(layout)
	case from.Year() == to.Year():
		return from.Format("2 Jan") + " – " + to.Format(layout)
	}
	return from.Format(layout) + " – " + to.Format(layout)
}

// bounds returns the first and the last local day of a period, as dates in UTC.
// The first is zero if nothing says when the period begins.
func bounds(p analytics.Period, days []analytics.Day, o terminal.Options) (from, to time.Time) {
	date := func(t time.Time) time.Time {
		year, month, day := t.In(cmp.Or(o.Zone, time.UTC)).Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	to = date(o.Now)
	if !p.Until.IsZero() && p.Until.Before(o.Now) {
		to = date(p.Until.Add(-time.Nanosecond))
	}
	if len(days) > 0 {
		from = dateOf(&days[0])
		if last := dateOf(&days[len(days)-1]); last.After(to) || p == (analytics.Period{}) {
			to = last
		}
	}
	if !p.Since.IsZero() {
		from = date(p.Since)
	}
	return from, to
}

func dateOf(d *analytics.Day) time.Time {
	t, _ := time.Parse(time.DateOnly, d.Date) // analytics wrote it
	return t
}

// estimate is a total cost with what the reader must know of it.
func estimate(t analytics.Totals, p analytics.Pricing) string {
	switch {
	case t.Requests == 0:
		return "no usage logged"
	case t.Cost.Unpriced():
		return "cost unpriced"
	case p.Floor || t.Cost.Partial:
		return "at least " + terminal.Money(t.Cost.USD)
	}
	return "about " + terminal.Money(t.Cost.USD)
}

// caveats says what the money is, and what it leaves out.
func caveats(p analytics.Pricing) []string {
	all := []string{"Cost is an estimate at API list prices (" + p.Date + ")."}
	if p.Floor {
		all[0] += " It is a floor: the agent under-logs output tokens."
	}
	if len(p.Unpriced) > 0 {
		all = append(all, "Unpriced, and not in the cost: "+strings.Join(p.Unpriced, ", ")+". Add prices in config.toml.")
	}
	if p.Unmetered > 0 {
		all = append(all, "No usage was logged for "+terminal.Plural(p.Unmetered, "session")+".")
	}
	return all
}

func writeCaveats(p *terminal.Printer, pricing analytics.Pricing) {
	for _, caveat := range caveats(pricing) {
		p.Hintf("%s", caveat)
	}
}

// A tokenKind is one of the four kinds of token, with its share of a bill.
type tokenKind struct {
	name   string
	tokens int64
	usd    float64
}

func tokenKinds(t analytics.Totals, b analytics.Bill) []tokenKind {
	return []tokenKind{
		{"input", t.Tokens.Input, b.Input},
		{"output", t.Tokens.Output, b.Output},
		{"cache read", t.Tokens.CacheRead, b.CacheRead},
		{"cache write", t.Tokens.CacheWrite, b.CacheWrite},
	}
}

// delivered says what came of a piece of work: "4 commits, 1 PR".
func delivered(w analytics.Work) string {
	var parts []string
	if w.Commits > 0 {
		parts = append(parts, terminal.Plural(w.Commits, "commit"))
	}
	if w.PullRequests > 0 {
		parts = append(parts, terminal.Plural(w.PullRequests, "PR"))
	}
	return strings.Join(parts, ", ")
}

// place says where a piece of work is found: its branch, or else its session.
func place(w analytics.Work) string {
	return strings.TrimSpace(w.Project + " " + cmp.Or(w.Branch, terminal.ShortID(w.SessionIDs[0])))
}

// kept sums up compactions.
func kept(c analytics.Compactions) string {
	text := fmt.Sprintf("%s, %d automatic", terminal.Plural(c.Count, "compaction"), c.Auto)
	if c.Before > 0 {
		text += fmt.Sprintf("; they kept %s of the context (%s of %s tokens)", terminal.Percent(c.After, c.Before),
			terminal.Number(c.After), terminal.Number(c.Before))
	}
	return text
}
