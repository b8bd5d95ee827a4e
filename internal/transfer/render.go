package transfer

import (
	"cmp"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory/view"
)

// Exported is the outcome of an export to a file.
type Exported struct {
	File     string `json:"file"`
	Exported Counts `json:"exported"`
}

// WriteText says what went where.
func (e Exported) WriteText(p *terminal.Printer) {
	p.Printf("%s Exported %s to %s.\n", terminal.Good("✓"), carried(p, e.Exported), terminal.Accent(p.Path(e.File)))
}

// WriteText says what was new.
func (i Imported) WriteText(p *terminal.Printer) {
	if i.DryRun {
		p.Printf("Would import %s", carried(p, i.Added))
	} else {
		p.Printf("%s Imported %s", terminal.Good("✓"), carried(p, i.Added))
	}
	if i.Settings {
		p.Printf("; config.toml too")
	}
	if i.MovedSessions > 0 {
		p.Printf("; %s moved to this project", p.Plural(i.MovedSessions, "session"))
	}
	if i.Skipped > 0 {
		p.Printf("; %s already here", p.Plural(i.Skipped, "entry"))
	}
	if i.SkippedSessions > 0 {
		p.Printf("; %s already here or kept out", p.Plural(i.SkippedSessions, "session"))
	}
	p.Println(".")
}

func carried(p *terminal.Printer, c Counts) string {
	var parts []string
	if c.Sessions > 0 {
		parts = append(parts, p.Plural(c.Sessions, "session"))
	}
	if c.Handoffs+c.Checkpoints+c.Autosaves+c.Notes+c.NoteChanges > 0 {
		parts = append(parts, view.Inventory(p.Lang, c.Handoffs, c.Checkpoints, c.Autosaves, c.Notes, c.NoteChanges))
	}
	if c.Paused > 0 {
		parts = append(parts, p.Lang.Sprintf("the pause of %s", p.Plural(c.Paused, "project")))
	}
	if c.Forgotten > 0 {
		parts = append(parts, p.Lang.Sprintf("the ids of %s", p.Plural(c.Forgotten, "forgotten session")))
	}
	return cmp.Or(strings.Join(parts, ", "), p.Text("nothing"))
}
