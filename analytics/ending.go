package analytics

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// looseEnds finds what was unfinished when the session ended. A turn that was cut off
// explains the open todos and the missing check too.
func (s *session) looseEnds() []Finding {
	found := s.unfinished()
	if len(found) == 0 {
		found = slices.Concat(s.openTodos(), s.unchecked())
	}
	return append(found, s.failingChecks()...)
}

// unfinished finds a last turn that did not reach an answer, a question or a delivery.
func (s *session) unfinished() []Finding {
	w := s.work().Standing()
	stop := w.Stop()
	if stop.Prompt == nil || stop.Prompt.Subagent != "" || stop.Prompt.Inherited {
		return nil
	}
	f := s.finding(Unfinished, s.main(), stop.Prompt.Event)
	f.Quote = quote(cmp.Or(w.RequestOf(stop.Prompt).Prompt, stop.Prompt).Headline())
	switch stop.State {
	case work.Asking, work.Proposed:
		return nil
	case work.Answered:
		if !isPlaceholder(stop.At.Text) {
			return nil
		}
		fallthrough
	case work.Unanswered:
		f.Kind, f.Summary = Unanswered, "The last prompt has no answer"
	case work.Interrupted, work.Declined:
		if w.Steps[stop.At.At-1].Via == model.Answer { // the agent had asked what to do next
			return nil
		}
		f.Summary = "The user stopped the agent, and did not go on"
	case work.OutOfQuota:
		f.Summary = "The last request ended at a usage limit"
	case work.Faulted:
		f.Summary = "The last request ended in an error of the model's API"
		f.Quote = quote(cmp.Or(stop.At.Text, f.Quote))
	case work.Intending, work.Working:
		if c := stop.At.Call; c != nil && c.Action == model.Other && c.Outcome == model.NoResult { // as a question to the user is
			return nil
		}
		f.Summary = "The record ends in the middle of the last request"
	}
	if last := work.Last(w.Steps[stop.Prompt.At:], (*work.Step).Acts); last != nil && delivers(last) {
		return nil
	}
	return []Finding{f}
}

// isPlaceholder reports whether a reply is only a note that stands in for one, as "[empty reply]" is.
func isPlaceholder(reply string) bool {
	const longest = 20
	return len(reply) <= longest && strings.HasPrefix(reply, "[") && strings.HasSuffix(reply, "]") && strings.Contains(reply, " ")
}

func delivers(st *work.Step) bool {
	return (st.Attempts(work.Commit) || st.Attempts(work.Push) || st.Attempts(work.PullRequest)) && st.Call.Outcome != model.Failed
}

// openTodos finds the items that the last request left open. An agent that has delivered
// the work, or gone on to other work, has only not kept its list.
func (s *session) openTodos() []Finding {
	todos, changed := s.work().Todos()
	open := slices.DeleteFunc(todos, func(todo model.Todo) bool { return !todo.Open() })
	if len(open) == 0 || changed.Inherited {
		return nil
	}
	movesOn := func(st *work.Step) bool { return delivers(st) || work.Begins(st.Event) }
	if work.First(s.work().Steps[changed.At:], movesOn) != nil {
		return nil
	}
	f := s.finding(OpenTodos, s.threadOf(changed), changed.Event)
	f.Count, f.Quote = len(open), quote(open[0].Text)
	f.Summary = "The todo list ended with " + terminal.Plural(len(open), "open item")
	return []Finding{f}
}

// unchecked finds a last change to the code after which nothing was run that could have
// checked it: any command that does more than look might, and so might a commit's hooks.
func (s *session) unchecked() []Finding {
	w := s.work().Standing()
	change := w.LastChange(true)
	if change == nil || change.File == "" || change.Inherited {
		return nil
	}
	mayCheck := func(st *work.Step) bool {
		return st.IsRun() && (st.Acts() || st.Call.Check != "") || st.Via == model.UserShell ||
			st.Call != nil && (st.Call.Action == model.MCP || st.Call.Action == model.Subagent)
	}
	if work.First(w.Steps[change.At:], mayCheck) != nil {
		return nil
	}
	f := s.finding(Unchecked, s.threadOf(change.Step), change.Event)
	f.Summary, f.Quote = "The agent ran nothing after its last change to the code", quote(change.File)
	return []Finding{f}
}

// failingChecks finds the checks that a handoff brief would pass on as failing.
func (s *session) failingChecks() []Finding {
	var found []Finding
	for _, failure := range slices.Backward(s.work().Failures()) {
		run := failure.Last()
		// In "build && try it", the failure may be the very thing that was tried.
		tried := run.Call.Check == model.Build && len(run.Call.Steps) > 1
		if failure.End != work.Open || !run.Checks() || tried || run.Inherited {
			continue
		}
		name := s.command(run.Call)
		if !slices.ContainsFunc(found, func(f Finding) bool { return f.Subject == name }) {
			f := s.finding(FailingCheck, s.threadOf(run), run.Event)
			f.Subject, f.Summary, f.Quote = name, "`"+name+"` failed, and was not seen to pass again", quote(run.Call.Cause)
			found = append(found, f)
		}
	}
	return found
}
