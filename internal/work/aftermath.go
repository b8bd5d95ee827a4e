package work

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// An aftermath is what followed a failed run.
type aftermath struct {
	guilty []model.Check // the kinds of check that may be the one that failed

	remark   *Step // the agent's next words
	report   *Step // those with which it ended its turn; nil if it has not
	requests int   // that began since
	acts     int   // edits and commands that did not fail

	edited    bool
	changed   bool // files were edited, or a command may have written to them
	rerun     bool // after such a change, its like was run and did not fail
	likePass  bool // a check of its kind passed
	partPass  bool // only some of its tests passed, and nothing shows that the failed one is among them
	delivered bool
	movedOn   bool // the lead agent has spoken, and tried something else
}

// aftermathOf stops at a rerun that another request has followed: the failure is over then,
// whatever else was said or done.
func (s *Session) aftermathOf(failed *Step) (a aftermath) {
	a.guilty = s.guiltyChecks(failed)
	spoke := false
	for i := failed.At + 1; i < len(s.Steps); i++ {
		st := &s.Steps[i]
		if st.Begins() {
			a.requests++
		}
		if a.remark == nil && st.Subagent == failed.Subagent && st.Kind == model.Assistant {
			a.remark = st
		}
		spoke = spoke || st.Lead && st.Kind == model.Assistant
		a.movedOn = a.movedOn || spoke && (st.Acts() || !failed.Lead)
		if st.Acts() {
			s.noteAct(&a, failed, st)
		}
		if a.rerun && a.requests > 0 {
			return a
		}
	}
	a.report = s.reportAfter(failed)
	return a
}

// reportAfter returns the words with which a failed run's thread next ended a turn, or nil.
func (s *Session) reportAfter(failed *Step) *Step {
	var last *Step
	for i := failed.At + 1; i < len(s.Steps); i++ {
		switch st := &s.Steps[i]; {
		case st.IsPrompt() && st.Via != model.MidTurn:
			if s.concludes(last) {
				return last
			}
			last = nil
		case st.Subagent == failed.Subagent && (st.Kind == model.Assistant || st.Kind == model.Signal || st.Call != nil):
			last = st
		}
	}
	if s.concludes(last) {
		return last
	}
	return nil
}

func (s *Session) guiltyChecks(failed *Step) (kinds []model.Check) {
	if failed.Call.Check == "" {
		return nil
	}
	script := s.Script(failed)
	if !slices.ContainsFunc(script.Commands(), func(c shell.Command) bool { return c.Check != "" && c.Check != failed.Call.Check }) {
		return []model.Check{failed.Call.Check} // without reading the output
	}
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

// concludes reports whether st is the agent's words, and they can end a turn.
func (s *Session) concludes(st *Step) bool {
	return st != nil && st.Kind == model.Assistant && s.StateAfter(st) != Intending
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
		a.rerun = !a.partPass && (a.changed || fixes) || blameOf(failed.Call).holds(c.Command)
		a.likePass = a.likePass || c.Outcome == model.Passed
	}
	a.edited = a.edited || len(s.Edited(st)) > 0
	a.changed = a.changed || a.edited || c.Check == "" && st.IsRun() && !st.attemptsAny()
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

// isStillOpen reports whether the work has not gone on without a failed run. An agent
// that ends its turn has dealt with what it did not leave as it was.
func (a *aftermath) isStillOpen(failed *Step) bool {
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
