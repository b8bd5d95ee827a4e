package handoff

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// failures returns what no pass has covered, and what was tried and dropped.
func (w *runs) failures() (unresolved, deadEnds []Run) {
	open := map[*work.Step]*work.Failure{}
	for _, f := range w.Failures() {
		if f.By == nil && f.Last().Acts() {
			open[f.Last()] = f
		}
	}
	passed := map[string]bool{} // the commands that passed after the place of the walk
	for i := range slices.Backward(w.Steps) {
		st := &w.Steps[i]
		if !st.Acts() {
			continue
		}
		if f := open[st]; f != nil && len(unresolved) < listed {
			r := w.run(st)
			r.Times, r.Retried = len(f.Runs), w.retried(st)
			r.Pressing = f.End == work.Open && (r.Check != "" || r.Retried == nil)
			unresolved = append(unresolved, r)
			// A check that is rerun between edits is being fixed, and is no dead end.
			edits := func(st *work.Step) bool { return st.Acts() && st.Call.Changed() }
			if r.Times > 1 && (r.Check == "" || work.First(w.Steps[f.Runs[0].At:i], edits) == nil) {
				deadEnds = append(deadEnds, r)
			}
		}
		if !passed[st.Call.Command] && len(deadEnds) < listed {
			if why := w.dropped(st); why != "" {
				r := w.run(st)
				r.Error = why
				deadEnds = append(deadEnds, r)
			}
		}
		if st.IsRun() && st.Call.Outcome == model.Passed {
			passed[st.Call.Command] = true
		}
	}
	return unresolved, deadEnds
}

// retried finds a later run that bears on a failed one and does not resolve it: for
// a check the same command with no verdict, and otherwise the same programs passing
// with other arguments.
func (w *runs) retried(failed *work.Step) *model.Pointer {
	again := work.Last(w.Steps[failed.At+1:], func(st *work.Step) bool {
		if failed.Call.Check == "" {
			return st.IsRun() && st.Call.Outcome == model.Passed && sharesAction(failed.Call, st.Call)
		}
		return st.Checks() && st.Call.Outcome == model.Unknown && shell.Covers(w.Script(st), w.Script(failed))
	})
	if again == nil {
		return nil
	}
	return new(again.Pointer())
}

func sharesAction(a, b *model.Call) bool {
	if strings.HasPrefix(a.Cause, "CONFLICT") && slices.ContainsFunc(b.Steps, endsConflict) {
		return true
	}
	return slices.ContainsFunc(a.Steps, func(step string) bool { return slices.Contains(b.Steps, step) && !shell.Inspects(step) })
}

func endsConflict(step string) bool {
	return slices.ContainsFunc([]string{"git commit", "git rebase", "git merge", "git cherry-pick", "git push"},
		func(verb string) bool { return strings.HasPrefix(step, verb) })
}

// dropped says why a call ended an approach, or is empty.
func (w *runs) dropped(st *work.Step) string {
	c := st.Call
	if files := w.Reverted(st); len(files) > 0 {
		return "took back the edits of " + strings.Join(files, ", ")
	}
	ofTheWork := func(file string) bool { _, ok := project.WorkFile(w.Folder(), file); return ok }
	if c.Outcome != model.Rejected || st.Subagent != "" || len(c.Paths) > 0 && !slices.ContainsFunc(c.Paths, ofTheWork) {
		return ""
	}
	next := work.First(w.Steps[st.At:], func(st *work.Step) bool { return st.Kind == model.User || st.Kind == model.Assistant })
	if next != nil && next.Via == model.Declining {
		return "declined: " + next.Text
	}
	if c.Check == "" && w.retried(st) == nil { // declining a check only saves time
		return "declined"
	}
	return ""
}
