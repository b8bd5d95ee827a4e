package work

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// An End says why a failure is over.
type End string

// The ends. With the first three, [Failure.By] is the run that worked.
const (
	Open End = "" // nothing shows that it is over

	Passed    End = "passed"    // the same command passed, or one that does at least as much
	Corrected End = "corrected" // the command was at fault, and another form of it, or another way, worked
	Hooked    End = "hooked"    // git ran that kind of check from a hook, and it passed

	Superseded  End = "superseded"  // after a change, it or its like was run again and did not fail
	Shipped     End = "shipped"     // the work was committed, pushed or proposed all the same
	Expected    End = "expected"    // it was run to see it fail
	Preexisting End = "preexisting" // it failed without the session's changes too, or in files that they do not touch
	LeftBehind  End = "left behind" // the work went on without it
)

// The evidence for an end is structural wherever it can be: what was run, edited and
// delivered afterwards, and whether the agent ended its turn. Its own words, which we
// read only in English, settle what that leaves open.

// settle works out the end of each failure that no run has ended. What the agent said
// when it ended its turn is taken to be about the last of them.
func (s *Session) settle(open []*Failure) {
	slices.SortFunc(open, func(a, b *Failure) int { return b.Last().At - a.Last().At })
	var explained *Step
	for _, f := range open {
		if f.Last().Looks() { // a search that finds nothing has done its job
			f.End = LeftBehind
			continue
		}
		a := s.aftermathOf(f.Last())
		if f.End = s.endOf(f.Last(), a); a.report == nil || a.report == explained {
			continue
		}
		unproven := f.End == LeftBehind || f.End == Superseded || f.End == Shipped && !s.deliveredAnyway(f.Last())
		if unproven && a.requests == 0 && speech.ReportsFailure(s.Text(a.report)) {
			f.End = Open
		}
		if f.End == Open {
			explained = a.report
		}
	}
}

func (s *Session) endOf(failed *Step, a aftermath) End {
	switch {
	case s.deliveredAnyway(failed):
		return Shipped
	case isExperiment(failed.Call):
		return Expected
	case s.blocksDelivery(failed, a):
		return Open
	case a.rerun:
		return Superseded
	case a.report != nil && a.remark != nil && speech.ExpectsFailure(s.Text(a.remark)):
		return Expected
	case failed.Call.Check != "" && s.isPreexisting(failed, a):
		return Preexisting
	case a.delivered:
		return Shipped
	case a.isStillOpen(failed):
		return Open
	}
	return LeftBehind
}

// deliveredAnyway reports whether a failed run's output shows the last thing that it
// set out to deliver.
func (s *Session) deliveredAnyway(failed *Step) bool {
	made := s.Delivered(failed)
	for _, step := range slices.Backward(failed.Call.Steps) {
		if kind := deliveryKind(step); kind != "" {
			return slices.ContainsFunc(made, func(d Delivery) bool { return d.Kind == kind })
		}
	}
	return false
}

// blocksDelivery reports whether the work still waits for a commit, a push or a pull
// request that failed. Whose fault that is makes no difference.
func (s *Session) blocksDelivery(failed *Step, a aftermath) bool {
	if dealtWith := a.delivered || a.requests > 0 || a.edited && a.report != nil; dealtWith || !failed.attemptsAny() {
		return false
	}
	output := s.Text(failed)
	return !strings.Contains(output, "nothing to commit") && !strings.Contains(output, "no changes added to commit")
}

// isExperiment reports whether a script expects to fail: it is no check and prints
// its own exit code, or it runs a check on a planted fault and puts the file back.
func isExperiment(c *model.Call) bool {
	if c.Check == "" {
		return strings.Contains(c.Command, "$?")
	}
	commands := shell.Parse(c.Command).Commands()
	check := slices.IndexFunc(commands, func(c shell.Command) bool { return c.Check != "" })
	plants := func(c shell.Command) bool { return !shell.Inspects(c.Signature) }
	restores := func(c shell.Command) bool {
		return slices.Contains([]string{"cp", "mv", "git checkout", "git restore", "Copy-Item", "Move-Item"}, c.Signature)
	}
	return check > 0 && slices.ContainsFunc(commands[:check], plants) && slices.ContainsFunc(commands[check:], restores)
}

// isPreexisting reports whether a check fails without the session's changes too: on
// the stashed work, by the agent's word, or for a linter, in a file that the finished
// work did not touch. A test or a build can break far from the edit.
func (s *Session) isPreexisting(failed *Step, a aftermath) bool {
	c := failed.Call
	failsAlike := func(st *Step) bool {
		return st.Baseline && st.Call.Outcome == model.Failed && shell.CauseKey(st.Call.Cause) == shell.CauseKey(c.Cause)
	}
	if First(s.Steps, failsAlike) != nil || a.remark != nil && speech.Disowns(s.Text(a.remark)) {
		return true
	}
	if a.report == nil {
		return false
	}
	return c.Check == model.Lint && s.isUntouched(fileOf(c.Cause)) || speech.DisownsFailure(s.Text(a.report))
}

// fileOf returns the name of the file in "src/a.go:3:1: ...", or "".
func fileOf(cause string) string {
	file, rest, _ := strings.Cut(strings.ReplaceAll(cause, `\`, "/"), ":")
	if path.Ext(file) == "" || strings.ContainsAny(file, " (") || strings.IndexAny(rest, "0123456789") != 0 {
		return ""
	}
	return path.Base(file)
}

// isUntouched reports whether the session edited files, and none of this name.
func (s *Session) isUntouched(name string) bool {
	touches := func(st *Step) bool {
		named := func(file string) bool { return strings.HasSuffix(file, name) }
		return st.Acts() && slices.ContainsFunc(st.Call.Paths, named) || st.MayEdit() && strings.Contains(st.Call.Command, name)
	}
	return name != "" && s.LastChange(false) != nil && First(s.Steps, touches) == nil
}
