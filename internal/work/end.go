package work

import (
	"path"
	"slices"
	"strings"
	"unicode"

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
		unproven := f.End == LeftBehind || f.End == Shipped && !s.deliveredAnyway(f.Last())
		if unproven && a.requests == 0 && speech.ReportsFailure(s.Text(a.report)) {
			f.End = Open
		}
		if f.End == Open {
			explained = a.report
		}
	}
}

// An aftermath is what followed a failed run.
type aftermath struct {
	guilty []model.Check // the kinds of check that may be the one that failed

	remark   *Step // the agent's next words
	report   *Step // those with which it ended its turn; nil if it has not
	requests int   // that began since
	acts     int   // edits and commands that did not fail

	changed   bool // files were edited, or a command may have written to them
	rerun     bool // after such a change, its like was run and did not fail
	likePass  bool // a check of its kind passed
	partPass  bool // only some of its tests passed, and nothing shows that the failed one is among them
	delivered bool
	movedOn   bool // the lead agent has spoken, and tried something else
}

func (s *Session) aftermathOf(failed *Step) (a aftermath) {
	a.guilty = s.guiltyChecks(failed)
	var last *Step // of the failed run's thread
	spoke := false
	for i := failed.At + 1; i < len(s.Steps); i++ {
		st := &s.Steps[i]
		if st.IsPrompt() && st.Via != model.MidTurn && a.report == nil {
			a.report = s.concluding(last)
		}
		if Begins(st.Event) {
			a.requests++
		}
		if st.Subagent == failed.Subagent && (st.Kind == model.Assistant || st.Kind == model.Signal || st.Call != nil) {
			last = st
		}
		if a.remark == nil && st == last && st.Kind == model.Assistant {
			a.remark = st
		}
		spoke = spoke || st.Lead && st.Kind == model.Assistant
		a.movedOn = a.movedOn || spoke && (st.Acts() || !failed.Lead)
		if st.Acts() {
			s.noteAct(&a, failed, st)
		}
	}
	if a.report == nil {
		a.report = s.concluding(last)
	}
	return a
}

func (s *Session) guiltyChecks(failed *Step) (kinds []model.Check) {
	if failed.Call.Check == "" {
		return nil
	}
	script := s.Script(failed)
	for i, verdict := range script.Verdicts(failed.Call, s.Text(failed)) {
		if check := script.Commands()[i].Check; check != "" && verdict == model.Failed {
			kinds = append(kinds, check)
		}
	}
	if kinds == nil {
		return []model.Check{failed.Call.Check}
	}
	return kinds
}

// concluding returns st if it is the agent's words, and they can end a turn.
func (s *Session) concluding(st *Step) *Step {
	if st == nil || st.Kind != model.Assistant || s.StateAfter(st) == Intending {
		return nil
	}
	return st
}

func (s *Session) noteAct(a *aftermath, failed, st *Step) {
	c := st.Call
	if c.Outcome != model.Passed && c.Outcome != model.Unknown {
		return
	}
	a.acts++
	isGuilty := func(c shell.Command) bool { return slices.Contains(a.guilty, c.Check) }
	again := st.Checks() && !a.rerun && slices.ContainsFunc(s.Script(st).Commands(), isGuilty)
	if again && shell.SameAim(s.Script(st), s.Script(failed)) {
		fixes := strings.Contains(c.Command, "fix") // "npm run lint:fix" is the change and the check in one
		a.partPass = s.isOtherPart(st, failed)
		a.rerun = !a.partPass && (a.changed || fixes) || blamesCommand(failed.Call, c)
		a.likePass = a.likePass || c.Outcome == model.Passed
	}
	a.changed = a.changed || len(s.Edited(st)) > 0 || c.Check == "" && st.IsRun() && !st.attemptsAny()
	a.delivered = a.delivered || st.attemptsAny()
}

