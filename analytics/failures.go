package analytics

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// ownRuns returns the runs of a failure that a thread made itself. A command that
// only looks around has none: a search that finds nothing has done its job.
func ownRuns(t *thread, failure *work.Failure) (runs []*model.Event) {
	for _, run := range failure.Runs {
		if run.Subagent == t.Subagent && !run.Inherited && run.Acts() && failure.End != work.Expected {
			runs = append(runs, run.Event)
		}
	}
	return runs
}

func ran(e *model.Event) bool {
	return e.Call != nil && e.Call.Action == model.Shell && !e.Echo && (e.Call.Outcome == model.Passed || e.Call.Outcome == model.Failed)
}

// keptFailing tells being stuck from making progress. A few failures, each for
// another reason, and then a pass is how work gets done.
func keptFailing(runs []*model.Event, passed bool) bool {
	const many = 5
	if len(runs) < 2 || len(runs) >= many || !passed {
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
	for _, failure := range s.work().Failures() {
		runs, passed := ownRuns(t, failure), failure.By != nil
		if len(runs) == 0 {
			continue
		}
		last := failure.Last().Call
		name, _ := s.command(last)
		stuck := keptFailing(runs, passed)
		if stuck {
			f := s.failing(FailingCommand, t, runs)
			f.Subject, f.Summary = name, fmt.Sprintf("%s failed %d times in a row", name, f.Count)
			if passed {
				f.Summary += " before it passed"
			}
			if last.Check != "" {
				f.Remedy = "After two failed attempts, have the agent find the cause before it edits again."
			}
			found = append(found, f)
		}
		// Tests and builds are run to find what is not done yet.
		if stuck || last.Check != model.Test && last.Check != model.Build {
			found = append(found, s.errors(t, runs, name)...)
		}
	}
	return found
}

// errors returns a finding for each cause among failed runs.
func (s *session) errors(t *thread, failed []*model.Event, command string) []Finding {
	var causes []string
	runs := map[string][]*model.Event{}
	for _, run := range failed {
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
		if failed[len(failed)-1].Call.Check == model.Lint {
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
