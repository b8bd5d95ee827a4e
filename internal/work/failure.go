package work

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A Failure is one command failing in one thread, once or again and again.
type Failure struct {
	Runs []*Step // the failed runs, in order
	End  End
	By   *Step // the run that worked afterwards; nil if none did

	passes int                    // that acted since the last run
	left   *shell.Script          // the part of the last run that has not passed since
	tried  map[*shell.Script]bool // the passes that left is known to outlast
}

// Last returns the latest failed run.
func (f *Failure) Last() *Step { return f.Runs[len(f.Runs)-1] }

// mostOpen bounds the failures that are followed at once, since each pass is
// compared with each of them. A session that has more has left the oldest behind.
const mostOpen = 32

// Failures returns the commands that failed, in the order in which they began to.
func (s *Session) Failures() []*Failure {
	if !s.followed {
		s.failures, s.followed = s.follow(0), true
		for _, f := range s.failures {
			for _, run := range f.Runs {
				run.failure = f
			}
		}
	}
	return s.failures
}

// LatestFailures is like Failures, but knows only of the last so many failed runs.
func (s *Session) LatestFailures(runs int) []*Failure {
	from := len(s.Steps)
	for from > 0 && runs > 0 {
		if from--; s.Steps[from].IsRun() && s.Steps[from].Call.Outcome == model.Failed {
			runs--
		}
	}
	return s.follow(from)
}

func (s *Session) follow(from int) (all []*Failure) {
	var open []*Failure
	for i := from; i < len(s.Steps); i++ {
		switch run := &s.Steps[i]; {
		case !run.IsRun(), run.Baseline:
		case run.Call.Outcome == model.Failed:
			var f *Failure
			if open, f = s.fail(open, run); len(f.Runs) == 1 {
				all = append(all, f)
			}
		case run.Call.Outcome == model.Passed:
			open = slices.DeleteFunc(open, func(f *Failure) bool {
				f.End = s.endBy(f, run)
				if f.End != Open && f.End != LeftBehind {
					f.By = run
				}
				return f.End != Open
			})
		}
	}
	s.settle(open)
	return all
}

// FailureOf returns the failure that a step is a run of, or nil.
func (s *Session) FailureOf(run *Step) *Failure {
	if !run.IsRun() || run.Call.Outcome != model.Failed {
		return nil
	}
	s.Failures()
	return run.failure
}

// fail adds a failed run to the open failure that it repeats, or to a new one.
func (s *Session) fail(open []*Failure, run *Step) ([]*Failure, *Failure) {
	i := slices.IndexFunc(open, func(f *Failure) bool { return s.repeats(run, f.Last()) })
	if i < 0 {
		if len(open) == mostOpen {
			open[0].End, open = LeftBehind, open[1:]
		}
		i, open = len(open), append(open, new(Failure))
	}
	f := open[i]
	*f = Failure{Runs: append(f.Runs, run)}
	return open, f
}

func (s *Session) repeats(run, earlier *Step) bool {
	if run.Subagent != earlier.Subagent || !slices.Equal(run.Call.Steps, earlier.Call.Steps) {
		return false
	}
	a, b := s.Script(run), s.Script(earlier)
	return a == b || shell.Covers(a, b) && shell.Covers(b, a)
}

// endBy says how a passed run ends f, if it does.
func (s *Session) endBy(f *Failure, run *Step) End {
	// A correction comes soon. A later command with the same aim is other work.
	const correctedWithin = 3
	// Only a check is still the same matter after so many other commands.
	const commandWithin = 100
	failed := f.Last()
	if run.Acts() || !failed.Acts() {
		f.passes++
	}
	soon := f.passes <= correctedWithin && run.Subagent == failed.Subagent && run.Turn-failed.Turn <= 1
	switch covers := s.covers(f, run); {
	case covers && (!soon || !rewords(run.Call, failed.Call)):
		return Passed
	case covers, soon && run.Acts() == failed.Acts() && s.corrects(run, failed):
		return Corrected
	case failed.Call.Check != "" && slices.Contains(s.HookChecks(run), failed.Call.Check):
		return Hooked
	case failed.Looks() && !soon, failed.Call.Check == "" && f.passes > commandWithin:
		return LeftBehind
	}
	return Open
}

// covers reports whether a passed run, with those before it, has done all that failed in f.
func (s *Session) covers(f *Failure, run *Step) bool {
	failed := f.Last().Call
	if failed.Command == run.Call.Command {
		return true
	}
	related := failed.Check != "" && run.Call.Check != "" ||
		slices.ContainsFunc(run.Call.Steps, func(step string) bool { return slices.Contains(failed.Steps, step) })
	if !related {
		return false
	}
	script := s.Script(run)
	if f.tried[script] {
		return false
	}
	if f.left == nil {
		f.left, f.tried = s.Script(f.Last()), map[*shell.Script]bool{}
	}
	f.left, f.tried[script] = shell.Uncovered(script, f.left), true
	return f.left == nil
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
