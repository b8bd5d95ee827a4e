package shell

import "github.com/agent-history/agent-history/model"

// A HookCheck is a check that git ran from a hook.
type HookCheck struct {
	Name    string // as the output gives it; empty if it gives none
	Check   model.Check
	Outcome model.Outcome // Passed or Failed
}

// HookChecks returns the checks that the output shows a commit's or a push's
// hooks to have run, in a script that runs no check itself.
func (s *Script) HookChecks(output string) []HookCheck {
	if s.Check() != "" || !s.any((*Command).runsHooks) {
		return nil
	}
	seen, outcome := scan(output), model.Passed
	if id, _ := Committed(output); id == "" && seen.failed {
		outcome = model.Failed
	}
	var checks []HookCheck
	if seen.linted {
		checks = append(checks, HookCheck{Check: model.Lint, Outcome: outcome})
	}
	if seen.tested {
		checks = append(checks, HookCheck{Check: model.Test, Outcome: outcome})
	}
	return checks
}

func (c *Command) runsHooks() bool {
	return c.tool == "git" && set("commit push").has(c.verb) && !set("--no-verify -n").hasAny(c.args)
}
