package work

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// An End says why a failure is over.
type End string

// The ends.
const (
	Open       End = ""            // nothing shows that it is over
	Passed     End = "passed"      // the same command passed, or one that does at least as much
	LeftBehind End = "left behind" // the work went on without it
)

// A Failure is one command failing in one thread, once or again and again.
type Failure struct {
	Runs []*Step // the failed runs, in order
	End  End
	By   *Step // the run that worked afterwards; nil if none did

	left  *shell.Script   // the part of the last run that has not passed since
	tried []*shell.Script // the passes that left is known to outlast
}

// Last returns the latest failed run.
func (f *Failure) Last() *Step { return f.Runs[len(f.Runs)-1] }

// mostOpen bounds the failures that are followed at once, since each pass is
// compared with each of them. A session that has more has left the oldest behind.
const mostOpen = 32

// Failures returns the commands that failed, in the order in which they began to.
func (s *Session) Failures() []*Failure {
	if s.followed {
		return s.failures
	}
	s.followed = true
	var open []*Failure
	for i := range s.Steps {
		switch run := &s.Steps[i]; {
		case !run.IsRun(), isBaseline(run.Call):
		case run.Call.Outcome == model.Failed:
			open = s.fail(open, run)
		case run.Call.Outcome == model.Passed:
			open = slices.DeleteFunc(open, func(f *Failure) bool { return s.ends(f, run) })
		}
	}
	for _, f := range open {
		if !s.presses(f.Last()) {
			f.End = LeftBehind
		}
	}
	return s.failures
}

// FailureOf returns the failure that a step is a run of, or nil.
func (s *Session) FailureOf(run *Step) *Failure {
	if !run.IsRun() || run.Call.Outcome != model.Failed {
		return nil
	}
	for _, f := range s.Failures() {
		if slices.Contains(f.Runs, run) {
			return f
		}
	}
	return nil
}

// fail adds a failed run to the open failure that it repeats, or to a new one.
func (s *Session) fail(open []*Failure, run *Step) []*Failure {
	i := slices.IndexFunc(open, func(f *Failure) bool { return s.repeats(run, f.Last()) })
	if i < 0 {
		if len(open) == mostOpen {
			open[0].End, open = LeftBehind, open[1:]
		}
		i, open = len(open), append(open, new(Failure))
		s.failures = append(s.failures, open[i])
	}
	f := open[i]
	f.Runs, f.left, f.tried = append(f.Runs, run), nil, nil
	return open
}

func (s *Session) repeats(run, earlier *Step) bool {
	if run.Subagent != earlier.Subagent || !slices.Equal(run.Call.Steps, earlier.Call.Steps) {
		return false
	}
	a, b := s.Script(run), s.Script(earlier)
	return a == b || shell.Covers(a, b) && shell.Covers(b, a)
}

// ends reports whether a passed run ends f, and if so, notes that in f.
func (s *Session) ends(f *Failure, run *Step) bool {
	failed := f.Last().Call
	if failed.Command != run.Call.Command {
		related := failed.Check != "" && run.Call.Check != "" ||
			slices.ContainsFunc(run.Call.Steps, func(step string) bool { return slices.Contains(failed.Steps, step) })
		if !related || slices.Contains(f.tried, s.Script(run)) {
			return false
		}
		if f.left == nil {
			f.left = s.Script(f.Last())
		}
		if f.left = shell.Uncovered(s.Script(run), f.left); f.left != nil {
			f.tried = append(f.tried, s.Script(run))
			return false
		}
	}
	f.End, f.By = Passed, run
	return true
}

// presses reports whether a failed run that no pass covers is still a concern. A
// check is, unless it was called wrongly and another of its kind has run since, or
// it ran long ago and another has passed: what a task runner covers cannot be seen.
func (s *Session) presses(failed *Step) bool {
	check, wrongly := failed.Call.Check, Misused(failed.Call.Cause)
	if check == "" {
		return s.isRecent(failed) && failed.Subagent == ""
	}
	return !wrongly && s.isRecent(failed) || nil == First(s.Steps[failed.At+1:], func(st *Step) bool {
		return st.IsRun() && st.Call.Check == check && (st.Call.Outcome == model.Passed || wrongly)
	})
}

// isRecent reports whether little work has followed a step.
func (s *Session) isRecent(st *Step) bool {
	const mostPrompts, mostCalls = 1, 19
	prompts, calls := 0, 0
	return nil == First(s.Steps[st.At+1:], func(later *Step) bool {
		if later.IsPrompt() {
			prompts++
		}
		if !later.IsRun() && !later.Acts() {
			return false
		}
		calls++
		return prompts > mostPrompts || calls > mostCalls
	})
}

// Misused reports whether an error is about the command line and not the code.
func Misused(cause string) bool {
	cause = strings.ToLower(cause)
	return slices.ContainsFunc([]string{
		"command not found", "unknown flag", "unknown option", "unknown command", "unrecognized", "not defined: -",
		"missing script", "no rule to make target", "no tasks defined", "[setup failed]",
	}, func(mark string) bool { return strings.Contains(cause, mark) })
}

// Fix returns what was changed between a failed run and the run that worked: edits,
// and commands that neither look around nor check. The command right after a failure
// is usually a search. Fix returns nil if worked is nil.
func (s *Session) Fix(failed, worked *Step) []*Step {
	var fix []*Step
	for i := failed.At + 1; worked != nil && i < worked.At; i++ {
		switch st := &s.Steps[i]; {
		case !st.Acts():
		case st.Call.Changed() && (len(st.Call.Paths) != 1 || !project.IsPlan(st.Call.Paths[0])),
			st.IsRun() && st.Call.Outcome == model.Passed && st.Call.Check == "":
			fix = append(fix, st)
		}
	}
	return fix
}
