package graph

import (
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

// WriteText prints each session with its requests, edits and commits.
func (b Blamed) WriteText(p *terminal.Printer) {
	if len(b.Results) == 0 {
		p.Printf("No session changed %s.\n", b.Path)
		return
	}
	p.Printf("%s changed %s.\n\n", terminal.Plural(b.Sessions, "session"), terminal.Accent(b.Path))
	shown := writeItems(p, len(b.Results), func(p *terminal.Printer, i int) { b.Results[i].writeText(p) })
	changes := b.Results[0].Changes
	writeReadOn(p, &b.Results[0].Origin, changes[len(changes)-1].Edits[0], moreHint(p, shown < len(b.Results), len(b.Results) < b.Sessions))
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
