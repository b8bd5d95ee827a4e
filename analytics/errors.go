package analytics

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// errors returns a finding for each cause of failure that would be worth preventing
// if other sessions met it too. A bug that a test or a compiler finds is none.
func (s *session) errors() []Finding {
	type key struct{ subagent, subject string }
	var found []Finding
	places := map[key]int{}
	add := func(run *work.Step, d diagnosis, end int) {
		t := s.threadOf(run)
		i, known := places[key{run.Subagent, d.subject}]
		if !known {
			i, found = len(found), append(found, s.finding(RecurringError, t))
			places[key{run.Subagent, d.subject}] = i
		}
		f := &found[i]
		if !known || d.ground > f.advice.ground {
			f.Subject, f.Summary, f.advice = strings.Clone(d.subject), d.summary, d.advice
		}
		if !known || !shell.IsSummary(run.Call.Cause) {
			f.Quote = quote(run.Call.Cause)
		}
		f.Count, f.Messages, f.Time = f.Count+1, append(f.Messages, run.N), s.when(run.Time)
		f.spend(t, run.N, end)
	}
	w := s.work()
	for i := range w.Steps {
		st := &w.Steps[i]
		if st.Call == nil || st.Call.Outcome != model.Failed || st.Call.Cause == "" || st.Inherited || st.Echo {
			continue
		}
		if d := diagnose(w, st); d.subject != "" {
			add(st, d, s.threadOf(st).detour(st.Event))
		}
	}
	return found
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
