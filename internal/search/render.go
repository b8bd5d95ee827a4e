package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// WriteText prints each session with its hits and their story.
func (r Result) WriteText(p *terminal.Printer) {
	if r.Weak && len(r.Results) > 0 {
		p.Println("No session matches well. These are the nearest, and may be about something else.")
	}
	for _, c := range r.Corrections {
		p.Println(terminal.Dim(fmt.Sprintf("No session has %q; searched for %s.", c.Typed, strings.Join(c.Searched, ", "))))
	}
	if when := r.Period; when != nil {
		days := slices.Compact([]string{p.Date(when.Start), p.Date(when.End.Add(-1))})
		p.Println(terminal.Dim(fmt.Sprintf("Read %q as %s.", when.Typed, strings.Join(days, " to "))))
	}
	if len(r.Results) == 0 {
		p.Println("No session matches.")
		return
	}
	if r.Weak || len(r.Corrections) > 0 || r.Period != nil {
		p.Println()
	}
	for i := range r.Results {
		if !p.Fit(r.Results[i].WriteText) {
			r.More = true
			break
		}
	}
	best, at := &r.Results[0], Hit{Kind: model.User}
	if len(best.Hits) > 0 {
		at = best.Hits[0]
	}
	hint := p.ReadOn(new(best.Session()), at.Subagent, at.Message, at.Kind != model.User && at.Kind != model.Assistant)
	if r.More {
		hint += "; more results with " + p.Pick("-n", p.ArgName("max_results"))
	}
	p.Hintf("%s", hint)
}

// Session returns what f says of its session.
func (f *Found) Session() model.Session {
	return model.Session{
		ID: f.SessionID, Source: f.Source, Project: f.Project, Branch: f.Branch, Title: f.Title,
		Ended: f.Ended, Archived: f.Archived, Owner: f.Owner, Machine: f.Machine,
	}
}

// Lines returns the hits and the story as they are read: a message that answers
// leads, and the rest is in order of time.
func (f *Found) Lines() []Hit {
	lines := slices.Clone(f.Hits)
	if !f.terse {
		lines = append(lines, f.Story...)
	}
	rest := lines
	// The best hit may only be the question again, or the failure that the answer explains.
	if i := slices.IndexFunc(f.Hits[:min(len(f.Hits), 2)], func(h Hit) bool { return h.Kind == model.Assistant }); i >= 0 {
		lines[0], lines[i], rest = lines[i], lines[0], lines[1:]
	}
	slices.SortStableFunc(rest, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.Subagent, b.Subagent), a.Message-b.Message) })
	return lines
}

// WriteText prints the session's heading and lines, and then a blank one.
func (f *Found) WriteText(p *terminal.Printer) {
	p.SessionLine(new(f.Session()))
	for _, h := range f.Lines() {
		pointer := terminal.Pointer(h.Message, h.Subagent)
		p.Printf("  %s %s ", terminal.Dim(fmt.Sprintf("%-6s", pointer)), styledLabel(h.Label))
		if h.Status != "" {
			p.Print(terminal.Dim("(" + h.Status + ") "))
		}
		p.Println(terminal.Highlight(h.Snippet, h.Marks))
	}
	if line := f.TaskLine(); line != "" {
		p.Println(terminal.Dim("  " + line))
	}
	if r := f.Related; r != nil {
		why := "changed it for what matched"
		if r.Fixed {
			why = "fixed the error by changing it"
		}
		p.Println(terminal.Dim(fmt.Sprintf("  related by this file, not by the words: %s %s", terminal.ShortID(r.SessionID), why)))
	}
	if len(f.Missing) > 0 {
		p.Println(terminal.Dim("  not in this session: " + strings.Join(f.Missing, ", ")))
	}
	p.Println()
}

func styledLabel(label string) terminal.Text {
	padded := fmt.Sprintf("%-8s", label)
	switch label {
	case "failed":
		return terminal.Bad(padded)
	case "passed":
		return terminal.Good(padded)
	default:
		return terminal.Dim(padded)
	}
}
