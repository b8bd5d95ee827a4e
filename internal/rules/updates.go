package rules

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
)

// Habit is the kind of rule that answers a pattern of wasted work. Only
// [SuggestUpdates] makes them: they are our advice, and not the user's directive.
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
	h, err := load(ctx, ix, o)
	if err != nil {
		return Updates{}, err
	}
	candidates := h.rules(ctx, o.MinSessions)
	for i := range h.patterns {
		rule := newRule(Habit, advice(&h.patterns[i]), h.quotes(&h.patterns[i]))
		if rule.Text != "" && len(rule.Sessions) >= leastFriction && !slices.ContainsFunc(candidates, func(r Rule) bool { return r.Text == rule.Text }) {
			candidates = append(candidates, rule)
		}
	}
	u := Updates{Searched: len(h.sessions)}
	files := fileCache{env: o.Env, fixed: o.Project}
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

// advice turns a pattern into a line that an agent can act on, if there is one.
// An unclear prompt is for the user to mend, and corrections are mined as rules.
func advice(p *analytics.Pattern) string {
	switch {
	case p.Instruction != "":
		return strings.TrimSuffix(p.Instruction, ".")
	case p.Kind == analytics.RepeatedRead:
		return fmt.Sprintf("Read `%s` once, and again only after it has changed", p.Subject)
	case p.Kind == analytics.FailingCommand:
		return fmt.Sprintf("When `%s` fails, fix everything that it reports before running it again", p.Subject)
	case p.Kind == analytics.RunawayCalls:
		return "When a search runs long without a result, stop and say what was tried"
	}
	return ""
}
