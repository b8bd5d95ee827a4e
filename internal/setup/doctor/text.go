package doctor

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/term"
)

// WriteText prints a section for each sort of check, and then the problems.
func (r Report) WriteText(p *term.Printer) {
	r.writeClients(p)
	r.writeSources(p)
	t := section(p, "Stores", 4)
	for _, s := range r.Stores {
		state := term.Good("sound")
		if !s.Sound {
			state = term.Bad("not usable")
		}
		t.Row(s.Name, state, term.Bytes(s.Bytes), term.Dim(p.Path(s.Path)))
	}
	t.End()
	r.writeMemory(p)
	if len(r.Fixed) > 0 {
		p.Heading("Fixed")
		p.Indent("  ", strings.Join(r.Fixed, "\n"))
	}
	r.writeProblems(p)
}

func section(p *term.Printer, title string, columns int) *term.Table {
	p.Heading(title)
	t := p.Table(slices.Repeat([]term.Column{term.Left("")}, columns)...)
	t.Indent = 2
	return t
}

func (r Report) writeClients(p *term.Printer) {
	if len(r.Clients) == 0 {
		return
	}
	t := section(p, "Clients", 4)
	for _, c := range r.Clients {
		title, state := c.Title, term.Warn(c.State)
		if c.State == "connected" {
			state = term.Good(c.State)
		}
		if len(c.Hooks) == 0 {
			t.Row(title, state, "", "")
		}
		for _, h := range c.Hooks {
			ran := term.Dim("has not run yet")
			if !h.Trusted {
				ran = term.Warn("not trusted")
			} else if !h.LastRun.IsZero() {
				ran = term.Join("ran ", p.Ago(h.LastRun))
			}
			t.Row(title, state, string(h.Name), ran)
			title, state = "", nil
		}
	}
	t.End()
}

func (r Report) writeSources(p *term.Printer) {
	if len(r.Sources) == 0 {
		return
	}
	t := section(p, "History", 3)
	for _, s := range r.Sources {
		found := term.Plural(s.Sessions, "session")
		if s.Archived > 0 {
			found += ", " + term.Count(s.Archived) + " archived"
		}
		roots := make([]string, len(s.Roots))
		for i, root := range s.Roots {
			roots[i] = p.Path(root)
		}
		t.Row(term.Source(s.Name), found, term.Dim(strings.Join(roots, ", ")))
	}
	t.End()
	for _, s := range r.Sources {
		for _, note := range s.Notes {
			if !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.What == note }) {
				p.Printf("  %s: %s\n", term.Source(s.Name), note)
			}
		}
	}
}

func (r Report) writeMemory(p *term.Printer) {
	if r.Project == "" {
		return
	}
	t := section(p, "Memory files for "+p.Path(r.Project), 3)
	for _, f := range r.Memory {
		var readers []any
		for _, agent := range f.Agents {
			readers = append(readers, term.Source(agent), " ")
		}
		t.Row(p.Path(f.Path), term.Plural(f.Rules, "rule"), term.Join(readers[:len(readers)-1]...))
	}
	if t.End(); len(r.Memory) == 0 {
		p.Println("  none")
	}
}

func (r Report) writeProblems(p *term.Printer) {
	if len(r.Problems) == 0 {
		p.Printf("\n%s\n", term.Good("No problems."))
		return
	}
	p.Heading(term.Plural(len(r.Problems), "problem"))
	automatic := 0
	for _, problem := range r.Problems {
		level := term.Warn(string(problem.Level))
		if problem.Level == Broken {
			level = term.Bad(string(problem.Level))
		}
		p.Printf("  %s: %s: %s\n    fix: %s\n", level, term.Bold(problem.About), problem.What, problem.Fix)
		if problem.Automatic {
			automatic++
		}
	}
	if automatic > 0 {
		p.Hintf("`agent-history doctor --fix` takes care of %d of them.", automatic)
	}
}
