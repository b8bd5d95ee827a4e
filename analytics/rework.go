package analytics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// stuck finds the commands that kept failing. A few failures, each for another reason,
// are how work gets done.
func (s *session) stuck() []Finding {
	const many = 5
	var found []Finding
	for _, failure := range s.work().Failures() {
		attempts := longestInOneTurn(s.work().Attempts(failure))
		if len(attempts) < 2 || attempts[0].Inherited {
			continue
		}
		t, causes, again := s.threadOf(attempts[0]), map[string]bool{}, false
		f := s.finding(FailingCommand, t, eventsOf(attempts)...)
		for _, run := range attempts {
			f.spend(t, run.N, t.detour(run.Event))
			if cause := shell.ErrorSignature(run.Call.Cause); !shell.IsSummary(run.Call.Cause) {
				f.Quote, again, causes[cause] = quote(run.Call.Cause), again || causes[cause], true
			}
		}
		if again || len(attempts) >= many {
			f.Subject = s.command(failure.Last().Call)
			f.Summary = fmt.Sprintf("`%s` failed %d times in a row", f.Subject, f.Count)
			found = append(found, f)
		}
	}
	return found
}

// longestInOneTurn leaves out the failures that came about in other work.
func longestInOneTurn(runs []*work.Step) (longest []*work.Step) {
	start := 0
	for i, run := range runs {
		if run.Turn != runs[start].Turn {
			start = i
		}
		if i+1-start > len(longest) {
			longest = runs[start : i+1]
		}
	}
	return longest
}

func eventsOf(steps []*work.Step) []*model.Event {
	events := make([]*model.Event, len(steps))
	for i, st := range steps {
		events[i] = st.Event
	}
	return events
}

// failedEdits finds the edits that did not apply, if there are enough to matter.
func (s *session) failedEdits() []Finding {
	t := s.main()
	edits := t.where(func(e *model.Event) bool {
		return e.Call != nil && (e.Call.Action == model.Edit || e.Call.Action == model.Write) && e.Call.Outcome == model.Failed
	})
	if len(edits) < 2 {
		return nil
	}
	f := s.finding(FailedEdits, t, edits...)
	f.Summary, f.Quote = terminal.Plural(len(edits), "edit")+" did not apply", quote(edits[len(edits)-1].Call.Cause)
	for _, e := range edits {
		f.spend(t, max(e.N-1, t.events[0].N), e.N)
	}
	return []Finding{f}
}

// discards finds the edits that the agent threw away unasked. One that came right after
// a failed check may have undone a fault that was planted to try the check.
func (s *session) discards() []Finding {
	w := s.work()
	asked := map[int]bool{} // by turn
	for _, b := range w.Setbacks() {
		asked[b.Said.Turn] = true
	}
	var found []Finding
	var lastRun *work.Step
	for i := range w.Steps {
		st := &w.Steps[i]
		if !st.IsRun() || st.Subagent != "" {
			continue
		}
		files := w.Reverted(st)
		planted := len(files) == 1 && (st.Checks() || lastRun != nil && lastRun.Checks() && lastRun.Call.Outcome == model.Failed)
		if lastRun = st; len(files) > 0 && !planted && !st.Inherited && !asked[st.Turn] {
			f := s.finding(Discarded, s.main(), st.Event)
			f.Summary = "The changes to " + terminal.Plural(len(files), "file") + " were thrown away"
			f.Quote = quote(strings.Join(slices.Sorted(slices.Values(files)), ", "))
			found = append(found, f)
		}
	}
	return found
}
