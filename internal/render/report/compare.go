package report

import (
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A Comparison sets two scorecards side by side.
type Comparison struct {
	Before analytics.Scorecard `json:"before"`
	After  analytics.Scorecard `json:"after"`
}

// WriteText prints how the scores and the figures moved, and which kinds of
// finding went, came or stayed.
func (c Comparison) WriteText(p *terminal.Printer) {
	p.Print("Before: ")
	writeSession(p, &c.Before)
	p.Print("After:  ")
	writeSession(p, &c.After)
	p.Println()

	t := p.Table(terminal.Left(""), terminal.Right("BEFORE"), terminal.Right("AFTER"), terminal.Right("CHANGE"))
	after := dimensions(c.After.Scores)
	for i, d := range dimensions(c.Before.Scores) {
		t.Row(d.name, d.points, after[i].points, gain(after[i].points-d.points))
	}
	was, is := c.Before.Totals, c.After.Totals
	t.Row("prompts", was.Prompts, is.Prompts, change(is.Prompts, was.Prompts))
	t.Row("tool calls", was.ToolCalls, is.ToolCalls, change(is.ToolCalls, was.ToolCalls))
	t.Row("failed calls", was.FailedCalls, is.FailedCalls, change(is.FailedCalls, was.FailedCalls))
	t.Row("active time", duration(was.ActiveSeconds), duration(is.ActiveSeconds), change(is.ActiveSeconds, was.ActiveSeconds))
	t.Row("estimated cost", money(was), money(is), costChange(is, was))
	t.End()

	writeKinds(p, "Gone", c.Before.Findings, c.After.Findings, false)
	writeKinds(p, "New", c.After.Findings, c.Before.Findings, false)
	writeKinds(p, "Still there", c.After.Findings, c.Before.Findings, true)
}

func gain(points int) terminal.Text {
	switch text := fmt.Sprintf("%+d", points); {
	case points > 0:
		return terminal.Good(text)
	case points < 0:
		return terminal.Bad(text)
	}
	return terminal.Dim("same")
}

// writeKinds prints one finding of each kind that others has too, or has not.
func writeKinds(p *terminal.Printer, title string, findings, others []analytics.Finding, shared bool) {
	kinds := slices.DeleteFunc(kindsOf(findings), func(k analytics.Kind) bool { return slices.Contains(kindsOf(others), k) != shared })
	if len(kinds) > 0 {
		p.Heading(title)
	}
	for _, kind := range kinds {
		f := findings[slices.IndexFunc(findings, func(f analytics.Finding) bool { return f.Kind == kind })]
		writeFinding(p, f)
		p.Println("  →", f.Remedy)
	}
}
