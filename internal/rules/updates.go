package rules

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// Habit is the kind of rule that answers a pattern of wasted work. Only
// [SuggestUpdates] makes them: they are our advice, and not the user's wish.
const Habit Kind = "habit"

// Updates are lines to add to instruction files, the best first.
type Updates struct {
	Suggestions []Update `json:"suggestions"`
	Total       int      `json:"total"` // before the limit
	Searched    int      `json:"sessions_searched"`
}

// An Update is a rule with the files that lack it.
type Update struct {
	Rule
	Targets []string `json:"targets"`
}

// SuggestUpdates returns at most limit lines, or with 0 all, for the files with
// the target names: the rules of [Suggest], and then advice against friction.
func SuggestUpdates(ctx context.Context, ix *index.Index, o Options, targets []string, limit int) (Updates, error) {
	h, err := load(ctx, ix, o.Filter)
	if err != nil {
		return Updates{}, err
	}
	patterns, err := analytics.FindFriction(ctx, ix, analytics.Options{Filter: o.Filter, Zone: o.Env.Zone, Now: o.Env.Now()}, o.MinSessions)
	if err != nil {
		return Updates{}, err
	}
	candidates := h.rules(ctx, o.MinSessions)
	// A named error says more than the command that showed it.
	vagueness := []analytics.Kind{analytics.RecurringError, analytics.RepeatedRead, analytics.FailingCommand, analytics.RunawayCalls}
	slices.SortStableFunc(patterns, func(a, b analytics.Pattern) int {
		return cmp.Or(slices.Index(vagueness, a.Kind)-slices.Index(vagueness, b.Kind), b.Sessions-a.Sessions)
	})
	for i := range patterns {
		rule, found := h.advice(&patterns[i])
		if found && !slices.ContainsFunc(candidates, func(r Rule) bool { return r.answers(&rule) }) {
			candidates = append(candidates, rule)
		}
	}
	u := Updates{Searched: len(h.sessions)}
	files := shelf{env: o.Env, fixed: o.Project}
	for _, rule := range candidates {
		if err := ctx.Err(); err != nil {
			return Updates{}, err
		}
		lacking := slices.DeleteFunc(slices.Clone(targets), func(name string) bool {
			return files.check(&rule, func(f File) bool { return reaches(name, &f) })
		})
		if len(lacking) > 0 {
			u.Suggestions = append(u.Suggestions, Update{rule, lacking})
		}
	}
	if u.Total = len(u.Suggestions); limit > 0 {
		u.Suggestions = u.Suggestions[:min(u.Total, limit)]
	}
	return u, ctx.Err()
}

// reaches reports whether f is the file with a name, or is imported by it.
func reaches(name string, f *File) bool {
	return slices.ContainsFunc([]string{f.Path, f.Target, f.ImportedBy}, func(path string) bool {
		return strings.EqualFold(filepath.Base(path), filepath.Base(name))
	})
}

// answers reports whether r makes advice needless: it is the same, or it was made
// of the same failures.
func (r *Rule) answers(advice *Rule) bool {
	unexplained := slices.ContainsFunc(advice.Sessions, func(id string) bool { return !slices.Contains(r.Sessions, id) })
	if r.Kind == Habit {
		return r.Text == advice.Text || slices.Equal(r.gist, advice.gist)
	}
	return r.gist.covers(advice.gist) || r.Kind == Command && !unexplained
}

// advice turns a pattern into a line that an agent can act on, if there is one.
// An unclear prompt is for the user to mend, and corrections are mined as rules.
func (h *history) advice(p *analytics.Pattern) (Rule, bool) {
	var evidence []Quote
	for _, f := range p.Findings {
		i := slices.IndexFunc(h.sessions, func(s model.Session) bool { return s.ID == f.SessionID && s.Source == f.Source })
		if i >= 0 && f.Subagent == "" && len(f.Messages) > 0 {
			text := strings.TrimSuffix(f.Summary+": "+f.Quote, ": ")
			evidence = append(evidence, quote(&h.sessions[i], &model.Event{N: f.Messages[0], Time: f.Time}, text))
		}
	}
	if len(evidence) == 0 {
		return Rule{}, false
	}
	var text string
	subject := p.Subject
	switch p.Kind {
	case analytics.RepeatedRead:
		subject, _ = project.Rel(evidence[0].session.Root, p.Subject)
		text = fmt.Sprintf("Read `%s` once, and again only after it has changed", subject)
	case analytics.FailingCommand:
		text = fmt.Sprintf("When `%s` fails, fix everything that it reports before running it again", subject)
		if cause := p.Findings[0].Quote; shell.Misused(cause) {
			text = fmt.Sprintf("Find out how `%s` is run here before trying it", subject) + typical(cause)
		}
	case analytics.RecurringError:
		text = cmp.Or(strings.TrimSuffix(p.Instruction, "."), errorAdvice(&p.Findings[0]))
	case analytics.RunawayCalls:
		text = "When a search runs long without a result, stop and say what was tried"
	default:
		return Rule{}, false
	}
	rule := newRule(Habit, text, evidence)
	if p.Kind == analytics.RecurringError {
		rule.gist = gistOf("for " + subject)
	}
	return rule, text != "" && len(rule.Sessions) > 1
}

// errorAdvice is empty for a failed test or build: no rule prevents a bug.
func errorAdvice(f *analytics.Finding) string {
	switch {
	case shell.LintCheck(f.Quote) != "":
		return fmt.Sprintf("Write code that passes the %s check", f.Subject) + typical(findingOf(f.Quote, f.Subject))
	case strings.Contains(f.Quote, "FAIL") || findingOf(f.Quote, "") != f.Quote:
		return ""
	}
	return "Do not repeat this mistake: " + f.Summary
}
