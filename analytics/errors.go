package analytics

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// errors returns a finding for each cause of failure that would be worth preventing
// if other sessions met it too. A bug that a test or a compiler finds is none.
func (s *session) errors(ctx context.Context) []Finding {
	type key struct{ subagent, subject string }
	var found []Finding
	places := map[key]int{}
	w := s.work()
	diagnoses := diagnoseAll(ctx, w)
	for i := range w.Steps {
		run := &w.Steps[i]
		if run.Call == nil || run.Call.Outcome != model.Failed || run.Inherited || diagnoses[run].subject == "" {
			continue
		}
		t, d := s.threadOf(run), diagnoses[run]
		place, known := places[key{run.Subagent, d.subject}]
		if !known {
			place, found = len(found), append(found, s.finding(RecurringError, t))
			places[key{run.Subagent, d.subject}] = place
		}
		f := &found[place]
		if !known || d.ground > f.advice.ground {
			f.Subject, f.Summary, f.advice = strings.Clone(d.subject), d.summary, d.advice
		}
		if !known || !shell.IsSummary(run.Call.Cause) {
			f.Quote = quote(run.Call.Cause)
		}
		f.cite(s, run.Event)
		f.spend(t, run.N, t.detour(run.Event))
	}
	return found
}

// diagnoseAll diagnoses a session's failed calls. It looks for the remedy of each cause
// of a failure once, and of no more than a few, since that goes through the session.
func diagnoseAll(ctx context.Context, w *work.Session) map[*work.Step]diagnosis {
	const mostCauses = 10
	all := map[*work.Step]diagnosis{}
	for _, failure := range w.Failures() {
		if ctx.Err() != nil || failure.End == work.Expected || w.IsPoll(failure) {
			continue
		}
		known := map[string]diagnosis{"": {}}
		for _, run := range failure.Runs {
			if _, seen := known[run.Call.Cause]; !seen && len(known) <= mostCauses {
				known[run.Call.Cause] = diagnose(w, failure, run)
			}
			all[run] = known[run.Call.Cause]
		}
	}
	for i := range w.Steps {
		if c := w.Steps[i].Call; c != nil && c.Action == model.Skill && c.Outcome == model.Failed {
			all[&w.Steps[i]] = diagnoseSkill(c)
		}
	}
	return all
}

// detour returns where the work on a failure ended: at the next attempt, if that came
// soon, and else with the step that followed.
func (t *thread) detour(run *model.Event) int {
	const soon = 12 // events; beyond that, the agent has been at other work too
	for e := t.Event(run.N + 1); e != nil && e.Turn == run.Turn && e.N <= run.N+soon; e = t.Event(e.N + 1) {
		if c := e.Call; c != nil && len(c.Steps) > 0 && c.Outcome != model.Cancelled {
			if slices.Equal(c.Steps, run.Call.Steps) || c.Check != "" && c.Check == run.Call.Check {
				return e.N
			}
		}
	}
	return min(run.N+1, t.events[len(t.events)-1].N)
}
