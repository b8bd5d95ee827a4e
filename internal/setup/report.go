package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A Report says what a setup did, or would do.
type Report struct {
	Program   string `json:"program"`
	Removes   bool   `json:"removes"`
	DryRun    bool   `json:"dry_run"`
	Applied   bool   `json:"applied"`
	Printed   bool   `json:"-"` // only the snippets were asked for
	Cancelled bool   `json:"-"`

	Files    Plan      `json:"files"`
	Snippets []Snippet `json:"snippets"`
	Notes    []string  `json:"notes"`
	Next     []string  `json:"next"` // what the user has to do
}

// Failed reports whether a file was refused.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Files, func(f File) bool { return f.Action == Refuse })
}

// WriteText prints the changes, and then the advice.
func (r Report) WriteText(p *terminal.Printer) {
	r.WriteChanges(p)
	r.WriteAdvice(p)
}

// WriteChanges prints the files and the snippets.
func (r Report) WriteChanges(p *terminal.Printer) {
	for _, f := range r.Files {
		if f.Preview != "" && !slices.Contains(f.Parts, Commands) {
			p.Print(terminal.Diff(f.Preview), "\n")
		}
	}
	r.Files.write(p, r.Applied)
	backup := slices.IndexFunc(r.Files, func(f File) bool { return f.Backup != "" })
	switch {
	case r.Cancelled:
		p.Printf("Nothing was changed.\n")
	case r.DryRun && r.Files.Changes():
		p.Hintf("Nothing was changed. Run it without --dry-run to apply this.")
	case backup >= 0:
		p.Printf("The files as they were are in %s.\n", p.Path(filepath.Dir(r.Files[backup].Backup)))
	case r.Removes && !r.Files.Changes() && !r.Failed():
		p.Printf("Nothing to remove.\n")
	case len(r.Files) > 0 && !r.Files.Changes() && !r.Failed():
		p.Printf("Nothing to change: all is up to date.\n")
	}
	for _, s := range r.Snippets {
		switch {
		case s.Client == "":
			p.Heading("Most MCP clients take this:")
		case s.Path == "":
			p.Heading(p.Lang.Sprintf("%s: we know of no source for where it keeps its settings.", titleOf(s.Client)))
			p.Printf("Add this in its MCP dialogue:\n")
		default:
			p.Heading(titleOf(s.Client) + ": " + p.Path(s.Path))
		}
		p.Print(s.Text)
	}
}

// WriteAdvice prints the notes, and what is left to do.
func (r Report) WriteAdvice(p *terminal.Printer) {
	if len(r.Notes) > 0 {
		p.Println()
	}
	for _, note := range r.Notes {
		p.Println(note)
	}
	if len(r.Next) > 0 {
		p.Heading("Next")
	}
	for _, step := range r.Next {
		p.Printf("  %s.\n", step)
	}
}

// write prints a row for each file that changes, with a client's commands in
// one, and then the reasons for those that were left alone.
func (p Plan) write(out *terminal.Printer, done bool) {
	t := out.Table(terminal.Left(""), terminal.Left(""), terminal.Left(""), terminal.Left(""))
	changes := slices.DeleteFunc(slices.Clone(p), func(f File) bool { return !f.Changes() })
	for last := ""; len(changes) > 0; {
		f, count := changes[0], 1
		for count < len(changes) && f.goesWith(changes[count]) {
			count++
		}
		what, path := f.What(out.Lang), f.Path
		if count > 1 {
			what, path = out.Plural(count, "command"), path[:strings.LastIndex(path, commandPrefix)]+commandPrefix+"*"
		}
		who := f.who()
		if who == last {
			who = ""
		}
		verb := string(f.Action)
		if done {
			verb = map[Action]string{Create: "created", Update: "updated", Delete: "deleted"}[f.Action]
		}
		t.Row(terminal.Bold(who), what, out.Text(verb), terminal.Accent(out.Path(path)))
		changes, last = changes[count:], f.who()
	}
	t.End()
	for _, f := range p {
		switch f.Action {
		case Keep:
			out.Printf("%s %s: %s\n", terminal.Warn(out.Text("Left alone")), out.Path(f.Path), out.Text(f.Reason))
		case Refuse:
			out.Printf("%s %s: %s\n", terminal.Bad(out.Text("Refused")), out.Path(f.Path), f.Reason)
			out.Hintf("  Put that right and run it again, or see `agent-history setup --print-config --client %s`.", f.Clients[0])
		default:
		}
	}
}

func (f File) goesWith(next File) bool {
	return f.Parts[0] == Commands && next.Parts[0] == Commands && f.Action == next.Action && f.who() == next.who()
}

// What names the parts that f holds.
func (f File) What(l lang.Language) string {
	parts := make([]string, len(f.Parts))
	for i, part := range f.Parts {
		parts[i] = l.Text(string(part))
	}
	return strings.Join(parts, ", ")
}

func (f File) who() string {
	titles := make([]string, len(f.Clients))
	for i, name := range f.Clients {
		titles[i] = titleOf(name)
	}
	return strings.Join(titles, ", ")
}

func titleOf(name string) string {
	all := Clients()
	return all[slices.IndexFunc(all, func(c Client) bool { return c.Name == name })].Title
}
