package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A swap is a command that failed, and the one that then did its job.
type swap struct {
	failed, worked string // see formOf
	step           string // the signature of failed
}

// commandRules finds the commands that never work in a project, and for which
// the agent finds the same substitute each time.
func commandRules(runs []run) []Rule {
	var order []swap
	evidence := map[swap][]Quote{}
	for i := range runs {
		s, found := swapAt(runs, i)
		if !found {
			continue
		}
		if evidence[s] == nil {
			order = append(order, s)
		}
		evidence[s] = append(evidence[s], runs[i].quoting(s.failed+": "+runs[i].cause))
	}
	var all []Rule
	for _, s := range order {
		if quotes := evidence[s]; len(quotes) > 1 {
			if quotes = s.whereItNeverWorks(runs, quotes); len(quotes) > 0 {
				rule := newRule(Command, fmt.Sprintf("Run `%s`, not `%s`, which fails here", s.worked, s.failed), quotes)
				rule.gist = gistOf(s.worked + ", not " + s.failed)
				all = append(all, rule)
			}
		}
	}
	return all
}

// swapAt looks for a substitute among the few runs that follow a failure.
func swapAt(runs []run, i int) (swap, bool) {
	const attempts = 3
	first := &runs[i]
	if first.outcome != model.Failed {
		return swap{}, false
	}
	for _, next := range runs[i+1 : min(i+1+attempts, len(runs))] {
		if next.session != first.session || next.stage != first.stage || next.command == first.command {
			break
		}
		if next.outcome != model.Passed {
			continue
		}
		failed, ok := mainCommand(first.command)
		if worked, ok2 := mainCommand(next.command); ok && ok2 && standsIn(worked, failed) {
			return swap{formOf(failed), formOf(worked), failed.Signature}, true
		}
	}
	return swap{}, false
}

// mainCommand returns the only command of a script that does more than look.
// Of several, nothing says which one failed.
func mainCommand(script string) (shell.Command, bool) {
	all := slices.DeleteFunc(slices.Clone(shell.Parse(script).Commands()), func(c shell.Command) bool {
		return c.Nested || len(c.Words) == 0 || shell.Inspects(c.Signature)
	})
	if len(all) != 1 {
		return shell.Command{}, false
	}
	return all[0], true
}

// standsIn reports whether worked is another way to do what failed tried: the
// same check, the same arguments to another program, or the same under a wrapper.
func standsIn(worked, failed shell.Command) bool {
	if formOf(worked) == formOf(failed) {
		return false
	}
	sameArguments := len(failed.Words) > 1 && len(worked.Words) >= len(failed.Words) &&
		slices.Equal(failed.Words[1:], worked.Words[len(worked.Words)-len(failed.Words)+1:])
	return worked.Signature == failed.Signature || sameArguments || failed.Check != "" && worked.Check == failed.Check
}

// formOf returns how a command is started, as it was written and without its
// operands: "uv run pytest", "python3 -m pytest", "CGO_ENABLED=1 go test".
func formOf(c shell.Command) string {
	words, signature := strings.Fields(c.Text), strings.Fields(c.Signature)
	last := slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(word, signature[len(signature)-1]) })
	if last < 0 {
		last = slices.Index(words, c.Words[0])
	}
	if last < 0 {
		return c.Signature
	}
	return strings.Join(words[:last+1], " ")
}

// whereItNeverWorks keeps the evidence from the projects in which the failed
// command has not passed once.
func (s swap) whereItNeverWorks(runs []run, evidence []Quote) []Quote {
	for _, r := range runs {
		inProject := func(q Quote) bool { return q.session.ProjectKey == r.session.ProjectKey }
		if r.outcome != model.Passed || !slices.Contains(r.steps, s.step) || !slices.ContainsFunc(evidence, inProject) {
			continue
		}
		if slices.ContainsFunc(shell.Parse(r.command).Commands(), func(c shell.Command) bool { return c.Signature == s.step && formOf(c) == s.failed }) {
			evidence = slices.DeleteFunc(evidence, inProject)
		}
	}
	return evidence
}
