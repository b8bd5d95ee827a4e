package handoff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// The least that a line is worth writing with: tokens of a message, and
// characters of an item in a list.
const (
	requestTokens = 60
	quoteTokens   = 25
	itemLength    = 100
)

// cite writes a quote's pointer and circumstance.
func (q *Quote) cite() string {
	if q.Note != "" {
		return terminal.Cite(q.Pointer) + " (" + q.Note + ")"
	}
	return terminal.Cite(q.Pointer)
}

func userLine(label string, q *Quote, tokens int) func(int) string {
	return func(size int) string {
		if q == nil {
			return ""
		}
		return fmt.Sprintf("%s %s: %s", label, q.cite(), oneLine(userWords(unlinkedAddresses(q.Text), tokens*size)))
	}
}

func userItem(q Quote, size int) string {
	return q.cite() + " " + `"` + oneLine(userWords(q.Text, quoteTokens*size)) + `"`
}

// wholeItem is for a constraint: half of one may say the opposite.
func wholeItem(q Quote, _ int) string { return q.cite() + ` "` + q.Text + `"` }

func choiceItem(c Choice, size int) string {
	text := textItem(c.Answer, size)
	if c.Question != "" {
		text = textItem(c.Question, size) + " → " + text
	}
	return terminal.Cite(c.Pointer) + " " + text
}

func textItem(text string, size int) string { return plain.Line(text, itemLength*size) }

func (r *Request) answersLine(size int) string {
	if r.Answers == nil {
		return ""
	}
	return fmt.Sprintf("  in reply to %s: %s", terminal.Cite(r.Answers.Pointer), offer(r.Answers.Text, r.Text, 2*quoteTokens*size))
}

func (s *Stop) saidLine(size int) string {
	if s.Said == nil {
		return ""
	}
	words := agentWords
	if s.State == work.Proposed {
		words = opening // a plan ends in its details
	}
	return fmt.Sprintf("Agent's last words %s: %s", terminal.Cite(s.Said.Pointer), words(s.Said.Text, 2*quoteTokens*size))
}

func checkItem(r Run, size int) string {
	text := r.label() + " " + r.verdict()
	if r.Times > 1 {
		text += fmt.Sprintf(" %d times, last", r.Times)
	}
	text += " " + terminal.Cite(r.Pointer)
	if r.Outcome == model.Failed && r.Error != "" {
		text += ": " + textItem(r.Error, size)
	}
	switch {
	case r.Instead != nil:
		text += "; then " + r.Instead.Text + " worked " + r.Instead.cite()
	case r.Preexisting:
		text += "; apparently not from this work"
	case r.Retried != nil:
		text += "; rerun " + terminal.Cite(*r.Retried) + " with no result shown"
	case r.ChangedAfter != nil && r.Check != "" && r.Outcome == model.Failed:
		text += "; not rerun since " + r.ChangedAfter.Text + " " + r.ChangedAfter.cite()
	case r.stale && r.Check != "":
		text += "; before " + r.ChangedAfter.Text + " " + terminal.Cite(r.ChangedAfter.Pointer)
	}
	return text
}

func deadEndItem(r Run, size int) string {
	if r.givenUp {
		return fmt.Sprintf("%s %s failed %d times: %s", terminal.Cite(r.Pointer), r.label(), r.Times, textItem(r.Error, size))
	}
	return terminal.Cite(r.Pointer) + " " + r.label() + " " + textItem(r.Error, size)
}

func correctedItem(r Run, size int) string {
	return fmt.Sprintf("%s %s, for %s (%s)", r.Instead.Text, r.Instead.cite(), r.label(), textItem(r.Error, size))
}

// openTodos leaves out a list that the agent no longer kept.
func (f *Facts) openTodos() []string {
	if f.staleTodos {
		return nil
	}
	return f.OpenTodos
}

func deliveryItem(d Delivery, _ int) string { return d.Text + " " + d.cite() }

// failing returns the pressing failures, checks first, and each cause once.
func (f *Facts) failing() []Run {
	var checks, others []Run
	for _, r := range f.Unresolved {
		switch {
		case !r.Pressing:
		case r.Check == "":
			others = append(others, r)
		case !slices.ContainsFunc(checks, func(c Run) bool { return c.Error == r.Error && r.Error != "" }):
			checks = append(checks, r)
		}
	}
	return append(checks, others...)
}

// leftBehind returns the other failed checks that may yet matter: the last of each kind,
// and tests that fail without this work, which the next agent will meet too.
func (f *Facts) leftBehind() (runs []Run) {
	for _, r := range f.Unresolved {
		last := slices.ContainsFunc(f.Checks, func(check Run) bool { return check.Pointer == r.Pointer })
		matters := last && !r.overtaken || r.Preexisting && r.Check == model.Test && len(runs) == 0
		if matters && !r.Pressing && !r.givenUp && !shell.Misused(r.Error) {
			runs = append(runs, r)
		}
	}
	return runs
}

// todosLabel doubts a list that the agent no longer kept.
func (f *Facts) todosLabel() string {
	if f.staleTodos {
		return "Open todos (not updated since an earlier request)"
	}
	return "Open todos"
}

func (f *Facts) workedOnLine() string {
	pr := f.PullRequest
	if pr == nil || slices.ContainsFunc(f.Delivered, func(d Delivery) bool { return d.Text == pr.Text }) {
		return ""
	}
	return "Worked on: " + pr.Text + " " + pr.cite()
}

// abandoned returns the dead ends that are not among the failing.
func (f *Facts) abandoned() []Run {
	return slices.DeleteFunc(slices.Clone(f.DeadEnds), func(r Run) bool {
		return r.Pressing || f.Stop.Call != nil && r.Pointer == f.Stop.Call.Pointer
	})
}

// checksLine has the last checks, less those that failed and so are among the failing.
func (f *Facts) checksLine(size int) string {
	if f.unchecked {
		return "Checks: no test, lint or build was run"
	}
	var items []string
	if hook := f.HookChecks; hook != nil {
		items = append(items, "git's hooks passed ("+hook.Text+") "+hook.cite())
	}
	for _, r := range f.Checks {
		switch {
		case r.Outcome == model.Failed:
		case f.HookChecks != nil && strings.Contains(f.HookChecks.Text, string(r.Check)):
		case r.final && len(f.Files) > 0:
			items = append(items, checkItem(r, size)+", after the last edit")
		default:
			items = append(items, checkItem(r, size))
		}
	}
	return list("Checks", bullets, items, 2, func(item string, _ int) string { return item })(size)
}
