package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// Friction is the top of a list of patterns.
type Friction struct {
	Patterns []analytics.Pattern `json:"patterns"`
	Total    int                 `json:"total"` // listed or not
}

// nothingToDo is said where no pattern has a remedy that would save anything.
const nothingToDo = "Nothing that recurred is worth acting on."

// WriteText prints each pattern that is worth acting on with its strongest evidence and
// its remedy, and then the others in short.
func (f Friction) WriteText(p *terminal.Printer) {
	if f.Total == 0 {
		p.Println("No recurring friction.")
		return
	}
	major := len(worthwhile(f.Patterns))
	if major == 0 {
		p.Println(nothingToDo)
	}
	for i, pattern := range f.Patterns {
		write := func(p *terminal.Printer) { writePattern(p, pattern, i > 0) }
		if i >= major {
			write = func(p *terminal.Printer) { writeMinor(p, pattern, i == major) }
		}
		if !p.Fit(write) {
			p.Hintf("%d more: pass a larger max_tokens.", f.Total-i)
			return
		}
	}
	if rest := f.Total - len(f.Patterns); rest > 0 {
		p.Hintf("\n%d more: pass %s.", rest, p.Arg("top", 0))
	}
}

// worthwhile returns the patterns that are worth acting on, which come first.
func worthwhile(patterns []analytics.Pattern) []analytics.Pattern {
	if i := slices.IndexFunc(patterns, func(p analytics.Pattern) bool { return p.Minor != "" }); i >= 0 {
		return patterns[:i]
	}
	return patterns
}

func writeMinor(p *terminal.Printer, pattern analytics.Pattern, first bool) {
	if first {
		p.Heading("Also seen")
	}
	p.Println(pattern.Summary, terminal.Dim("("+spread(pattern)+" · "+pattern.Minor+")"))
	p.Println(" ", terminal.Accent(cite(pattern.Findings[0].Evidence, 2)), pattern.Findings[0].Quote)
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

// spread says where a pattern was seen: "shop · 4 sessions".
func spread(pattern analytics.Pattern) string {
	return strings.TrimPrefix(pattern.Project+" · "+terminal.Plural(pattern.Sessions, "session"), " · ")
}

// reach adds what is at stake: "shop · 4 sessions · would have saved up to 12m, $3.10".
func reach(pattern analytics.Pattern) string {
	if spent := took(pattern.Seconds, pattern.Cost); spent != "" {
		return spread(pattern) + " · would have saved up to " + spent
	}
	return spread(pattern)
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
