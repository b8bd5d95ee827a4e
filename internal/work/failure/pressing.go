package failure

import (
	"slices"

	"github.com/agent-history/agent-history/model"
)

// Recent reports whether little work has followed a run. later are the events after it.
func Recent(run *model.Event, later []model.Event) bool {
	const turns, calls = 2, 20
	n := 0
	for i := range later {
		e := &later[i]
		if e.Call == nil || e.Call.Action != model.Shell && e.Call.Action != model.Edit && e.Call.Action != model.Write {
			continue
		}
		if n++; n >= calls || e.Turn-run.Turn >= turns {
			return false
		}
	}
	return true
}

// Presses reports whether the last run of an unresolved check is still a concern.
// It is, unless it was called wrongly and another of its kind has run since, or it
// ran long ago and another has passed: what a task runner covers cannot be seen.
func Presses(run *model.Event, later []model.Event) bool {
	wrongly := Misused(run.Call.Cause)
	return !wrongly && Recent(run, later) || !slices.ContainsFunc(later, func(e model.Event) bool {
		return e.Call != nil && e.Call.Check == run.Call.Check && (e.Call.Outcome == model.Passed || wrongly)
	})
}
