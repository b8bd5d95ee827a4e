package handoff

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// followedRuns is how many of a session's failed runs a brief goes back over. It lists
// only the newest few, and a hook cannot wait for thousands to be followed to their ends.
const followedRuns = 100

// unresolved returns the failures that nothing has shown to be gone, newest first.
func (w *runs) unresolved() (list []Run) {
	failures := slices.SortedFunc(slices.Values(w.failures), func(a, b *work.Failure) int { return b.Last().At - a.Last().At })
	for _, f := range failures {
		if len(list) == listed {
			break
		}
		gone := f.End != work.Open && f.End != work.Preexisting && f.End != work.LeftBehind
		inFlight := w.inFlight(f)
		if gone && !inFlight {
			continue
		}
		again := w.retried(f.Last())
		inFlight = inFlight || w.isCutOffAt(again)
		if f.Last().Looks() && !inFlight {
			continue
		}
		r := w.failure(f)
		r.Pressing, r.Preexisting = f.End == work.Open || inFlight, f.End == work.Preexisting && !inFlight
		r.overtaken = f.End == work.LeftBehind && w.mayBeMended(f.Last())
		if again != nil {
			r.Retried = new(again.Pointer())
		}
		// A check that is rerun between edits is being fixed, and is no dead end.
		edits := func(st *work.Step) bool { return st.Acts() && st.Call.Changed() }
		r.givenUp = f.End == work.LeftBehind && r.Times > 1 && work.First(w.Steps[f.Runs[0].At:f.Last().At], edits) == nil
		list = append(list, r)
	}
	return list
}

func (w *runs) failure(f *work.Failure) Run {
	r := w.run(f.Last())
	if r.Times = len(f.Runs); f.By != nil {
		worked := w.run(f.By)
		r.Instead = &Quote{Pointer: worked.Pointer, Text: worked.label()}
	}
	return r
}

// inFlight reports whether a failure belongs to the step at which the work was cut
// off: the agent has said nothing since. Where another command worked and we cannot tell
// that it did the same job, the reader is told of both.
func (w *runs) inFlight(f *work.Failure) bool {
	const steps = 20
	run := f.Last()
	if w.stop.Call == nil || !run.Lead || w.stop.Call.At-run.At > steps {
		return false
	}
	if f.By != nil && shell.Covers(w.Script(f.By), w.Script(run)) {
		return false
	}
	unspoken := work.First(w.Steps[run.At:], func(st *work.Step) bool { return st.Kind == model.Assistant || st.Kind == model.User }) == nil
	return unspoken && slices.Contains([]work.End{work.Open, work.Corrected, work.Superseded, work.LeftBehind}, f.End)
}

// mayBeMended reports whether a failed lint or build was followed by a change, and then by a check that passed.
func (w *runs) mayBeMended(failed *work.Step) bool {
	if failed.Call.Check == model.Test {
		return false
	}
	change := work.First(w.Steps[failed.At+1:], func(st *work.Step) bool { return st.MayEdit() || len(w.Edited(st)) > 0 })
	passes := func(st *work.Step) bool { return st.Checks() && st.Call.Outcome == model.Passed }
	return change != nil && work.First(w.Steps[change.At:], passes) != nil
}

// isCutOffAt reports whether the work was cut off at or just after a step, which may be nil.
func (w *runs) isCutOffAt(st *work.Step) bool {
	const steps = 5
	return st != nil && w.stop.State != work.Answered && w.stop.At != nil && w.stop.At.At-st.At <= steps
}

// corrected returns the commands that the next agent may get wrong too.
func (w *runs) corrected() (list []Run) {
	for _, f := range slices.Backward(w.failures) {
		if f.End != work.Corrected || !f.By.Acts() || w.inFlight(f) || len(list) == listed {
			continue
		}
		r := w.failure(f)
		known := slices.ContainsFunc(list, func(have Run) bool { return have.Error == r.Error })
		if !known && shell.Misused(r.Error) && startedWrongly(r.Command, f.By.Call.Command) {
			list = append(list, r)
		}
	}
	return list
}

