package view

import (
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
)

// A SavedCheckpoint is the outcome of saving a checkpoint.
type SavedCheckpoint struct {
	Checkpoint memory.Checkpoint `json:"checkpoint"`
	File       string            `json:"file"`
	Applied    bool              `json:"applied"`
	Backup     string            `json:"backup,omitempty"` // of a file there that we had not written
}

// WriteText says what was saved and written.
func (r SavedCheckpoint) WriteText(p *terminal.Printer) {
	p.Printf("Saved checkpoint %s for %s.\n", terminal.Accent(r.Checkpoint.ShortID()), r.Checkpoint.Project)
	if !r.Applied {
		p.Hintf("To write it to %s too, pass %s.", p.Path(r.File), p.Pick("--apply", "apply=true"))
		return
	}
	p.Printf("Wrote %s.\n", p.Path(r.File))
	if r.Backup != "" {
		p.Printf("The file that was there is kept as %s.\n", p.Path(r.Backup))
	}
}
