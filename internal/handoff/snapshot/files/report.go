package files

import (
	"path/filepath"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A Report says which memory files were written.
type Report struct {
	Root    string    `json:"root"`
	Formats []Format  `json:"formats"`
	Written []Written `json:"written"`
	// Pointer is the line for instruction files, if none of them has it.
	Pointer string `json:"pointer,omitempty"`
}

// WriteText lists the files.
func (r Report) WriteText(p *terminal.Printer) {
	if len(r.Formats) == 0 {
		p.Println(terminal.Good("✓"), p.Text("Saves no longer write files. Those that are there stay."))
	}
	for _, w := range r.Written {
		p.Println(terminal.Good("✓"), p.Text("Wrote"), terminal.Accent(p.Path(filepath.Join(r.Root, w.File))))
		if w.Backup != "" {
			p.Hintf("  The file that was there is kept as %s.", p.Path(w.Backup))
		}
	}
	if r.Pointer != "" {
		p.Println()
		p.Hintf("For agents to find them, run this again with --pointer, or add this line to AGENTS.md, CLAUDE.md or the like:")
		p.Println(" ", r.Pointer)
	}
}

// A Copy is the one-page snapshot, previewed or written.
type Copy struct {
	Report
	Applied  bool   `json:"applied"`
	Markdown string `json:"markdown"`
}

// WriteText prints the preview, or lists the files.
func (r Copy) WriteText(p *terminal.Printer) {
	if r.Applied {
		r.Report.WriteText(p)
		return
	}
	p.Hintf("A preview. To write it to .shared-context/, with the diff and as JSON, pass %s.", p.Pick("--apply", "apply=true"))
	p.Print("\n", r.Markdown)
}
