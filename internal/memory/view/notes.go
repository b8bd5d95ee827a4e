package view

import (
	"fmt"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/term"
	"github.com/agent-history/agent-history/internal/memory"
)

// Notes is a ranked list of notes.
type Notes struct {
	Place
	Notes []memory.NoteState `json:"notes"`
	Total int                `json:"total"` // before the limit

	// Sought says what was looked for, such as "open tasks", for an empty list.
	Sought string `json:"-"`
}

// WriteText prints each note under a line that describes it.
func (l Notes) WriteText(p *term.Printer) {
	if l.withheld(p) {
		return
	}
	if len(l.Notes) == 0 {
		p.Printf("No %s in %s (%s) or among the global ones.\n", l.Sought, l.Project, p.Path(l.ProjectKey))
		return
	}
	for i, n := range l.Notes {
		whole := func(p *term.Printer) { Note(p, n) }
		brief := func(p *term.Printer) {
			n.Text = plain.Line(n.Text, 3*lineLength)
			Note(p, n)
			p.Hintf("  (shortened; a larger max_tokens gives all of it)")
		}
		if !p.Fit(whole) && !p.Fit(brief) {
			p.Hintf("%d more; a larger max_tokens gives them.", l.Total-i)
			return
		}
	}
	if rest := l.Total - len(l.Notes); rest > 0 {
		p.Hintf("%d more; %s shows all.", rest, p.Arg("limit", 0))
	}
}

// Note prints a note: what is known about it on one line, and its text below.
func Note(p *term.Printer, n memory.NoteState) {
	line := term.Join(term.Accent(n.ShortID()), " ", noteType(n.Type))
	add := func(part term.Text) { line = term.Join(line, term.Dim(" · "), part) }
	if n.Pinned {
		add(term.Good("pinned"))
	}
	switch {
	case n.SupersededBy != "":
		add(term.Warn("superseded by " + memory.ShortID(n.SupersededBy)))
	case n.Status == memory.Done:
		add(term.Good(string(n.Status)))
	case n.Status != memory.Active:
		add(term.Warn(string(n.Status)))
	}
	if target := n.Target(); target != "" {
		add(term.Dim(string(n.Scope) + " " + plain.Line(target, lineLength)))
	} else if n.Scope == memory.GlobalScope {
		add(term.Dim(string(n.Scope)))
	}
	if n.Confidence != memory.DefaultConfidence {
		add(term.Dim(fmt.Sprintf("confidence %g", n.Confidence)))
	}
	if n.Supersedes != "" {
		add(term.Dim("supersedes " + memory.ShortID(n.Supersedes)))
	}
	add(agent(n.Agent))
	add(term.Dim(p.Ago(n.Saved)))
	if n.File != "" {
		add(term.Warn("from " + p.Path(n.File) + " (untrusted)"))
	}
	p.Println(line)
	p.Indent("  ", n.Text)
	if n.Reason != "" {
		p.Indent("  ", term.Dim("↳ "+n.Reason))
	}
}

func noteType(t memory.NoteType) term.Text {
	switch t {
	case memory.Blocker, memory.Failure:
		return term.Bad(string(t))
	default:
		return term.Bold(string(t))
	}
}

// SavedNote acknowledges a new note, or a change to one.
type SavedNote struct {
	Note memory.NoteState `json:"note"`
}

// WriteText prints the note as it now stands. An agent has just written the
// text, and gets only its start.
func (s SavedNote) WriteText(p *term.Printer) {
	if p.Agent {
		s.Note.Text = plain.Line(s.Note.Text, lineLength)
	}
	p.Print(term.Good("✓"), " Saved ")
	Note(p, s.Note)
}

// Hits prints the handoffs and notes that a search found, under a heading, or
// nothing if there are none.
func Hits(p *term.Printer, hits []memory.Hit) {
	if len(hits) == 0 {
		return
	}
	p.Heading("Saved handoffs and notes")
	for _, h := range hits {
		label := string(h.Kind)
		if h.Kind == memory.KindNote {
			label = string(h.Type)
		}
		line := term.Join(term.Bold(label), " ", Byline(p, h.Meta))
		if h.Project != "" {
			line = term.Join(line, term.Dim(" · "), h.Project)
		}
		if h.Status == memory.Done {
			line = term.Join(line, term.Dim(" · "), term.Good(string(h.Status)))
		}
		p.Println(line)
		p.Indent("  ", h.Snippet)
	}
}
