package snapshot

import (
	"cmp"
	"strings"

	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/memory"
)

// Committed is finished work that was saved as a note, with a commit message to propose.
type Committed struct {
	Note    memory.NoteState   `json:"note"`
	Closed  []memory.NoteState `json:"closed_tasks"`
	Claims  []claim.Claim      `json:"claims"`
	Files   []gitstate.Change  `json:"uncommitted"`
	Message string             `json:"commit_message"`
}

// WriteText prints what was saved, and the message.
func (r Committed) WriteText(p *terminal.Printer) {
	const listed = 20
	p.Printf("%s Saved the work as note %s.\n", terminal.Good("✓"), terminal.Accent(r.Note.ShortID()))
	for _, n := range r.Closed {
		p.Printf("%s Closed task %s.\n", terminal.Good("✓"), terminal.Accent(n.ShortID()))
	}
	for _, c := range claim.Checkable(r.Claims) {
		p.Println(c.Mark(), c.Evidence)
	}
	p.Heading("Proposed commit message")
	p.Indent("  ", r.Message)
	p.Println()
	files := Each(r.Files[:min(len(r.Files), listed)], func(c gitstate.Change) string { return c.Path })
	if len(r.Files) > listed {
		files = append(files, "…")
	}
	p.Hintf("Nothing was committed. Uncommitted: %s", cmp.Or(strings.Join(files, ", "), p.Text("none")))
}

// Bullets returns one text as it is, and several as a list.
func Bullets(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return "- " + strings.Join(items, "\n- ")
}
