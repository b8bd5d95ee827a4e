package report

import (
	"cmp"
	"slices"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// Friction is the top of a list of patterns.
type Friction struct {
	Patterns []analytics.Pattern `json:"patterns"`
	Total    int                 `json:"total"` // listed or not
}

// WriteText prints each pattern with its strongest evidence and its remedy.
func (f Friction) WriteText(p *terminal.Printer) {
	if f.Total == 0 {
		p.Println("No recurring friction.")
		return
	}
	for i, pattern := range f.Patterns {
		if !p.Fit(func(p *terminal.Printer) { writePattern(p, pattern, i > 0) }) {
			p.Hintf("%d more: pass a larger max_tokens.", f.Total-i)
			return
		}
	}
	if rest := f.Total - len(f.Patterns); rest > 0 {
		p.Hintf("\n%d more: pass %s.", rest, p.Arg("top", 0))
	}
}

// examples is the number of findings that are shown for a pattern.
const examples = 3

func writePattern(p *terminal.Printer, pattern analytics.Pattern, spaced bool) {
	if spaced {
		p.Println()
	}
	p.Println(terminal.Bold(pattern.Summary))
	p.Println(" ", terminal.Dim(reach(pattern)))
	for _, f := range strongest(pattern) {
		p.Println(" ", terminal.Accent(cite(f.Evidence, 4)), cmp.Or(f.Quote, f.Summary))
	}
	p.Println("  →", pattern.Remedy)
}

// reach says how far a pattern goes: "shop · 4 sessions · took 12m, $3.10".
func reach(pattern analytics.Pattern) string {
	text := terminal.Plural(pattern.Sessions, "session")
	if pattern.Project != "" {
		text = pattern.Project + " · " + text
	}
	if spent := took(pattern.Seconds, pattern.Cost); spent != "" {
		text += " · took " + spent
	}
	return text
}

// strongest returns a few findings of a pattern, each from another session.
func strongest(pattern analytics.Pattern) []analytics.Finding {
	var picked []analytics.Finding
	for _, f := range pattern.Findings {
		sameSession := func(other analytics.Finding) bool { return other.SessionID == f.SessionID }
		if len(picked) < examples && !slices.ContainsFunc(picked, sameSession) {
			picked = append(picked, f)
		}
	}
	return picked
}
