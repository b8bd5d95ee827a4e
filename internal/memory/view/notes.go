package view

import (
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
)

// Notes is a ranked list of notes.
type Notes struct {
	Place
	Notes []memory.NoteState `json:"notes"`
	Total int                `json:"total"` // before the limit

	// Sought says what an empty list lacks, such as "No open tasks".
	Sought string `json:"-"`
}

// WriteText prints each note under a line that describes it.
func (l Notes) WriteText(p *terminal.Printer) {
	if l.withheld(p) {
		return
	}
	if len(l.Notes) == 0 {
		p.Printf("%s in %s (%s) or among the global ones.\n", l.Sought, l.Project, p.Path(l.ProjectKey))
		return
	}
	for i, n := range l.Notes {
		whole := func(p *terminal.Printer) { Note(p, n) }
		brief := func(p *terminal.Printer) {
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
func Note(p *terminal.Printer, n memory.NoteState) {
	line := terminal.Join(terminal.Accent(n.ShortID()), " ", noteType(n.Type))
	add := func(part terminal.Text) { line = terminal.Join(line, terminal.Dim(" · "), part) }
	if n.Pinned {
		add(terminal.Good(p.Text("pinned")))
	}
	switch {
	case n.SupersededBy != "":
		add(terminal.Warn(p.Lang.Sprintf("superseded by %s", memory.ShortID(n.SupersededBy))))
	case n.Status == memory.Done:
		add(terminal.Good(string(n.Status)))
	case n.Status != memory.Active:
		add(terminal.Warn(string(n.Status)))
	}
	if target := n.Target(); target != "" {
		add(terminal.Dim(string(n.Scope) + " " + plain.Line(target, lineLength)))
	} else if n.Scope == memory.GlobalScope {
		add(terminal.Dim(string(n.Scope)))
	}
	if n.Confidence != memory.DefaultConfidence {
		add(terminal.Dim(p.Lang.Sprintf("confidence %g", n.Confidence)))
	}
	if n.Supersedes != "" {
		add(terminal.Dim(p.Lang.Sprintf("supersedes %s", memory.ShortID(n.Supersedes))))
	}
	add(agent(n.Agent))
	add(terminal.Dim(p.Ago(n.Saved)))
	if n.File != "" {
		add(terminal.Warn(p.Lang.Sprintf("from %s (untrusted)", p.Path(n.File))))
	}
	p.Println(line)
	p.Indent("  ", n.Text)
	if n.Reason != "" {
		p.Indent("  ", terminal.Dim("↳ "+n.Reason))
	}
}

func noteType(t memory.NoteType) terminal.Text {
	switch t {
	case memory.Blocker, memory.Failure:
		return terminal.Bad(string(t))
	default:
		return terminal.Bold(string(t))
	}
}

// SavedNote acknowledges a new note, or a change to one.
type SavedNote struct {
	Note memory.NoteState `json:"note"`
}

// WriteText prints the note as it now stands. An agent has just written the
// text, and gets only its start.
func (s SavedNote) WriteText(p *terminal.Printer) {
	if p.Agent {
		s.Note.Text = plain.Line(s.Note.Text, lineLength)
	}
	p.Printf("%s Saved ", terminal.Good("✓"))
	Note(p, s.Note)
}

// Hits prints the handoffs and notes that a search found, under a heading, or
// nothing if there are none.
func Hits(p *terminal.Printer, hits []memory.Hit) {
	if len(hits) == 0 {
		return
	}
	p.Heading("Saved handoffs and notes")
	for _, h := range hits {
		label := string(h.Kind)
		if h.Kind == memory.KindNote {
			label = string(h.Type)
		}
		line := terminal.Join(terminal.Bold(label), " ", Byline(p, h.Meta))
		if h.Project != "" {
			line = terminal.Join(line, terminal.Dim(" · "), h.Project)
		}
		if h.Status == memory.Done {
			line = terminal.Join(line, terminal.Dim(" · "), terminal.Good(string(h.Status)))
		}
		p.Println(line)
		p.Indent("  ", h.Snippet)
	}
}
