package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// nameSize is the length of a name within a row, in characters.
const nameSize = 110

// WriteText prints each node with the work around it, and its links.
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
	if r.Read < r.Matched {
		p.Println(terminal.Dim(fmt.Sprintf("Links are from the best %d of %d sessions that match.", r.Read, r.Matched)))
	}
	first := r.Nodes[0].Evidence[0]
	writeReadOn(p, &Origin{SessionID: first.SessionID, Source: first.Source}, first.Pointer, moreHint(p, shown < len(r.Nodes), false))
}

func (e *Entry) writeText(p *terminal.Printer) {
	p.Print(terminal.Dim(string(e.Kind)), " ", terminal.Bold(e.Name))
	if e.Project != "" {
		p.Print(" · ", e.Project)
	}
	count := terminal.Plural(e.Sessions, "session")
	if e.About {
		count = "about " + count
	}
	p.Print(" · ", count, " · ", cite(e.Evidence[0], 1), "\n")
	if e.Kind == Error {
		e.writeFixes(p)
		e.writeLeads(p)
	} else {
		e.writeLeads(p)
		e.writeFixes(p)
	}
	for _, l := range e.Links {
		if e.tellsAsFix(l) || l.Relation == CameUpFor && len(e.Tasks) > 0 {
			continue
		}
		name := plain.Line(l.To.Name, nameSize)
		if l.To.Kind == Topic {
			name = `"` + name + `"`
		} else if l.Relation == Involves && l.To.Kind != Path && !strings.HasPrefix(name, string(l.To.Kind)) {
			name = string(l.To.Kind) + " " + name
		}
		writeRow(p, string(l.Relation), name, cite(l.Evidence[0], l.Sessions))
	}
}

func (e *Entry) writeLeads(p *terminal.Printer) {
	for _, t := range e.Tasks {
		text := plain.Line(t.Title, nameSize)
		switch {
		case t.Commit != "" && t.Commit != t.Title:
			text += ` · commit "` + plain.Line(t.Commit, nameSize) + `"`
		case t.Request != "":
			text += ` · asked "` + plain.Line(t.Request, nameSize) + `"`
		}
		details := []string{text, p.Date(t.Time)}
		if t.Sessions > 1 {
			details = append(details, terminal.Plural(t.Sessions, "session"))
		}
		if t.Outcome != "" {
			details = append(details, t.Outcome)
		}
		writeRow(p, "task", strings.Join(details, " · "), cite(Evidence{t.SessionID, t.Source, t.Pointer}, 1))
	}
	for _, d := range e.Decisions {
		source := terminal.Dim("a note in memory")
		if d.By != "saved" {
			source = cite(d.Evidence, 1)
		}
		writeRow(p, "decision", d.By+": "+d.Text, source)
	}
	for _, u := range e.Uses {
		writeRow(p, "run as", u.Text, cite(u.Evidence, u.Sessions))
	}
}

func (e *Entry) writeFixes(p *terminal.Printer) {
	for _, f := range e.Fixes {
		text := f.Remedy
		if e.Kind != Error {
			text = plain.Line(f.Error, nameSize) + ": " + text
		}
		writeRow(p, "fix", text, cite(f.Evidence, f.Sessions))
	}
}

// tellsAsFix reports whether one of e's fixes says what a link does, or says it better.
func (e *Entry) tellsAsFix(l Link) bool {
	return slices.ContainsFunc(e.Fixes, func(f Remedy) bool {
		return l.To.Name == f.Error || l.Relation == FixedBy || l.Relation == Fixed
	})
}

func writeRow(p *terminal.Printer, label, text string, source terminal.Text) {
	p.Printf("  %s %s · %s\n", terminal.Dim(fmt.Sprintf("%-12s", label)), text, source)
}

func cite(at Evidence, sessions int) terminal.Text {
	text := terminal.Join(terminal.Accent(terminal.ShortID(at.SessionID)), " ", terminal.Dim(terminal.Cite(at.Pointer)))
	if sessions > 1 {
		return terminal.Join(text, terminal.Dim(fmt.Sprintf(" and %d more", sessions-1)))
	}
	return text
}
