package work

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// Acts reports whether a call sets out to do more than look around, however it
// ended: it is an edit, or a command with a step that does not merely inspect.
func Acts(c *model.Call) bool {
	return c.Action == model.Edit || c.Action == model.Write ||
		c.Action == model.Shell && slices.ContainsFunc(c.Steps, func(step string) bool { return !shell.Inspects(step) })
}

// MayWrite reports whether a call is a command that may have written to files: it
// does more than look around and check.
func MayWrite(c *model.Call) bool {
	writes := func(step shell.Command) bool { return step.Check == "" && !shell.Inspects(step.Signature) }
	return c.Action == model.Shell &&
		(strings.Contains(c.Command, ">") || slices.ContainsFunc(shell.Parse(c.Command).Commands(), writes))
}

// IsRun reports whether the step is a shell command, other than one of ours.
func (st *Step) IsRun() bool { return st.Call != nil && st.Call.Action == model.Shell && !st.Echo }

// Acts reports whether the step is a call that [Acts], other than one of ours.
func (st *Step) Acts() bool { return st.Call != nil && !st.Echo && st.callActs() }

// callActs remembers [Acts], which is asked of a run for each failure that is open.
func (st *Step) callActs() bool {
	return st.acts.get(func() bool { return Acts(st.Call) })
}

// Looks reports whether a run only looks around. One of builtins alone, such as
// "exit 2", neither looks nor acts.
func (st *Step) Looks() bool { return len(st.Call.Steps) > 0 && !st.callActs() }

// Checks reports whether the step is a test, lint or build that was run on the
// work, and not declined, cancelled or run on the code as it was before.
func (st *Step) Checks() bool {
	if !st.IsRun() || st.Call.Check == "" {
		return false
	}
	return st.Call.Outcome != model.Rejected && st.Call.Outcome != model.Cancelled && !st.Baseline
}

// followStash takes in the next step, and reports whether it is a check of the code
// as it was before the work: "git stash; make test; git stash pop", in one call or three.
func (s *Session) followStash(st *Step) (baseline bool) {
	if !st.IsRun() {
		s.stashed = s.stashed && !st.IsPrompt() && !st.Acts()
		return false
	}
	for _, step := range st.Call.Steps {
		switch step {
		case "git stash", "git stash push", "git stash save":
			s.stashed = true
		case "git stash pop", "git stash apply", "git pull", "git rebase", "git merge":
			s.stashed = false
		default:
			baseline = baseline || s.stashed && st.Call.Check != "" && !shell.Inspects(step)
		}
	}
	return baseline
}

// Script returns a run's command, which is parsed once however often it was run.
func (s *Session) Script(run *Step) *shell.Script {
	key := [2]string{run.Call.Command, run.Call.Detail}
	script := s.scripts[key]
	if script == nil {
		if s.scripts == nil {
			s.scripts = map[[2]string]*shell.Script{}
		}
		script = shell.Of(run.Call, s.CWD)
		s.scripts[key] = script
	}
	return script
}

// MainCommands returns what a script is run for: its checks, else its commands
// that do more than look around, else all.
func MainCommands(script *shell.Script) []shell.Command {
	for _, minor := range []func(shell.Command) bool{
		func(c shell.Command) bool { return c.Check == "" },
		func(c shell.Command) bool { return c.Nested || shell.Inspects(c.Signature) },
	} {
		if main := slices.DeleteFunc(slices.Clone(script.Commands()), minor); len(main) > 0 {
			return main
		}
	}
	return script.Commands()
}
