package analytics

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work/failure"
	"github.com/agent-history/agent-history/model"
)

// streaks returns a thread's failures, less those of commands that only look
// around: a search that finds nothing has done its job.
//
// Following a failure means parsing the commands after it. That is done only
// where the next run of the same steps or the same command failed too. Any other
// failure is a streak of its own, without a Pass.
func (s *session) streaks(t *thread) []*failure.Streak {
	var failed []*model.Event
	repeated := map[*model.Event]bool{}
	open := map[[2]string]*model.Event{} // the last run by name and by text, if it failed
	for i := range t.events {
		e := &t.events[i]
		if !ran(e) || len(open) == 0 && e.Call.Outcome == model.Passed {
			continue
		}
		name, inspects := s.command(e.Call)
		if inspects || probes(e.Call) {
			continue
		}
		for _, key := range [...][2]string{{name, ""}, {"", e.Call.Command}} {
			if e.Call.Outcome == model.Passed {
				delete(open, key)
				continue
			}
			if before := open[key]; before != nil {
				repeated[before], repeated[e] = true, true
			}
			open[key] = e
		}
		if e.Call.Outcome == model.Failed {
			failed = append(failed, e)
		}
	}
	streaks := follow(t, repeated, s.CWD)
	for _, e := range failed {
		if !repeated[e] {
			streaks = append(streaks, &failure.Streak{Runs: []*model.Event{e}})
		}
	}
	return streaks
}

func ran(e *model.Event) bool {
	return e.Call != nil && e.Call.Action == model.Shell && !e.Echo && (e.Call.Outcome == model.Passed || e.Call.Outcome == model.Failed)
}

// probes reports whether a command was run to see how it fails: it is no check,
// and prints its own exit code.
func probes(c *model.Call) bool { return c.Check == "" && strings.Contains(c.Command, "$?") }

// follow returns the streaks that some of a thread's failures make.
func follow(t *thread, failures map[*model.Event]bool, cwd string) []*failure.Streak {
	if len(failures) == 0 {
		return nil
	}
	var runs []model.Event
	for i := range t.events {
		if e := &t.events[i]; ran(e) && (failures[e] || len(runs) > 0 && e.Call.Outcome == model.Passed) {
			runs = append(runs, *e)
		}
	}
	return failure.Streaks(runs, cwd)
}

// keptFailing tells being stuck from making progress. A few failures, each for
// another reason, and then a pass is how work gets done.
func keptFailing(streak *failure.Streak) bool {
	const many = 5
	runs := streak.Runs
	if len(runs) < 2 || len(runs) >= many || streak.Pass == nil {
		return len(runs) > 1
	}
	var causes []string
	for _, run := range runs {
		cause := shell.ErrorSignature(run.Call.Cause)
		if slices.Contains(causes, cause) {
			return true
		}
		causes = append(causes, cause)
	}
	return false
}

// failures returns the commands that kept failing, and the errors that would be
// worth preventing if other sessions met them too.
func (s *session) failures(t *thread) []Finding {
	var found []Finding
	for _, streak := range s.streaks(t) {
		last := streak.Last().Call
		name, _ := s.command(last)
		stuck := keptFailing(streak)
		if stuck {
			f := s.failing(FailingCommand, t, streak.Runs)
			f.Subject, f.Summary = name, fmt.Sprintf("%s failed %d times in a row", name, f.Count)
			if streak.Pass != nil {
				f.Summary += " before it passed"
			}
			if last.Check != "" {
				f.Remedy = "After two failed attempts, have the agent find the cause before it edits again."
			}
			found = append(found, f)
		}
		// Tests and builds are run to find what is not done yet.
		if stuck || last.Check != model.Test && last.Check != model.Build {
			found = append(found, s.errors(t, streak, name)...)
		}
	}
	return found
}

// errors returns a finding for each cause in a streak.
func (s *session) errors(t *thread, streak *failure.Streak, command string) []Finding {
	var causes []string
	runs := map[string][]*model.Event{}
	for _, run := range streak.Runs {
		if cause := shell.CauseKey(run.Call.Cause); cause != "" && !isVerdict(run.Call.Cause) {
			if runs[cause] = append(runs[cause], run); len(runs[cause]) == 1 {
				causes = append(causes, cause)
			}
		}
	}
	found := make([]Finding, len(causes))
	for i, cause := range causes {
		found[i] = s.failing(RecurringError, t, runs[cause])
		found[i].Subject, found[i].Summary = strings.Clone(cause), command+" failed with "+cause
		if streak.Last().Call.Check == model.Lint {
			found[i].Remedy = "Add a rule to AGENTS.md, so that new code passes this check the first time."
		}
	}
	return found
}

// isVerdict reports whether a cause is only the runner's "FAIL pkg 0.3s", which
// failures of every kind share.
func isVerdict(cause string) bool {
	words := strings.Fields(cause)
	if len(words) == 0 || words[0] != "FAIL" {
		return false
	}
	_, err := time.ParseDuration(words[len(words)-1])
	return len(words) == 1 || len(words) == 3 && err == nil
}

// failing makes a finding of some failed runs.
func (s *session) failing(kind Kind, t *thread, runs []*model.Event) Finding {
	f := s.finding(kind, t, runs...)
	f.Quote = quote(runs[len(runs)-1].Call.Cause)
	for _, run := range runs {
		f.spend(t, run.N, retry(t, run))
	}
	return f
}

// retry returns where the work on a failure ended: at the next attempt, if that
// came in the same turn, and else with the step that followed.
func retry(t *thread, run *model.Event) int {
	for e := t.Event(run.N + 1); e != nil && e.Turn == run.Turn; e = t.Event(e.N + 1) {
		if ran(e) && (slices.Equal(e.Call.Steps, run.Call.Steps) || e.Call.Check != "" && e.Call.Check == run.Call.Check) {
			return e.N
		}
	}
	return min(run.N+1, t.events[len(t.events)-1].N)
}
