package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// An Analysis prints on one screen or, with CSV, as a table of its groups.
type Analysis struct {
	analytics.Analysis
	Top int  `json:"-"` // the length of its rankings; 0 for all
	CSV bool `json:"-"`
}

// WriteText prints the review.
func (a Analysis) WriteText(p *terminal.Printer) {
	switch {
	case a.CSV:
		writeCSV(p, a.GroupBy, a.Groups)
		return
	case a.Totals.Sessions == 0:
		p.Println("No sessions.")
		return
	}
	a.writeTotals(p)
	a.writeWork(p)
	a.writeGroups(p)
	p.Println()
	t := p.Table(terminal.Left(""), terminal.Left(""))
	writeUses(p, t, "Tools", a.Tools, func(u analytics.Use) string { return u.Name + " " + terminal.Count(u.Count) + failures(u) })
	writeUses(p, t, "Commands", a.Commands, func(u analytics.Use) string { return u.Name + " " + terminal.Count(u.Count) })
	writeUses(p, t, "Failed", a.Failing, func(u analytics.Use) string { return fmt.Sprintf("%s %d of %d", u.Name, u.Failed, u.Count) })
	writeUses(p, t, "Changed", a.Files, func(u analytics.Use) string { return tail(u.Name) + " " + terminal.Count(u.Count) })
	t.End()
	a.writeFriction(p)
}

func (a *Analysis) writeTotals(p *terminal.Printer) {
	now := a.Totals
	p.Printf("%s · %s · %s active · %s\n", terminal.Bold(span(a.Period, a.Days, p.Options)),
		terminal.Plural(now.Sessions, "session"), terminal.Bold(duration(now.ActiveSeconds)), terminal.Bold(estimate(now, a.Pricing)))
	writeCaveats(p, a.Pricing)
	p.Println()

	t := p.Table(terminal.Left(""), terminal.Left(""))
	switch before := a.Previous; {
	case before == nil:
	case before.Sessions == 0:
		t.Row(terminal.Dim("Before"), "no sessions in the previous period")
	default:
		t.Row(terminal.Dim("Change"), fmt.Sprintf("from the previous period: sessions %s (was %d) · time %s (%s) · cost %s (%s)",
			change(now.Sessions, before.Sessions), before.Sessions, change(now.ActiveSeconds, before.ActiveSeconds),
			duration(before.ActiveSeconds), costChange(now, *before), money(*before)))
	}
	if now.SessionSeconds > now.ActiveSeconds {
		t.Row(terminal.Dim("Time"),
			"idle gaps out and parallel sessions once; "+duration(now.SessionSeconds)+" with each counted in full")
	}
	var tokens, shares []string
	for _, kind := range tokenKinds(now, a.Bill) {
		tokens = append(tokens, kind.name+" "+terminal.Number(kind.tokens))
		shares = append(shares, kind.name+" "+terminal.Percent(kind.usd, now.Cost.USD))
	}
	t.Row(terminal.Dim("Tokens"), strings.Join(tokens, " · "))
	if now.Cost.USD > 0 {
		t.Row(terminal.Dim("Cost"), strings.Join(shares, " · "))
	}
	const widest = 32
	if buckets, unit := timeline(&a.Analysis, p.Options, widest); len(buckets) > 1 && !p.Agent {
		var seconds, dollars []float64
		for _, b := range buckets {
			seconds = append(seconds, b.sum(func(d *analytics.Day) float64 { return float64(d.ActiveSeconds) }))
			dollars = append(dollars, b.sum(func(d *analytics.Day) float64 { return d.Cost.USD }))
		}
		t.Row(terminal.Dim("By "+unit), "time "+terminal.Sparkline(seconds)+"  cost "+terminal.Sparkline(dollars))
	}
	t.End()
}

// costChange compares two costs, if both are known.
func costChange(now, before analytics.Totals) string {
	if now.Cost.Unpriced() || before.Cost.Unpriced() || now.Requests == 0 || before.Requests == 0 {
		return "unknown"
	}
	return change(now.Cost.USD, before.Cost.USD)
}

