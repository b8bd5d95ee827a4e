package rules

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// leastFriction is the sessions that friction must be met in. Once is an accident.
const leastFriction = 2

// frictionScore grows slowly: machines repeat themselves more readily than people.
func frictionScore(sessions int) float64 { return 1.5 * math.Log2(2*float64(sessions)) }

// failureRules returns the remedies that the review has for recurring failures. With
// minor set, it includes those that the review finds not worth acting on.
func (h *history) failureRules(minor bool) []Rule {
	const mostChecks = 2 // beyond the worst, the advice is to run the linter
	const lesser = 2.0 / 3
	evidence, patterns := map[string][]Quote{}, map[string]*analytics.Pattern{} // by the rule's text
	for i := range h.patterns {
		p := &h.patterns[i]
		if p.Kind != analytics.RecurringError || p.Instruction == "" || p.Minor != "" && !minor {
			continue
		}
		text := strings.TrimSuffix(p.Instruction, ".")
		evidence[text], patterns[text] = append(evidence[text], h.quotes(p)...), p
	}
	var all []Rule
	for _, text := range slices.Sorted(maps.Keys(evidence)) {
		p, kind := patterns[text], Command
		if shell.LintCheck(p.Findings[0].Quote) != "" {
			kind = Check
		}
		rule := newRule(kind, text, evidence[text])
		rule.gist, rule.score = gistOfFocus(p.Focus), frictionScore(len(rule.Sessions))
		if len(rule.Evidence) > 0 && strings.Contains(rule.Evidence[0].Text, "no matches found") { // the shell is the machine's
			rule.Scope = instructions.User
		}
		// The linter tells the agent anyway, and how to use cd says nothing of the project.
		if kind == Check || p.Focus.Name == "cd" {
			rule.score *= lesser
		}
		all = append(all, rule)
	}
	slices.SortStableFunc(all, func(a, b Rule) int { return len(b.Sessions) - len(a.Sessions) })
	checks := 0
	return slices.DeleteFunc(all, func(r Rule) bool {
		if r.Kind == Check {
			checks++
		}
		return len(r.Sessions) < leastFriction || r.Kind == Check && checks > mostChecks && !minor
	})
}

// gistOfFocus stands for a remedy, since a file that names its command or its check has
// the rule, whatever error we quote.
func gistOfFocus(f analytics.Focus) gist {
	switch {
	case f.Not == "":
		return gistOf("for " + f.Name)
	case strings.HasPrefix(f.Not, "-"): // the command itself is wanted
		return gistOf(f.Name + ", not " + f.Not)
	}
	return gistOf("for " + f.Name + ", not " + f.Not)
}

// quotes returns the findings of a pattern as evidence.
func (h *history) quotes(p *analytics.Pattern) (all []Quote) {
	for _, f := range p.Findings {
		if s := h.byID[sessionKey{f.Source, f.SessionID}]; s != nil && f.Subagent == "" && len(f.Messages) > 0 {
			text := cmp.Or(f.Quote, f.Summary)
			all = append(all, quote(s, &model.Event{N: f.Messages[0], Time: f.Time}, plain.Line(text, quoteLength)))
		}
	}
	return all
}

// A tally counts how the user has met commands, by signature.
type tally struct {
	declined [][]decline // by session

	mu      sync.Mutex
	allowed map[string]int
}

type decline struct {
	step string
	Quote
}

// take counts the events of the ith session.
func (t *tally) take(i int, s *model.Session, events []model.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for k := range events {
		e := &events[k]
		if e.Call == nil {
			continue
		}
		for _, step := range e.Call.Steps {
			if step = strings.Clone(step); e.Call.Outcome != model.Rejected {
				t.allowed[step]++
			} else if !shell.Inspects(step) {
				t.declined[i] = append(t.declined[i], decline{step, quote(s, e, plain.Line("declined: "+e.Call.Command, quoteLength))})
			}
		}
	}
}

// rules finds the commands that the user declines more often than not.
func (t *tally) rules() (all []Rule) {
	declined := map[string][]Quote{}
	for _, d := range slices.Concat(t.declined...) {
		declined[d.step] = append(declined[d.step], d.Quote)
	}
	chained := map[Quote]bool{} // one rule is enough for commands that are declined together
	for _, step := range slices.Sorted(maps.Keys(declined)) {
		quotes := declined[step]
		rule := newRule(Declined, fmt.Sprintf("Do not run `%s` unless asked", step), quotes)
		if len(quotes) > t.allowed[step] && len(rule.Sessions) >= leastFriction && !chained[quotes[0]] {
			rule.gist, rule.score = gistOf("not "+step), frictionScore(len(rule.Sessions))
			all, chained[quotes[0]] = append(all, rule), true
		}
	}
	return all
}
