package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/model"
)

// list prints items while they fit, and then says how many are left.
func list[T any](p *terminal.Printer, items []T, write func(*terminal.Printer, T)) {
	for i, item := range items {
		if !p.Fit(func(p *terminal.Printer) { write(p, item) }) {
			p.Hintf("%d more; raise max_tokens to see them.", len(items)-i)
			return
		}
	}
}

func names(agents []model.Source) terminal.Text {
	var parts []any
	for _, agent := range agents {
		parts = append(parts, ", ", terminal.Source(agent))
	}
	return terminal.Join(parts[min(len(parts), 1):]...)
}

// WriteText prints each agent's files, and then the drift.
func (m Memory) WriteText(p *terminal.Printer) {
	p.Heading("What agents are told in " + p.Path(m.Root))
	t := p.Table(terminal.Left("AGENT"), terminal.Left("FILE"), terminal.Right("RULES"), terminal.Left("NOTE"))
	for _, a := range m.Agents {
		for _, f := range a.Files {
			t.Row(terminal.Source(a.Name), m.path(p, f.Path), len(f.Rules), m.remark(p, &f))
		}
		for _, h := range a.Hidden {
			t.Row(terminal.Source(a.Name), m.path(p, h.Path), "-", terminal.Warn("not read: hidden by "+m.path(p, h.By)))
		}
		if len(a.Files) == 0 {
			t.Row(terminal.Source(a.Name), terminal.Dim("none"), "-", "")
		}
	}
	t.End()
	m.writeDrift(p)
	equipped := m.equipped(instructions.Project)
	for _, a := range m.Agents {
		if a.Installed && len(equipped) > 0 && !slices.Contains(equipped, a.Name) {
			p.Hintf("%s reads none of the project's files. To give it their rules: %s", a.Name,
				p.Pick("agent-history sync-memory --target "+string(a.Name), fmt.Sprintf("sync_memory(targets=[%q])", a.Name)))
		}
	}
	m.writeRules(p)
}

func (m *Memory) path(p *terminal.Printer, path string) string {
	if rel, inside := project.Rel(m.Root, path); inside && m.Root != "" {
		return rel
	}
	return p.Path(path)
}

func (m *Memory) remark(p *terminal.Printer, f *File) terminal.Text {
	var all []string
	if f.ImportedBy != "" {
		all = append(all, "imported by "+m.path(p, f.ImportedBy))
	}
	if name := filepath.Base(f.Target); name != filepath.Base(f.Path) {
		all = append(all, "a link to "+name)
	}
	if f.Private {
		all = append(all, "private")
	}
	if f.Conditional {
		all = append(all, "only for some files or tasks")
	}
	if f.Problem != "" {
		return terminal.Warn(strings.Join(append(all, f.Problem), ", "))
	}
	return terminal.Dim(strings.Join(all, ", "))
}

func (m *Memory) writeDrift(p *terminal.Printer) {
	if len(m.Drift) == 0 {
		p.Println("\nNo drift between the agents that have files.")
		return
	}
	p.Heading("Drift")
	var last string
	list(p, m.Drift, func(p *terminal.Printer, d Drift) {
		if group := d.Path + names(d.Lacks).String(); group != last {
			p.Printf("In %s, missing for %s:\n", m.path(p, d.Path), names(d.Lacks))
			last = group
		}
		p.Printf("  - %s\n", d.Text)
		if c := d.Conflict; c != nil {
			p.Printf("    %s %s:%d: %s\n", terminal.Warn("conflicts with"), m.path(p, c.Path), c.Line, c.Text)
		}
	})
	writeLinks(p, m.Links)
	for _, scope := range []instructions.Scope{instructions.Project, instructions.User} {
		if slices.ContainsFunc(m.Copied(), func(d Drift) bool { return d.Scope == scope }) {
			p.Hintf("To preview a sync: %s %s", p.Pick("agent-history sync-memory", "sync_memory"), p.Arg("scope", scope))
		}
	}
}

func writeLinks(p *terminal.Printer, links []Link) {
	for i, l := range links {
		switch {
		case slices.ContainsFunc(links[:i], func(earlier Link) bool { return earlier.Advice == l.Advice }):
		case l.Instead:
			p.Printf("%s %s\n", terminal.Warn("Not copied, since a link is better:"), l.Advice)
		default:
			p.Printf("To keep them from drifting again: %s\n", l.Advice)
		}
	}
}

// writeRules prints the rules that have not been shown as drift, by file.
func (m *Memory) writeRules(p *terminal.Printer) {
	var files []File
	drifted := map[[2]string]bool{}
	for _, d := range m.Drift {
		drifted[[2]string{d.Path, d.Text}] = true
	}
	for _, a := range m.Agents {
		for _, f := range a.Files {
			f.Rules = slices.DeleteFunc(slices.Clone(f.Rules), func(s Statement) bool { return drifted[[2]string{f.Path, s.Text}] })
			if !slices.ContainsFunc(files, func(have File) bool { return have.Target == f.Target }) {
				files = append(files, f)
			}
		}
	}
	const shown = 10 // the file itself has the rest
	heading := "In "
	if len(m.Drift) > 0 {
		heading = "Also in "
	}
	list(p, slices.DeleteFunc(files, func(f File) bool { return len(f.Rules) == 0 }), func(p *terminal.Printer, f File) {
		p.Heading(heading + m.path(p, f.Path))
		for _, rule := range f.Rules[:min(len(f.Rules), shown)] {
			p.Printf("  - %s\n", plain.Line(rule.Text, quoteLength))
		}
		if len(f.Rules) > shown {
			p.Println(terminal.Dim(fmt.Sprintf("  and %d more", len(f.Rules)-shown)))
		}
	})
}

// WriteText prints the diff of each file.
func (s Sync) WriteText(p *terminal.Printer) {
	for _, f := range s.Files {
		state := "is up to date"
		switch {
		case len(f.Added) == 0 && slices.ContainsFunc(s.Links, func(l Link) bool { return l.Path == f.Path }):
			state = "is left as it is"
		case len(f.Added) > 0 && s.Applied:
			state = "got " + terminal.Plural(len(f.Added), "rule")
		case len(f.Added) > 0:
			state = "would get " + terminal.Plural(len(f.Added), "rule")
		}
		p.Printf("%s (%s) %s\n", terminal.Bold(p.Path(f.Path)), names(f.Agents), state)
	}
	for _, d := range s.Conflicts {
		p.Printf("%s %s (%s:%d), as %s:%d says: %s\n", terminal.Warn("Left out:"), d.Text, p.Path(d.Path), d.Line,
			p.Path(d.Conflict.Path), d.Conflict.Line, d.Conflict.Text)
	}
	writeLinks(p, s.Links)
	for _, note := range s.Notes {
		p.Println(note)
	}
	if len(s.Added()) > 0 && !s.Applied {
		p.Hintf("This is a preview. To write it, pass %s.", p.Pick("--apply", "apply=true"))
	}
	list(p, s.Files, func(p *terminal.Printer, f Edit) {
		if f.Diff != "" {
			p.Print("\n", terminal.Diff(strings.ReplaceAll(f.Diff, "\r\n", "\n")))
		}
	})
}
