package view

import (
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
)

// Diff compares two handoffs word by word.
type Diff struct {
	Old         memory.Meta  `json:"old"`
	New         memory.Meta  `json:"new"`
	Summary     []memory.Run `json:"summary"`
	NextActions []memory.Run `json:"next_actions"`
	Stack       []memory.Run `json:"stack"`
}

// DiffOf compares two handoffs. mask sees whole fields, since a secret that a
// difference has split is no longer recognised.
func DiffOf(before, after memory.Handoff, mask func(string) string) Diff {
	diff := func(a, b string) []memory.Run { return memory.WordDiff(mask(a), mask(b)) }
	return Diff{
		Old: before.Meta, New: after.Meta,
		Summary:     diff(before.Summary, after.Summary),
		NextActions: diff(before.NextActions, after.NextActions),
		Stack:       diff(before.Stack, after.Stack),
	}
}

// WriteText marks changes by colour, and without it as [-old-]{+new+}.
func (d Diff) WriteText(p *terminal.Printer) {
	p.Println(terminal.Bad("−"), Byline(p, d.Old))
	p.Println(terminal.Good("+"), Byline(p, d.New))
	for i, runs := range [][]memory.Run{d.Summary, d.NextActions, d.Stack} {
		if len(runs) == 0 {
			continue
		}
		p.Heading([]string{"Summary", "Next actions", "Stack"}[i])
		if len(runs) == 1 && runs[0].Edit == memory.Kept {
			p.Hintf("  unchanged")
			continue
		}
		var text terminal.Text
		for _, run := range runs {
			text = append(text, marked(run, p.Color)...)
		}
		p.Indent("  ", text)
	}
}

func marked(run memory.Run, color bool) terminal.Text {
	color = color && strings.TrimSpace(run.Text) != "" // a coloured space shows nothing
	switch {
	case run.Edit == memory.Kept:
		return terminal.Join(run.Text)
	case run.Edit == memory.Removed && color:
		return terminal.Bad(run.Text)
	case run.Edit == memory.Removed:
		return terminal.Bad("[-" + run.Text + "-]")
	case color:
		return terminal.Good(run.Text)
	}
	return terminal.Good("{+" + run.Text + "+}")
}
