package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
)

// A Status is a snapshot in one line.
type Status struct {
	Project  string    `json:"project"`
	Stage    string    `json:"stage"`
	Progress string    `json:"progress"`
	Focus    string    `json:"focus"`
	Handoff  time.Time `json:"last_handoff,omitzero"`
}

// Status sums up s.
func (s *Snapshot) Status() Status {
	status := Status{Project: s.Project, Stage: s.Stage, Progress: s.Progress, Focus: s.Goal}
	if s.Handoff != nil {
		status.Handoff = s.Handoff.Saved
	}
	return status
}

// WriteText prints the line.
func (s Status) WriteText(p *terminal.Printer) {
	dot := terminal.Dim(" · ")
	p.Print(terminal.Bold(s.Project), dot, s.Stage, dot, s.Progress, dot)
	if s.Focus != "" {
		p.Print(plain.Line(s.Focus, titleLength), dot)
	}
	if s.Handoff.IsZero() {
		p.Printf("no handoff\n")
	} else {
		p.Printf("handoff %s\n", p.Ago(s.Handoff))
	}
}

// A Timeline is a project's decisions and failures, oldest first.
type Timeline struct {
	Project string  `json:"project"`
	Entries []Entry `json:"entries"`
}

// Timeline merges the two logs of s.
func (s *Snapshot) Timeline() Timeline {
	entries := slices.Concat(s.Decisions, s.Failures)
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.at.Compare(b.at) })
	return Timeline{s.Project, entries}
}

// WriteText prints each entry with its fields below.
func (t Timeline) WriteText(p *terminal.Printer) {
	if len(t.Entries) == 0 {
		p.Printf("No decisions or failures are recorded for %s.\n", t.Project)
		p.Hintf(`Save one with: agent-history notes add -t decision "what, because why"`)
	}
	for _, e := range t.Entries {
		kind := terminal.Good(p.Text("decision"))
		if e.Type == memory.Failure {
			kind = terminal.Bad(fmt.Sprintf("%-8s", p.Text("failure")))
		}
		line := terminal.Join(terminal.Dim(e.Date), "  ", kind, "  ", e.Main())
		if from := cmp.Or(e.File, e.Source); from != "" {
			line = terminal.Join(line, terminal.Dim(p.Lang.Sprintf(" (from %s)", from)))
		}
		p.Println(line)
		for _, f := range e.Fields {
			if f.Value != e.Main() {
				p.Printf("%22s%s %s\n", "", terminal.Dim(f.Name+":"), f.Value)
			}
		}
	}
}