// isOtherPart reports whether a run has only a part of a failed run's tests, and
// names neither the test nor the file that the error does.
func (s *Session) isOtherPart(run, failed *Step) bool {
	const shortest = 4 // bytes of a name
	if run.Call.Check != model.Test || !shell.Covers(s.Script(failed), s.Script(run)) || shell.Covers(s.Script(run), s.Script(failed)) {
		return false
	}
	names := strings.FieldsFunc(failed.Call.Cause, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return !slices.ContainsFunc(names, func(name string) bool {
		return len(name) >= shortest && !strings.Contains(failed.Call.Command, name) && strings.Contains(run.Call.Command, name)
	})
}

func (s *Session) endOf(failed *Step, a aftermath) End {
	switch {
	case s.deliveredAnyway(failed):
		return Shipped
	case isExperiment(failed.Call):
		return Expected
	case failed.attemptsAny() && !a.delivered && a.requests == 0 && !s.hadNothingToDeliver(failed):
		return Open
	case a.rerun:
		return Superseded
	case a.report != nil && a.remark != nil && speech.ExpectsFailure(s.Text(a.remark)):
		return Expected
	case failed.Call.Check != "" && s.isPreexisting(failed, a):
		return Preexisting
	case a.delivered:
		return Shipped
	case a.presses(failed):
		return Open
	}
	return LeftBehind
}

// presses reports whether the work has not gone on without a failed run. An agent
// that ends its turn has dealt with what it did not leave as it was.
func (a *aftermath) presses(failed *Step) bool {
	// A command that is no check is one step of many, and soon done another way. A check
	// is a verdict on the code, and stands while the agent works on that.
	const actsAfterCommand, actsAfterCheck = 3, 20
	c, finished := failed.Call, a.report != nil
	switch {
	case !failed.Lead && (finished || a.movedOn), finished && shell.Misused(c.Cause):
		return false
	case c.Check == "" && finished:
		return a.acts == 0 && a.requests == 0 && !failed.attemptsAny()
	case c.Check == "":
		return a.acts <= actsAfterCommand && a.requests == 0 && !a.movedOn
	case finished:
		return !a.changed && !a.likePass || a.partPass && a.requests == 0
	}
	return a.requests <= 1 && (!a.likePass || a.acts <= actsAfterCheck)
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

func (s *Session) hadNothingToDeliver(failed *Step) bool {
	output := s.Text(failed)
	return strings.Contains(output, "nothing to commit") || strings.Contains(output, "no changes added to commit")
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
	file, _, located := strings.Cut(strings.ReplaceAll(c.Cause, `\`, "/"), ":")
	if c.Check == model.Lint && located && path.Ext(file) != "" && !strings.ContainsAny(file, " (") {
		files := s.Files()
		if len(files) > 0 && !slices.ContainsFunc(files, func(edited string) bool { return path.Base(edited) == path.Base(file) }) {
			return true
		}
	}
	return speech.DisownsFailure(s.Text(a.report))
}

// corrects reports whether a passed run does what a failed one was meant to, where
// the command was at fault and not the code.
func (s *Session) corrects(run, failed *Step) bool {
	if failed.Call.Check != "" && !blamesCommand(failed.Call, run.Call) {
		return false
	}
	return shell.SameAim(s.Script(run), s.Script(failed)) || failed.Call.Check == "" && resembles(run.Call.Command, failed.Call.Command)
}

// blamesCommand reports whether an error is about the command line: it says so, or
// it quotes an argument that the next attempt does without.
func blamesCommand(failed, next *model.Call) bool {
	quoted := strings.FieldsFunc(" "+failed.Cause+" ", func(r rune) bool { return strings.ContainsRune("'\"`‘’“”„«»", r) })
	for i := 1; i < len(quoted); i += 2 {
		if slices.Contains(strings.Fields(failed.Command), quoted[i]) && !slices.Contains(strings.Fields(next.Command), quoted[i]) {
			return true
		}
	}
	return shell.Misused(failed.Cause)
}

// resembles reports whether two commands differ in at most one word of three, apart
// from the folders in their paths.
func resembles(a, b string) bool {
	const longest = 100 // words
	these, those := strings.Fields(a), strings.Fields(b)
	if len(these) > longest || len(those) > longest {
		return false
	}
	shared := 0
	for _, word := range these {
		if slices.ContainsFunc(those, func(other string) bool { return path.Base(other) == path.Base(word) }) {
			shared++
		}
	}
	return 3*shared >= 2*max(len(these), len(those))
}
