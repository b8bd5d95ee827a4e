package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

// WriteText prints each session with its requests, edits and commits.
func (b Blamed) WriteText(p *terminal.Printer) {
	if b.Note != "" {
		p.Println(terminal.Dim(b.Note))
	}
	b.writeHeading(p)
	if len(b.Results) == 0 {
		return
	}
	p.Println()
	shown := writeItems(p, len(b.Results), func(p *terminal.Printer, i int) {
		if b.Lines != nil || b.Commit != nil {
			b.Results[i].writeLines(p, b.Commit == nil)
		} else {
			b.Results[i].writeText(p)
		}
	})
	changes := b.Results[0].Changes
	writeReadOn(p, &b.Results[0].Origin, changes[len(changes)-1].Edits[0], moreHint(p, shown < len(b.Results), len(b.Results) < b.Sessions))
}

func (b *Blamed) writeHeading(p *terminal.Printer) {
	who := terminal.Plural(b.Sessions, "session")
	if b.Sessions == 0 {
		who = "No session"
	}
	share := ""
	if b.Sessions > 0 && b.Credited < b.Asked {
		share = fmt.Sprintf("%d of the %d lines of ", b.Credited, b.Asked)
	}
	switch {
	case b.Commit != nil:
		p.Printf("%s wrote %s%s %s\n", who, share, terminal.Accent(b.Commit.ID), b.Commit.Subject)
	case b.Lines != nil:
		p.Printf("%s wrote %s%s.\n", who, share, terminal.Accent(b.Path+":"+b.Lines.String()))
	default:
		p.Printf("%s changed %s.\n", who, terminal.Accent(b.Path))
	}
}

// writeLines prints a session's edits with the lines that they wrote. What an edit
// shares with the one before it is not repeated.
func (a *Author) writeLines(p *terminal.Printer, commits bool) {
	const shown = 8
	a.writeHeader(p)
	var told []Quote
	tell := func(label string, q *Quote) {
		if q != nil && !slices.Contains(told, *q) {
			told = append(told, *q)
			writeLine(p, terminal.Cite(q.Pointer), label, terminal.Dim, q.Text)
		}
	}
	changes := a.Changes[:min(len(a.Changes), shown)]
	for i, c := range changes {
		tell("user", c.Request)
		tell("agent", c.Reason)
		verb := "wrote"
		if c.Moved {
			verb = "moved"
		}
		writeLine(p, terminal.Cite(c.Edits[0]), verb, terminal.Dim, c.place()+c.Fate.remark())
		if commits && c.Commit != nil && (i == len(changes)-1 || !c.Commit.same(changes[i+1].Commit)) {
			writeLine(p, "", "commit", terminal.Good, c.Commit.ID+" "+c.Commit.Subject)
		}
	}
	if more := len(a.Changes) - len(changes); more > 0 {
		p.Println(terminal.Dim("  and " + terminal.Plural(more, "more edit")))
	}
}

// place returns "a.go:3-5, 9".
func (c *Change) place() string {
	if len(c.Lines) == 0 {
		return c.Paths[0] + " (removed lines)"
	}
	spans := make([]string, len(c.Lines))
	for i, span := range c.Lines {
		spans[i] = span.String()
	}
	return c.Paths[0] + ":" + listPaths(spans)
}

func (f *Fate) remark() string {
	var text string
	switch {
	case f == nil:
		return ""
	case f.Gone == 0:
		return " · unchanged since"
	case f.State == "reverted":
		text = " · reverted since"
	default:
		text = fmt.Sprintf(" · %d of the edit's %s changed since", f.Gone, terminal.Plural(f.Written, "line"))
	}
	if f.By != nil {
		text += ", by " + terminal.ShortID(f.By.SessionID) + " " + terminal.Cite(f.By.Pointer)
	}
	return text
}

func (a *Author) writeText(p *terminal.Printer) {
	const shown = 4 // the latest
	a.writeHeader(p)
	changes := a.Changes[max(len(a.Changes)-shown, 0):]
	if earlier := len(a.Changes) - len(changes); earlier > 0 {
		p.Println(terminal.Dim(fmt.Sprintf("  %s, from %s", terminal.Plural(earlier, "earlier change"), terminal.Cite(a.Changes[0].Edits[0]))))
	}
	for i, c := range changes {
		if c.Request != nil && (i == 0 || c.Request != changes[i-1].Request) {
			writeLine(p, terminal.Cite(c.Request.Pointer), "user", terminal.Dim, c.Request.Text)
		}
		edited := listPaths(c.Paths)
		if len(c.Edits) > 1 {
			edited += fmt.Sprintf(" (%d edits)", len(c.Edits))
		}
		writeLine(p, terminal.Cite(c.Edits[0]), "edited", terminal.Dim, edited)
		if c.Commit != nil && (i == len(changes)-1 || !c.Commit.same(changes[i+1].Commit)) {
			c.Commit.writeText(p)
		}
	}
}

func (c *Commit) same(other *Commit) bool {
	return other != nil && c.ID == other.ID && c.Subject == other.Subject
}

func (c *Commit) writeText(p *terminal.Printer) {
	text := strings.TrimSpace(c.ID + " " + c.Subject)
	if c.Run == nil {
		writeLine(p, "", "commit", terminal.Good, text+" (the file's next in git)")
		return
	}
	writeLine(p, terminal.Cite(*c.Run), "commit", terminal.Good, text)
}
