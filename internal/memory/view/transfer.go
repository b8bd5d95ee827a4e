package view

import (
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/transfer"
)

// Exported is the outcome of an export to a file.
type Exported struct {
	File     string          `json:"file"`
	Exported transfer.Counts `json:"exported"`
}

// WriteText says what went where.
func (e Exported) WriteText(p *terminal.Printer) {
	p.Printf("%s Exported %s to %s.\n", terminal.Good("✓"), carried(e.Exported), terminal.Accent(p.Path(e.File)))
}

// Imported is the outcome of an import.
type Imported struct{ transfer.Imported }

// WriteText says what was new.
func (i Imported) WriteText(p *terminal.Printer) {
	if i.DryRun {
		p.Printf("Would import %s", carried(i.Added))
	} else {
		p.Printf("%s Imported %s", terminal.Good("✓"), carried(i.Added))
	}
	if i.Skipped > 0 {
		p.Printf("; %s already here", terminal.Plural(i.Skipped, "entry"))
	}
	if i.SkippedSessions > 0 {
		p.Printf("; %s already here or kept out", terminal.Plural(i.SkippedSessions, "session"))
	}
	p.Println(".")
}

func carried(c transfer.Counts) string {
	saved := inventory(c.Handoffs, c.Checkpoints, c.Autosaves, c.Notes, c.NoteChanges)
	switch {
	case c.Sessions == 0:
		return saved
	case c == transfer.Counts{Sessions: c.Sessions}:
		return terminal.Plural(c.Sessions, "session")
	}
	return terminal.Plural(c.Sessions, "session") + ", " + saved
}
