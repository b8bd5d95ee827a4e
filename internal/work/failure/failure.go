// Package failure follows failed commands to the runs that resolved them.
//
// A failure is resolved only by a later pass of the same command or of a wider
// one. What was done in between is the fix: the edits, since the command right
// after a failure is usually a grep.
package failure

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// A Streak is one command failing, once or again and again, until it passes.
type Streak struct {
	Runs []*model.Event // the failed runs, in order
	Pass *model.Event   // the run that resolved them; nil if none has

	script *shell.Script   // what failed
	left   *shell.Script   // the part of it that has not passed since
	tried  []*shell.Script // passes that left is known to outlast
}

// Last returns the latest failed run.
func (s *Streak) Last() *model.Event { return s.Runs[len(s.Runs)-1] }

// Streaks finds the streaks among events, in the order in which they began.
// cwd is the folder in which the commands were started. The result points into
// events.
func Streaks(events []model.Event, cwd string) []*Streak {
	var all, open []*Streak
	scripts := map[string]*shell.Script{}
	for i := range events {
		e := &events[i]
		if !isRun(e) {
			continue
		}
		run := run{Event: e, cwd: cwd, scripts: scripts}
		switch e.Call.Outcome {
		case model.Failed:
			if j := slices.IndexFunc(open, run.repeats); j >= 0 {
				run.extend(open[j])
				continue
			}
			s := run.begin()
			all, open = append(all, s), append(open, s)
		case model.Passed:
			open = slices.DeleteFunc(open, run.resolves)
		default:
		}
	}
	return all
}

// Follow returns the streak that begins with the thread's event [mN], or nil if
// that is no failed command. It reads no further than the pass.
func Follow(t *model.Thread, n int, cwd string) *Streak {
	first := t.Event(n)
	if first == nil || !isRun(first) || first.Call.Outcome != model.Failed {
		return nil
	}
	r := run{Event: first, cwd: cwd, scripts: map[string]*shell.Script{}}
	s := r.begin()
	for n++; s.Pass == nil && t.Event(n) != nil; n++ {
		switch r.Event = t.Event(n); {
		case !isRun(r.Event):
		case r.Call.Outcome == model.Failed && r.repeats(s):
			r.extend(s)
		case r.Call.Outcome == model.Passed:
			r.resolves(s)
		}
	}
	return s
}

func isRun(e *model.Event) bool { return e.Call != nil && e.Call.Action == model.Shell && !e.Echo }

// A run is a command that is parsed only if it has to be, and only once however
// often it is run.
type run struct {
	*model.Event
	cwd     string
	scripts map[string]*shell.Script
}

func (r *run) parsed() *shell.Script {
	script := r.scripts[r.Call.Command]
	if script == nil {
		script = shell.Parse(r.Call.Command).In(r.cwd)
		r.scripts[r.Call.Command] = script
	}
	return script
}

func (r *run) begin() *Streak {
	return &Streak{Runs: []*model.Event{r.Event}, script: r.parsed(), left: r.parsed()}
}

func (r *run) extend(s *Streak) { s.Runs, s.left, s.tried = append(s.Runs, r.Event), r.parsed(), nil }

func (r *run) repeats(s *Streak) bool {
	last := s.Last().Call
	return last.Command == r.Call.Command ||
		slices.Equal(last.Steps, r.Call.Steps) && shell.Covers(r.parsed(), s.script) && shell.Covers(s.script, r.parsed())
}

func (r *run) resolves(s *Streak) bool {
	last := s.Last().Call
	if last.Command != r.Call.Command {
		related := last.Check != "" && r.Call.Check != "" ||
			slices.ContainsFunc(r.Call.Steps, func(step string) bool { return slices.Contains(last.Steps, step) })
		if !related || slices.Contains(s.tried, r.parsed()) {
			return false
		}
		if s.left = shell.Uncovered(r.parsed(), s.left); s.left != nil {
			s.tried = append(s.tried, r.parsed())
			return false
		}
	}
	s.Pass = r.Event
	return true
}

// Fix returns the calls among events that changed something after the failed
// run [mN] and before the pass: edits, and commands that neither look around
// nor check. It is empty for a streak that is unresolved.
func (s *Streak) Fix(events []model.Event, n int) []*model.Event {
	if s.Pass == nil {
		return nil
	}
	var fix []*model.Event
	start, _ := slices.BinarySearchFunc(events, n+1, func(e model.Event, n int) int { return e.N - n })
	for i := start; i < len(events) && events[i].N < s.Pass.N; i++ {
		if e := &events[i]; e.Call != nil && !e.Echo && (edits(e.Call) || acts(e.Call)) {
			fix = append(fix, e)
		}
	}
	return fix
}

// edits reports whether c changed more than the agent's own plan.
func edits(c *model.Call) bool {
	return c.Changed() && (len(c.Paths) != 1 || !project.IsPlan(c.Paths[0]))
}

func acts(c *model.Call) bool {
	return c.Action == model.Shell && c.Outcome == model.Passed && c.Check == "" &&
		slices.ContainsFunc(c.Steps, func(step string) bool { return !shell.Inspects(step) })
}