func (a *Analysis) writeWork(p *terminal.Printer) {
	const titleLength, placeLength = 42, 36
	p.Println()
	t := p.Table(terminal.Left(fmt.Sprintf("WORK (%d of %d)", len(a.Work), a.WorkCount)), terminal.Left("WHERE"),
		terminal.Right("ACTIVE"), terminal.Right("COST"), terminal.Left("DELIVERED"))
	for _, w := range a.Work {
		t.Row(plain.Line(w.Title, titleLength), terminal.Accent(plain.Line(place(w), placeLength)),
			duration(w.ActiveSeconds), money(w.Totals), delivered(w))
	}
	t.End()
}

// writeGroups prints the groups and, below them, the agents side by side.
func (a *Analysis) writeGroups(p *terminal.Printer) {
	shown := a.Groups
	if dated := a.GroupBy == analytics.ByDay || a.GroupBy == analytics.ByWeek; !dated && a.Top > 0 {
		shown = shown[:min(len(shown), 2*a.Top)]
	}
	writeGroups(p, a.GroupBy, shown)
	if rest := len(a.Groups) - len(shown); rest > 0 {
		p.Hintf("%d more: pass %s.", rest, p.Arg("top", 0))
	}
	if a.GroupBy != analytics.BySource && len(a.Sources) > 1 {
		writeGroups(p, analytics.BySource, a.Sources)
	}
}

func writeGroups(p *terminal.Printer, by analytics.Grouping, groups []analytics.Group) {
	const keyLength = 40
	p.Println()
	t := p.Table(terminal.Left(strings.ToUpper(string(by))), terminal.Right("SESSIONS"), terminal.Right("ACTIVE"),
		terminal.Right("CALLS"), terminal.Right("FAILED"),
		terminal.Right("TOKENS IN"), terminal.Right("CACHED"), terminal.Right("OUT"), terminal.Right("COST"))
	for _, g := range groups {
		key := terminal.Join(plain.Line(g.Key, keyLength))
		if by == analytics.BySource {
			key = terminal.Source(model.Source(g.Key))
		}
		t.Row(key, g.Sessions, duration(g.ActiveSeconds), terminal.Count(g.ToolCalls), terminal.Percent(g.FailedCalls, g.ToolCalls),
			terminal.Number(g.Tokens.Context()), terminal.Percent(g.Tokens.CacheRead, g.Tokens.Context()),
			terminal.Number(g.Tokens.Output), money(g.Totals))
	}
	t.End()
}

// writeUses lists a ranking in as few rows as it needs.
func writeUses(p *terminal.Printer, t *terminal.Table, title string, uses []analytics.Use, item func(analytics.Use) string) {
	const usualWidth, titleWidth, separator = 110, 10, " · "
	room := min(cmp.Or(p.Width, usualWidth), usualWidth) - titleWidth
	var line string
	for _, u := range uses {
		switch next := item(u); {
		case line == "":
			line = next
		case terminal.Width(line+separator+next) <= room:
			line += separator + next
		default:
			t.Row(terminal.Dim(title), line)
			title, line = "", next
		}
	}
	if line != "" {
		t.Row(terminal.Dim(title), line)
	}
}

func failures(u analytics.Use) string {
	if u.Failed == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d failed)", u.Failed)
}

// tail shortens a long path to its last folder and its name.
func tail(path string) string {
	const long = 24
	if parts := strings.Split(path, "/"); len(path) > long && len(parts) > 2 {
		return "…/" + strings.Join(parts[len(parts)-2:], "/")
	}
	return path
}

// writeFriction prints what is most worth changing, or that nothing is.
func (a *Analysis) writeFriction(p *terminal.Printer) {
	const most = 3
	patterns := worthwhile(a.Friction)
	if len(patterns) == 0 {
		p.Println("\n" + nothingToDo)
		return
	}
	p.Heading("Worth changing")
	for _, f := range patterns[:min(len(patterns), most)] {
		p.Println(f.Summary, terminal.Dim("("+reach(f)+")"), terminal.Accent(cite(f.Findings[0].Evidence, 1)))
		p.Println("  →", f.Remedy)
	}
	p.Hintf("For more: %s.",
		p.Pick("agent-history friction, and agent-history token-report", "find_friction_patterns and token_report"))
}
