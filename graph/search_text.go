package graph

import (
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// WriteText prints each node with its links, and then the sessions.
func (r Result) WriteText(p *terminal.Printer) {
	if len(r.Nodes) == 0 {
		p.Println("No command, path, API, error or topic matches.")
		return
	}
	shown := writeItems(p, len(r.Nodes), func(p *terminal.Printer, i int) {
		e := r.Nodes[i]
		if slices.ContainsFunc(r.Nodes, func(o Entry) bool { return o.Project == e.Project && o.ProjectKey != e.ProjectKey }) {
			e.Project = p.Path(e.ProjectKey) // two repositories of one name
		}
		e.writeText(p)
	})
	p.Fit(func(p *terminal.Printer) {
		p.Heading("Sessions")
		for i := range r.Results {
			p.Print("  ")
			r.Results[i].writeHeader(p)
		}
	})
	if r.Read < r.Matched {
		p.Println(terminal.Dim(fmt.Sprintf("Counts are among the best %d of %d sessions that match.", r.Read, r.Matched)))
	}
	first := r.Nodes[0].Evidence[0]
	writeReadOn(p, &Origin{SessionID: first.SessionID, Source: first.Source}, first.Pointer, moreHint(p, shown < len(r.Nodes), false))
}

func (e *Entry) writeText(p *terminal.Printer) {
	const nameSize = 110
	p.Print(terminal.Dim(string(e.Kind)), " ", terminal.Bold(e.Name))
	if e.Project != "" {
		p.Print(" · ", e.Project)
	}
	p.Print(" · ", cite(e.Evidence, e.Sessions), "\n")
	for _, l := range e.Links {
		name := plain.Line(l.To.Name, nameSize)
		if l.To.Kind == Topic {
			name = `"` + name + `"`
		} else if l.Relation == Involves && l.To.Kind != Path {
			name = string(l.To.Kind) + " " + name
		}
		p.Printf("  %s %s · %s\n", terminal.Dim(fmt.Sprintf("%-12s", l.Relation)), name, cite(l.Evidence, l.Sessions))
	}
}

func cite(evidence []Evidence, sessions int) terminal.Text {
	text := terminal.Join(terminal.Accent(terminal.ShortID(evidence[0].SessionID)), " ", terminal.Dim(terminal.Cite(evidence[0].Pointer)))
	if sessions > 1 {
		return terminal.Join(text, terminal.Dim(fmt.Sprintf(" and %d more", sessions-1)))
	}
	return text
}
