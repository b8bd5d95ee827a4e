package view

import (
	"cmp"
	"slices"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// Log is a History drawn as a graph, with one lane for each agent or branch.
// A line leads from each handoff to the lane of the one that it built on:
//
//	╭ codex
//	│ ╭ claude
//	●─┤  codex took over from claude
//	  ●  claude began
type Log struct {
	History
	By string `json:"by"` // "agent" or "branch"
}

// WriteText prints a legend, and a row for each handoff.
func (l Log) WriteText(p *terminal.Printer) {
	l.withheld(p)
	if len(l.Handoffs) == 0 {
		l.noHandoffs(p)
		return
	}
	g := l.graph(p)
	for i, name := range g.lanes {
		for j := range i {
			p.Print(g.tint(j, "│ "))
		}
		p.Println(g.tint(i, "╭ "+name))
	}
	t := p.Table(make([]terminal.Column, 6)...)
	for i, r := range l.Handoffs {
		summary := terminal.Join(plain.Line(r.Summary, lineLength))
		if m := mark(p, r); m != nil {
			summary = terminal.Join(m, " ", summary) // first, since a narrow terminal cuts the end
		}
		t.Row(g.row(i, r.Diverged), terminal.Accent(r.ShortID()), terminal.Dim(p.Ago(r.Saved)),
			agent(r.Agent), terminal.Dim(r.Branch), summary)
	}
	t.End()
	l.more(p)
}

type graph struct {
	lanes    []string // in order of first appearance
	lane     []int    // of each row
	parent   []int    // the lane of what each row built on
	lastUsed []int    // the last row of each lane
}

func (l Log) graph(p *terminal.Printer) graph {
	var g graph
	rowOf := map[string]int{}
	for i, r := range l.Handoffs {
		name := r.Agent
		if l.By == "branch" {
			name = cmp.Or(r.Branch, p.Text("(no branch)"))
		}
		if !slices.Contains(g.lanes, name) {
			g.lanes, g.lastUsed = append(g.lanes, name), append(g.lastUsed, 0)
		}
		lane := slices.Index(g.lanes, name)
		g.lane, g.lastUsed[lane], rowOf[r.ID] = append(g.lane, lane), i, i
	}
	for i, r := range l.Handoffs {
		base, shown := rowOf[r.BasedOn]
		switch {
		case r.BasedOn == "":
			base = min(i+1, len(g.lane)-1)
		case !shown || base < i:
			base = i
		}
		g.parent = append(g.parent, g.lane[base])
	}
	return g
}

func (g graph) tint(lane int, s string) terminal.Text {
	return terminal.Tint(model.Source(g.lanes[lane]), s)
}

func (g graph) row(i int, diverged bool) terminal.Text {
	own, parent := g.lane[i], g.parent[i]
	left, right := min(own, parent), max(own, parent)
	var row terminal.Text
	for lane := range g.lanes {
		open, crossed := i < g.lastUsed[lane], left < lane && lane < right
		cell := " "
		switch {
		case lane == own && diverged:
			cell = "◐"
		case lane == own:
			cell = "●"
		case lane == parent && parent < own:
			cell = "├"
		case lane == parent:
			cell = "┤"
		case crossed && open:
			cell = "┼"
		case crossed:
			cell = "─"
		case open:
			cell = "│"
		}
		row = terminal.Join(row, g.tint(lane, cell))
		if left <= lane && lane < right {
			row = terminal.Join(row, g.tint(own, "─"))
		} else if lane < len(g.lanes)-1 {
			row = terminal.Join(row, " ")
		}
	}
	return row
}