// startedWrongly reports whether a short command worked once its program or a flag was
// dropped or replaced. A slip in another argument is not worth a line.
func startedWrongly(failed, worked string) bool {
	words, kept := strings.Fields(failed), strings.Fields(worked)
	dropped := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(kept, word) })
	short := len(failed) <= labelLength && len(worked) <= labelLength
	return short && len(dropped) == 1 && (dropped[0] == words[0] || strings.HasPrefix(dropped[0], "-"))
}

// retried finds the last run of a failed check that shows no result, or nil.
func (w *runs) retried(failed *work.Step) *work.Step {
	return work.Last(w.Steps[failed.At+1:], func(st *work.Step) bool {
		return st.Checks() && st.Call.Outcome == model.Unknown && shell.Covers(w.Script(st), w.Script(failed))
	})
}

// deadEnds returns what was declined, taken back or given up, newest first.
func (w *runs) deadEnds(unresolved []Run) (list []Run) {
	const lookBack = 3000 // steps, which are days of work; each may be compared with all later ones
	for i := len(w.Steps) - 1; i >= max(len(w.Steps)-lookBack, 0) && len(list) < listed; i-- {
		st := &w.Steps[i]
		if !st.Acts() {
			continue
		}
		if j := slices.IndexFunc(unresolved, func(r Run) bool { return r.givenUp && r.Pointer == st.Pointer() }); j >= 0 {
			list = append(list, unresolved[j])
		} else if why := w.dropped(st); why != "" {
			r := w.run(st)
			r.Error, r.Check = why, ""
			list = append(list, r)
		}
	}
	return list
}

// isLastTry reports whether a failed edit is of the last request, and nothing after it
// may have changed a file.
func (w *runs) isLastTry(edit *work.Step) bool {
	goesOn := func(st *work.Step) bool { return st.Begins() || st.MayEdit() || st.Acts() && !st.IsRun() }
	return work.First(w.Steps[edit.At+1:], goesOn) == nil
}

// dropped says why a call ended an approach, or is empty.
func (w *runs) dropped(st *work.Step) string {
	editedAgain := func(file string) bool {
		return work.First(w.Steps[st.At:], func(later *work.Step) bool { return slices.Contains(w.Edited(later), file) }) != nil
	}
	if files := slices.DeleteFunc(w.Reverted(st), editedAgain); len(files) > 0 {
		return "took back the edits of " + strings.Join(files, ", ")
	}
	c := st.Call
	ofTheWork := func(file string) bool { _, ok := project.WorkFile(w.Folder(), file); return ok }
	if c.Outcome == model.Failed && !st.IsRun() && st.Lead && slices.ContainsFunc(c.Paths, ofTheWork) && w.isLastTry(st) {
		return "did not apply, and was not tried again"
	}
	if c.Outcome != model.Rejected || !st.Lead || len(c.Paths) > 0 && !slices.ContainsFunc(c.Paths, ofTheWork) {
		return ""
	}
	redone := work.First(w.Steps[st.At+1:], func(later *work.Step) bool {
		if !later.Acts() || later.Call.Outcome == model.Rejected {
			return false
		}
		if st.IsRun() {
			return later.IsRun() && shell.SameAim(w.Script(later), w.Script(st))
		}
		return slices.Equal(later.Call.Paths, c.Paths)
	})
	next := work.First(w.Steps[st.At:], func(st *work.Step) bool { return st.Kind == model.User || st.Kind == model.Assistant })
	current := w.stop.Prompt == nil || st.At > w.RequestOf(w.stop.Prompt).Steps[0].At
	switch {
	case redone != nil:
	case next != nil && next.Via == model.Declining && (current || speech.Decides(next.Text)):
		return "declined: " + next.Text
	case current && c.Check == "": // declining a check only saves time
		return "declined"
	}
	return ""
}
