package handoff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work/failure"
	"github.com/agent-history/agent-history/model"
)

// followedCalls is how many of the last commands and edits are searched for
// failures. Each pass is compared with each open failure, and a hook has
// milliseconds. It spans days of work.
const followedCalls = 600

// failures returns what still fails, and what was tried and dropped.
func (w *work) failures() (unresolved, deadEnds []Run) {
	first := max(len(w.calls)-followedCalls, 0)
	open := map[*model.Event]*failure.Streak{}
	for _, s := range failure.Streaks(w.calls[first:], w.cwd) {
		if s.Pass == nil && acts(s.Last().Call) {
			open[s.Last()] = s
		}
	}
	passed := map[string]bool{} // the commands that passed after the place of the walk
	for i := len(w.calls) - 1; i >= first; i-- {
		e := &w.calls[i]
		if s := open[e]; s != nil && len(unresolved) < listed {
			r := w.run(i)
			r.Times, r.Retried = len(s.Runs), w.retried(i)
			r.Pressing = w.presses(i, &r)
			unresolved = append(unresolved, r)
			if r.Times > 1 && (r.Check == "" || !w.editedSince(s.Runs[0], i)) {
				deadEnds = append(deadEnds, r)
			}
		}
		if why := w.dropped(i); why != "" && !passed[e.Call.Command] && len(deadEnds) < listed {
			r := w.run(i)
			r.Error = why
			deadEnds = append(deadEnds, r)
		}
		if e.Call.Action == model.Shell && e.Call.Outcome == model.Passed {
			passed[e.Call.Command] = true
		}
	}
	return unresolved, deadEnds
}

// presses reports whether the unresolved failure r, at a place, is still the
// next agent's concern. A command that is no check is while it is recent and no
// other form of it has worked.
func (w *work) presses(at int, r *Run) bool {
	failed, later := &w.calls[at], w.calls[at+1:]
	if r.Check == "" {
		return failure.Recent(failed, later) && r.Retried == nil && r.Subagent == ""
	}
	return failure.Presses(failed, later)
}

// retried finds a later run that bears on the failure at a place and does not
// resolve it: for a check the same command with no verdict, and otherwise the
// same programs passing with other arguments.
func (w *work) retried(at int) *Ref {
	failed := w.calls[at].Call
	for i := len(w.calls) - 1; i > at; i-- {
		c := w.calls[i].Call
		if failed.Check == "" && c.Outcome == model.Passed && sharesAction(failed, c) ||
			failed.Check != "" && c.Outcome == model.Unknown && c.Check != "" && shell.Covers(shell.Parse(c.Command), shell.Parse(failed.Command)) {
			return new(w.ref(&w.calls[i]))
		}
	}
	return nil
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

// editedSince reports whether a file was edited between first and a place. A
// check that is rerun between edits is being fixed, and is no dead end.
func (w *work) editedSince(first *model.Event, at int) bool {
	for i := at; &w.calls[i] != first; i-- {
		if w.calls[i].Call.Changed() {
			return true
		}
	}
	return false
}

// dropped says why the call at a place ended an approach, or is empty.
func (w *work) dropped(at int) string {
	e := &w.calls[at]
	switch c := e.Call; {
	case c.Outcome == model.Rejected && acts(c) && w.subagents[c] == "":
		if len(c.Paths) > 0 && !slices.ContainsFunc(c.Paths, func(file string) bool { _, ok := project.WorkFile(w.root, file); return ok }) {
			return ""
		}
		if words := w.objection(e.N); words != "" {
			return "declined: " + words
		}
		if c.Check == "" && w.retried(at) == nil { // declining a check only saves time
			return "declined"
		}
	case c.Outcome == model.Passed && c.Action == model.Shell:
		if files := w.reverted(at); len(files) > 0 {
			return "took back the edits of " + strings.Join(files, ", ")
		}
	}
	return ""
}

// objection returns what the user said on declining [mN].
func (w *work) objection(n int) string {
	for e := w.main.Event(n + 1); e != nil && e.Kind != model.Assistant; e = w.main.Event(e.N + 1) {
		if e.Kind == model.User {
			if e.Via == model.Declining {
				return e.Text
			}
			break
		}
	}
	return ""
}

// reverted returns the files whose uncommitted edits the command at a place threw away.
func (w *work) reverted(at int) []string {
	c := w.calls[at].Call
	if !slices.ContainsFunc(c.Steps, func(step string) bool { return step == "git checkout" || step == "git restore" || step == "git reset" }) {
		return nil
	}
	var targets []string
	for _, command := range shell.Parse(c.Command).Commands() {
		has := func(word string) bool { return slices.Contains(command.Words, word) }
		switch {
		case command.Signature == "git reset" && has("--hard"):
			targets = append(targets, ".")
		case has("--staged"), has("--ours"), has("--theirs"):
		case command.Signature == "git checkout", command.Signature == "git restore":
			targets = append(targets, command.Words[2:]...)
		}
	}
	var files []string
	for i := at - 1; i >= 0 && len(targets) > 0 && !slices.Contains(w.calls[i].Call.Steps, "git commit"); i-- {
		if edit := w.calls[i].Call; edit.Changed() && len(edit.Paths) > 0 {
			rel, ok := project.WorkFile(w.root, edit.Paths[0])
			if ok && !slices.Contains(files, rel) && slices.ContainsFunc(targets, func(target string) bool { return names(target, rel) }) {
				files = append(files, rel)
			}
		}
	}
	return files
}

// names reports whether a command's argument stands for a file or a folder above it.
func names(argument, file string) bool {
	argument = cmp.Or(strings.Trim(strings.TrimPrefix(argument, "./"), "/"), ".")
	return argument == "." || strings.Contains("/"+file+"/", "/"+argument+"/") || strings.HasSuffix(argument, "/"+file)
}
