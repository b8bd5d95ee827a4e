package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

const (
	quotesShown = 3
	quoteLength = 140
)

// WriteText prints each rule with a few quotes, and then the synced ones.
func (s Suggestions) WriteText(p *terminal.Printer) {
	if s.Searched == 0 {
		p.Println("No sessions.")
	} else if len(s.Rules) == 0 {
		p.Printf("No new rule in %s.\n", terminal.Plural(s.Searched, "session"))
	}
	list(p, s.Rules, func(p *terminal.Printer, r Rule) {
		r.write(p)
		p.Println()
	})
	if s.Written > 0 {
		p.Printf("Left out, as already written down: %s.\n", terminal.Plural(s.Written, "rule"))
	}
	if len(s.Rules) > 0 {
		hintAdoption(p, s.Rules[0].Text)
	}
	if len(s.Synced) > 0 {
		p.Heading("Synced rules")
	}
	list(p, s.Synced, func(p *terminal.Printer, e Effect) {
		p.Printf("%s\n  came up in %d of %s before %s, and in %d of %d after: %s\n", terminal.Bold(e.Text),
			e.Before.Corrected, terminal.Plural(e.Before.Sessions, "session"), p.Date(e.Time), e.After.Corrected, e.After.Sessions, e.Verdict)
	})
}

// WriteText prints each line with the files that lack it.
func (u Updates) WriteText(p *terminal.Printer) {
	if u.Total == 0 {
		p.Printf("Nothing to add from %s.\n", terminal.Plural(u.Searched, "session"))
		return
	}
	list(p, u.Suggestions, func(p *terminal.Printer, s Update) {
		s.write(p)
		p.Printf("  add to %s\n\n", terminal.Accent(strings.Join(s.Targets, ", ")))
	})
	if u.Total > len(u.Suggestions) {
		p.Hintf("%d more with %s.", u.Total-len(u.Suggestions), p.Arg("max_suggestions", 0))
	}
	hintAdoption(p, u.Suggestions[0].Text)
}

func hintAdoption(p *terminal.Printer, rule string) {
	p.Hintf("To adopt one: %s", p.Pick("agent-history sync-memory --rule "+shell.Quote(rule), "ask the user, then call sync_memory(rules=[...])"))
}

func (r *Rule) write(p *terminal.Printer) {
	span := p.Date(r.Last)
	if first := p.Date(r.First); first != span {
		span = first + " to " + span
	}
	where := terminal.Plural(len(r.Projects), "project")
	if len(r.Projects) == 1 {
		where = r.Projects[0]
	}
	count := terminal.Plural(len(r.Sessions), "session")
	if r.SaidOnce {
		count = "said once"
	}
	p.Println(terminal.Bold(r.Text))
	p.Println(terminal.Dim(fmt.Sprintf("  %s · %s · %s · %s scope", count, span, where, r.Scope)))
	for _, q := range varied(r.Evidence) {
		text := plain.Line(q.Text, quoteLength)
		if r.Kind == Stated {
			text = `"` + text + `"`
		}
		if q.Via == model.Declining {
			text = "(declining a call) " + text
		}
		p.Printf("  %s [m%d] %s\n", terminal.Tint(q.Source, terminal.ShortID(q.SessionID)), q.Message, text)
	}
	for _, c := range r.Conflicts[:min(len(r.Conflicts), quotesShown)] {
		at := fmt.Sprintf("%s [m%d]", terminal.ShortID(c.SessionID), c.Message)
		if c.Path != "" {
			at = fmt.Sprintf("%s:%d", p.Path(c.Path), c.Line)
		}
		p.Printf("  %s %s \"%s\"\n", terminal.Warn("conflicts with"), at, plain.Line(c.Text, quoteLength))
	}
}

// varied picks the quotes to show: different words first.
func varied(all []Quote) []Quote {
	var fresh, repeated []Quote
	for _, q := range all {
		if slices.ContainsFunc(fresh, func(have Quote) bool { return have.Text == q.Text }) {
			repeated = append(repeated, q)
		} else if fresh = append(fresh, q); len(fresh) == quotesShown {
			break
		}
	}
	fresh = append(fresh, repeated...)
	return fresh[:min(len(fresh), quotesShown)]
}
