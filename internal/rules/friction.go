package rules

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A run is a shell call. Its Quote has no text.
type run struct {
	Quote
	command, cause string
	steps          []string
	outcome        model.Outcome
	// stage counts the prompts and edits before it. Runs of one stage met the
	// same code, so only the command can explain that one failed and one passed.
	stage int
}

func runsOf(s *model.Session, events []model.Event) []run {
	var all []run
	stage := 0
	for i := range events {
		e := &events[i]
		if e.IsPrompt() || e.Call != nil && e.Call.Changed() {
			stage++
		}
		if c := e.Call; c != nil && c.Action == model.Shell && work.Acts(c) {
			all = append(all, run{quote(s, e, ""), c.Command, c.Cause, c.Steps, c.Outcome, stage})
		}
	}
	return all
}

// quoting returns the run as evidence.
func (r *run) quoting(text string) Quote {
	const longest = 160
	q := r.Quote
	q.Text = plain.Line(text, longest)
	return q
}

// frictionRules returns the rules that failed and declined commands suggest.
func frictionRules(runs []run, minSessions int) []Rule {
	const least = 2 // once is an accident
	all := slices.Concat(commandRules(runs), declinedRules(runs), checkRules(runs))
	all = slices.DeleteFunc(all, func(r Rule) bool { return len(r.Sessions) < max(minSessions, least) })
	for i := range all { // it grows slowly: machines repeat themselves more readily than people
		all[i].score = 1.5 * math.Log2(float64(len(all[i].Sessions))*2)
	}
	return all
}

// declinedRules finds the commands that the user declines more often than not.
func declinedRules(runs []run) []Rule {
	declined, allowed := map[string][]Quote{}, map[string]int{}
	for _, r := range runs {
		for _, step := range r.steps {
			if r.outcome == model.Rejected && !shell.Inspects(step) {
				declined[step] = append(declined[step], r.quoting("declined: "+r.command))
			} else {
				allowed[step]++
			}
		}
	}
	var all []Rule
	for _, step := range slices.Sorted(maps.Keys(declined)) {
		rule := newRule(Declined, fmt.Sprintf("Do not run `%s` unless asked", step), declined[step])
		rule.gist = gistOf("not " + step)
		chained := slices.ContainsFunc(all, func(r Rule) bool { return slices.Equal(r.Evidence, rule.Evidence) })
		if len(declined[step]) > allowed[step] && !chained {
			all = append(all, rule)
		}
	}
	return all
}

// checkRules finds the linter's checks that the agent keeps breaking.
func checkRules(runs []run) []Rule {
	const (
		leastSessions = 3 // any code fails some check now and then
		most          = 2 // beyond the worst, the advice is to run the linter
	)
	failed := map[string][]run{}
	for _, r := range runs {
		if r.outcome != model.Failed {
			continue
		}
		if check := shell.LintCheck(r.cause); check != "" && linterOf(r.command) != "" {
			failed[check] = append(failed[check], r)
		}
	}
	var all []Rule
	for _, check := range slices.Sorted(maps.Keys(failed)) {
		if rule := checkRule(check, failed[check]); len(rule.Sessions) >= leastSessions {
			all = append(all, rule)
		}
	}
	slices.SortStableFunc(all, func(a, b Rule) int { return len(b.Sessions) - len(a.Sessions) })
	return all[:min(len(all), most)]
}

func checkRule(check string, runs []run) Rule {
	var linters, findings []string
	var evidence []Quote
	for _, r := range runs {
		linters, evidence = append(linters, linterOf(r.command)), append(evidence, r.quoting(r.cause))
		if finding := findingOf(r.cause, check); finding != "" {
			findings = append(findings, finding)
		}
	}
	text := fmt.Sprintf("Write code that passes the %s check of `%s`", check, commonest(linters))
	if len(findings) > 0 {
		text += typical(commonest(findings))
	}
	rule := newRule(Check, text, evidence)
	rule.gist = gistOf("for " + check) // written down if it is named at all, either way
	return rule
}

func typical(finding string) string {
	const longest = 100
	if finding == "" {
		return ""
	}
	return fmt.Sprintf(" (typical failure: %s)", plain.Line(finding, longest))
}

func linterOf(command string) string {
	for _, c := range shell.Parse(command).Commands() {
		if c.Check == model.Lint && !strings.Contains(c.Signature, "fmt") && !strings.Contains(c.Signature, "format") {
			return c.Signature
		}
	}
	return ""
}

// findingOf returns a linter's message without its place and its check, or ""
// for a line that only counts findings.
func findingOf(cause, check string) string {
	if before, rest, found := strings.Cut(cause, "(line "); found {
		_, after, _ := strings.Cut(rest, ")")
		cause = before + after
	}
	words := slices.DeleteFunc(strings.Fields(cause), func(word string) bool {
		located := strings.Count(word, ":") > 0 && strings.ContainsAny(word, "0123456789")
		return located || strings.Trim(word, "()[]:") == check || strings.HasPrefix(word, "[") && strings.HasSuffix(word, "]")
	})
	if len(words) < ruleWords {
		return ""
	}
	return strings.Join(words, " ")
}

// commonest returns the most frequent of some texts; of equals, the shortest.
func commonest(texts []string) string {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
	}
	return slices.MinFunc(texts, func(a, b string) int { return cmp.Or(counts[b]-counts[a], len(a)-len(b), cmp.Compare(a, b)) })
}
