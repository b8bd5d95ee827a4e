package report

import (
	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// Tokens is the token report.
type Tokens struct{ analytics.TokenReport }

// WriteText prints what the tokens were spent on, and each waste with its remedy.
func (r Tokens) WriteText(p *terminal.Printer) {
	if r.Totals.Sessions == 0 {
		p.Println("No sessions.")
		return
	}
	tokens := r.Totals.Tokens
	p.Printf("%s · %s · cache hit rate %s · %s\n", terminal.Bold(span(r.Period, nil, p.Options)),
		terminal.Plural(r.Totals.Requests, "request"),
		terminal.Bold(terminal.Percent(tokens.CacheRead, tokens.Context())), terminal.Bold(estimate(r.Totals, r.Pricing)))
	writeCaveats(p, r.Pricing)
	p.Println()
	r.writeKinds(p)
	writeGroups(p, analytics.ByModel, r.Models)

	for _, w := range r.Waste {
		p.Println()
		p.Printf("%s: %s, %s tokens, %s\n", terminal.Bold(w.Summary), terminal.Plural(w.Count, "time"),
			terminal.Number(w.Tokens), terminal.Bold(w.Cost.String()))
		if w.Minor == "" {
			p.Println("  →", w.Remedy)
		} else {
			p.Hintf("  Not worth acting on: %s.", w.Minor)
		}
		t := p.Table(terminal.Right(""), terminal.Right(""), terminal.Left(""), terminal.Left(""))
		t.Indent = 2
		for _, loss := range w.Largest {
			t.Row(loss.Cost, terminal.Number(loss.Tokens), terminal.Accent(cite(loss.Evidence, 2)), loss.Summary)
		}
		t.End()
	}
	if len(r.Waste) == 0 {
		p.Println("\nNo waste was found.")
	}
	r.writeCompactions(p)
}

func (r *Tokens) writeKinds(p *terminal.Printer) {
	const barWidth = 20
	t := p.Table(terminal.Left("KIND"), terminal.Right("TOKENS"), terminal.Right("COST"), terminal.Left(""))
	for _, kind := range tokenKinds(r.Totals, r.Bill) {
		cost := analytics.Cost{USD: kind.usd, Partial: r.Totals.Cost.Partial && kind.tokens > 0}
		share := terminal.Percent(kind.usd, r.Totals.Cost.USD)
		t.Row(kind.name, terminal.Count(kind.tokens), cost,
			p.Pick(terminal.Bar(kind.usd, r.Totals.Cost.USD, barWidth)+" "+share, share))
	}
	t.End()
}

func (r *Tokens) writeCompactions(p *terminal.Printer) {
	p.Println()
	if r.Compactions.Count == 0 {
		p.Println("No compactions.")
		return
	}
	p.Println(terminal.Bold(kept(r.Compactions)))
	size := func(tokens int64) string {
		if tokens == 0 {
			return "?"
		}
		return terminal.Number(tokens)
	}
	t := p.Table(terminal.Right(""), terminal.Left(""), terminal.Left(""))
	t.Indent = 2
	for _, c := range r.Compactions.Largest {
		t.Row(size(c.Before)+" → "+size(c.After), terminal.Accent(cite(c.Evidence, 1)), c.Trigger)
	}
	t.End()
}
