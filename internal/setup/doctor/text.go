package doctor

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

// WriteText prints a section for each sort of check, and then the problems.
func (r Report) WriteText(p *terminal.Printer) {
	r.writeClients(p)
	r.writeSources(p)
	t := section(p, p.Text("Stores"), 4)
	for _, s := range r.Stores {
		state := terminal.Good(p.Text("sound"))
		if !s.Sound {
			state = terminal.Bad(p.Text("not usable"))
		}
		t.Row(p.Text(s.Name), state, terminal.Bytes(s.Bytes), terminal.Dim(p.Path(s.Path)))
	}
	t.End()
	r.writeMemory(p)
	if len(r.Fixed) > 0 {
		p.Heading("Fixed")
		p.Indent("  ", strings.Join(r.Fixed, "\n"))
	}
	if r.Latest != "" && !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.About == "update" }) {
		p.Printf("\nNo newer release than %s is out.\n", r.Version)
	}
	r.writeProblems(p)
}

func section(p *terminal.Printer, title string, columns int) *terminal.Table {
	p.Heading(title)
	t := p.Table(slices.Repeat([]terminal.Column{terminal.Left("")}, columns)...)
	t.Indent = 2
	return t
}

func (r Report) writeClients(p *terminal.Printer) {
	if len(r.Clients) == 0 {
		return
	}
	t := section(p, p.Text("Clients"), 4)
	for _, c := range r.Clients {
		title, state := c.Title, terminal.Warn(p.Text(c.State))
		if c.State == "connected" {
			state = terminal.Good(p.Text(c.State))
		}
		if len(c.Hooks) == 0 {
			t.Row(title, state, "", "")
		}
		for _, h := range c.Hooks {
			ran := terminal.Dim(p.Text("has not run yet"))
			if !h.Trusted {
				ran = terminal.Warn(p.Text("not trusted"))
			} else if !h.LastRun.IsZero() {
				ran = terminal.Join(p.Lang.Sprintf("ran %s", p.Ago(h.LastRun)))
			}
			t.Row(title, state, string(h.Name), ran)
			title, state = "", nil
		}
	}
	t.End()
}

func (r Report) writeSources(p *terminal.Printer) {
	if len(r.Sources)+len(r.Unread) == 0 {
		return
	}
	t := section(p, p.Text("History"), 3)
	for _, s := range r.Sources {
		found := p.Plural(s.Sessions, "session")
		if s.Archived > 0 {
			found += p.Lang.Sprintf(", %s archived", terminal.Count(s.Archived))
		}
		t.Row(terminal.Source(s.Name), found, places(p, s.Roots))
	}
	for _, u := range r.Unread {
		t.Row(u.Name, terminal.Warn(p.Text("a format that we don't read")), places(p, u.Paths))
	}
	t.End()
	for _, s := range r.Sources {
		for _, note := range s.Notes {
			if !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.What == note }) {
				p.Printf("  %s: %s\n", terminal.Source(s.Name), note)
			}
		}
	}
}

func places(p *terminal.Printer, paths []string) terminal.Text {
	short := make([]string, len(paths))
	for i, path := range paths {
		short[i] = p.Path(path)
	}
	return terminal.Dim(strings.Join(short, ", "))
}

func (r Report) writeMemory(p *terminal.Printer) {
	if r.Project == "" {
		return
	}
	t := section(p, p.Lang.Sprintf("Memory files for %s", p.Path(r.Project)), 3)
	for _, f := range r.Memory {
		var readers []any
		for _, agent := range f.Agents {
			readers = append(readers, terminal.Source(agent), " ")
		}
		t.Row(p.Path(f.Path), p.Plural(f.Rules, "rule"), terminal.Join(readers[:len(readers)-1]...))
	}
	t.End()
	if len(r.Memory) == 0 {
		p.Printf("  none\n")
	}
}

func (r Report) writeProblems(p *terminal.Printer) {
	if len(r.Problems) == 0 {
		p.Printf("\n%s\n", terminal.Good(p.Text("No problems.")))
		return
	}
	p.Heading(p.Plural(len(r.Problems), "problem"))
	automatic := 0
	for _, problem := range r.Problems {
		level := terminal.Warn(p.Text(string(problem.Level)))
		if problem.Level == Broken {
			level = terminal.Bad(p.Text(string(problem.Level)))
		}
		p.Printf("  %s: %s: %s\n    fix: %s\n", level, terminal.Bold(p.Text(problem.About)), problem.What, problem.Fix)
		if problem.Automatic {
			automatic++
		}
	}
	if automatic > 0 {
		p.Hintf("`agent-history doctor --fix` takes care of %d of them.", automatic)
	}
}
