package web

import (
	"cmp"
	"context"
	"html/template"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/report"
)

func loadReport(v *view) {
	v.loadForm()
	review := read(v, func(ctx context.Context, a *app.App) (report.Page, error) {
		ix, o, err := v.options(ctx, a)
		if err != nil {
			return report.Page{}, err
		}
		return a.Report(ctx, ix, o)
	})
	if review == nil {
		return
	}
	body, heading, err := review.Body(v.Format.Options, v.reportLinks())
	v.fail(err)
	v.Data = struct {
		Body    template.HTML
		Heading string
	}{body, heading}
}

// reportLinks also lets the tables of totals be sorted, all by the same column.
func (v *view) reportLinks() report.Links {
	type totals = analytics.Totals
	share := func(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }
	headings, order := sorting(v, "-cost", []column[totals]{
		numberColumn("cost", "Cost", func(t *totals) float64 { return t.Cost.USD }),
		numberColumn("active", "Active", func(t *totals) int64 { return t.ActiveSeconds }),
		numberColumn("sessions", "Sessions", func(t *totals) int { return t.Sessions }),
		numberColumn("calls", "Calls", func(t *totals) int { return t.ToolCalls }),
		numberColumn("failed", "Failed", func(t *totals) float64 { return share(int64(t.FailedCalls), int64(t.ToolCalls)) }),
		numberColumn("in", "Tokens in", func(t *totals) int64 { return t.Tokens.Context() }),
		numberColumn("cached", "Cached", func(t *totals) float64 { return share(t.Tokens.CacheRead, t.Tokens.Context()) }),
		numberColumn("out", "Out", func(t *totals) int64 { return t.Tokens.Output }),
	})
	return report.Links{
		Sessions: v.markLink, Evidence: evidenceLink, Order: order,
		Work: func(w analytics.Work) string { return taskLink(w.SessionIDs[0], "", "chain", "1") },
		Heading: func(table, title string) (template.HTML, error) {
			h := headings[slices.IndexFunc(headings, func(h heading) bool { return h.Title == title })]
			h.Table = table
			return draw("heading", h)
		},
	}
}

func evidenceLink(e analytics.Evidence) string {
	if len(e.Messages) == 0 {
		return sessionLink(e.SessionID, e.Source)
	}
	return messageLink(e.SessionID, e.Source, e.Subagent, e.Messages[0])
}

// markLink leads to the sessions behind a mark of a chart.
func (v *view) markLink(s report.Selection) string {
	p := period{s.Since, s.Until}
	query := values([]string{
		"of", string(s.Measure), "since", p.since(), "until", p.until(),
		"project", v.Query.Get("project"), "source", cmp.Or(string(s.Source), v.Query.Get("source")),
	})
	query["model"] = s.Models
	return withQuery("/report/sessions", query)
}

// A markPage lists the sessions behind a mark, each with its part of it.
type markPage struct {
	table[analytics.Part]
	Heading, Sum string
}

func loadMark(v *view) {
	v.loadForm()
	measure := report.Measure(v.Query.Get("of"))
	if measure != report.Cost && measure != report.TokenCount {
		measure = report.ActiveTime
	}
	of := func(m report.Measure) func(*analytics.Part) float64 {
		return func(p *analytics.Part) float64 { return m.Of(p.Totals) }
	}
	when := strings.Join(slices.Compact([]string{v.boundText(v.period.since()), v.boundText(v.period.until())}), " to ")
	v.Data = read(v, func(ctx context.Context, a *app.App) (page markPage, _ error) {
		ix, o, err := v.options(ctx, a)
		if err != nil {
			return page, err
		}
		scope, err := a.Scope(ctx, ix, o.Filter)
		if err != nil {
			return page, err
		}
		page.Heading = strings.Join(slices.Concat([]string{when}, scope, v.Query["model"]), " · ")
		parts, err := analytics.Parts(ctx, ix, o, v.Query["model"]...)
		parts = slices.DeleteFunc(parts, func(p analytics.Part) bool { return measure.Of(p.Totals) == 0 })
		var sum float64
		for i := range parts {
			sum += measure.Of(parts[i].Totals)
		}
		page.Sum = sumText(measure, sum)
		page.table = tabulate(v, parts, "-"+string(measure),
			textColumn("title", "Session", func(p *analytics.Part) string { return p.Session.Title }),
			numberColumn(string(report.ActiveTime), "Active time", of(report.ActiveTime)),
			numberColumn(string(report.TokenCount), "Tokens", of(report.TokenCount)),
			numberColumn(string(report.Cost), "Cost", of(report.Cost)),
			textColumn("agent", "Agent", func(p *analytics.Part) string { return string(p.Session.Source) }),
			textColumn("project", "Project", func(p *analytics.Part) string { return p.Session.Project }),
		)
		return page, err
	})
}

// Tokens counts those of all kinds, as the charts do.
func (markPage) Tokens(t analytics.Totals) float64 { return report.TokenCount.Of(t) }

// boundText shows one end of a period, which is given as a parameter.
func (v *view) boundText(parameter string) string {
	if start, end, _ := v.site.app.Date("", parameter); parameter != "" && start.Equal(end) {
		return v.Format.Time(start)
	}
	return cmp.Or(parameter, "any time")
}

func sumText(m report.Measure, sum float64) string {
	switch m {
	case report.Cost:
		return terminal.Money(sum)
	case report.TokenCount:
		return terminal.Number(sum) + " tokens"
	default:
		return duration(int64(sum)) + " active"
	}
}
