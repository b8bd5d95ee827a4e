package report

import (
	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/term"
)

// Tokens is the token report.
type Tokens struct{ analytics.TokenReport }

// WriteText prints what the tokens were spent on, and each waste with its remedy.
func (r Tokens) WriteText(p *term.Printer) {
	if r.Totals.Sessions == 0 {
		p.Println("No sessions.")
		return
	}
	tokens := r.Totals.Tokens
	p.Printf("%s · %s · cache hit rate %s · %s\n", term.Bold(span(r.Period, nil, p.Options)), term.Plural(r.Totals.Requests, "request"),
		term.Bold(term.Percent(tokens.CacheRead, tokens.Context())), term.Bold(estimate(r.Totals, r.Pricing)))
	writeCaveats(p, r.Pricing)
	p.Println()
	r.writeKinds(p)
	writeGroups(p, analytics.ByModel, r.Models)

	for _, w := range r.Waste {
		p.Println()
		p.Printf("%s: %s, %s tokens, %s\n", term.Bold(w.Summary), term.Plural(w.Count, "time"), term.Number(w.Tokens), term.Bold(w.Cost.String()))
		p.Println("  →", w.Remedy)
		t := p.Table(term.Right(""), term.Right(""), term.Left(""), term.Left(""))
		t.Indent = 2
		for _, loss := range w.Largest {
			t.Row(loss.Cost, term.Number(loss.Tokens), term.Accent(cite(loss.Evidence, 2)), loss.Summary)
		}
		t.End()
	}
	if len(r.Waste) == 0 {
		p.Println("\nNo waste was found.")
	}
	r.writeCompactions(p)
}

func (r *Tokens) writeKinds(p *term.Printer) {
	const barWidth = 20
	t := p.Table(term.Left("KIND"), term.Right("TOKENS"), term.Right("COST"), term.Left(""))
	for _, kind := range tokenKinds(r.Totals, r.Bill) {
		cost := analytics.Cost{USD: kind.usd, Partial: r.Totals.Cost.Partial && kind.tokens > 0}
		share := term.Percent(kind.usd, r.Totals.Cost.USD)
		t.Row(kind.name, term.Count(kind.tokens), cost, p.Pick(term.Bar(kind.usd, r.Totals.Cost.USD, barWidth)+" "+share, share))
	}
	t.End()
}

func (r *Tokens) writeCompactions(p *term.Printer) {
	p.Println()
	if r.Compactions.Count == 0 {
		p.Println("No compactions.")
		return
	}
	p.Println(term.Bold(kept(r.Compactions)))
	size := func(tokens int64) string {
		if tokens == 0 {
			return "?"
		}
		return term.Number(tokens)
	}
	t := p.Table(term.Right(""), term.Left(""), term.Left(""))
	t.Indent = 2
	for _, c := range r.Compactions.Largest {
		t.Row(size(c.Before)+" → "+size(c.After), term.Accent(cite(c.Evidence, 1)), c.Trigger)
	}
	t.End()
}
