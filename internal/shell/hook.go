package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/model"
)

// A HookCheck is a check that git ran from a hook.
type HookCheck struct {
	Name    string // a command or a title, as the output gives it; empty if it gives none
	Check   model.Check
	Outcome model.Outcome // Passed or Failed
}

// hookRows are the lines in which hook managers report one check each:
// pre-commit and prek, overcommit, lefthook, hk and lint-staged.
var hookRows = sync.OnceValue(func() [2]*regexp.Regexp {
	const name = `(\w[^.]*(?:\.\w[^.]*)*?)`
	row := func(word, bracketed, symbol string) *regexp.Regexp {
		return regexp.MustCompile(`^(?:` + name + `\.{3,}(?:` + word + `|\[\w+\] ` + bracketed + `)|(?:` + symbol + `) +(\w.*?)(?: \(.*\))?)$`)
	}
	return [2]*regexp.Regexp{row("Passed", "OK", `✔\x{FE0F}?|\[COMPLETED\]`), row("Failed", "FAILED", `🥊|✗|✖|\[FAILED\]`)}
})

// HookChecks returns the checks that the output shows the hooks of a commit or
// a push to have run.
func (s *Script) HookChecks(output string) []HookCheck {
	if !s.any((*Command).runsHooks) {
		return nil
	}
	if checks := managedChecks(output); len(checks) > 0 || s.Check() != "" {
		return checks // anything else may be the output of the script's own checks
	}
	e := scan(output)
	accepted := e.last(func(m mark) bool { return m.progress == passedAll && m.check == "" }) > 0
	failure := e.last(func(m mark) bool { return m.check != "" && (m.reportsFailure() || m.namesFailure()) })
	refused := failure > 0 && (!accepted || strings.Contains(output, "error: failed to push"))
	checks := announcedChecks(output)
	if refused && len(checks) > 0 {
		checks[len(checks)-1].Outcome = model.Failed // a hook stops at its first failure
	}
	if len(checks) > 0 || s.quotes() {
		return checks
	}
	return summedChecks(e, refused)
}

func (c *Command) runsHooks() bool {
	return c.tool == "git" && set("commit push").has(c.verb) && !set("--no-verify -n").hasAny(c.args)
}

// managedChecks returns the checks that a hook manager has listed.
func managedChecks(output string) []HookCheck {
	var checks []HookCheck
	for line := range lines(output) {
		if !strings.Contains(line, "...") && !startsWithAny(line, "✔", "🥊", "✗", "✖", "[") {
			continue
		}
		for i, outcome := range [...]model.Outcome{model.Passed, model.Failed} {
			row := hookRows()[i].FindStringSubmatch(line)
			if row == nil {
				continue
			}
			name := row[1] + row[2]
			check := checkOfName(name)
			if row[1] != "" { // a tick alone may be a test's, but this is a hook's
				check = cmp.Or(check, model.Lint)
			}
			checks = addHookCheck(checks, HookCheck{name, check, outcome})
		}
	}
	return checks
}

// announcedChecks returns the checks whose commands a task runner has printed: "$ tsc --noEmit".
func announcedChecks(output string) []HookCheck {
	var checks []HookCheck
	for line := range lines(output) {
		if startsWithAny(line, "$ ", "> ") {
			checks = addHookCheck(checks, HookCheck{line[2:], Parse(line[2:]).Check(), model.Passed})
		}
	}
	return checks
}

// summedChecks returns a check without a name for each kind of summary in an output.
func summedChecks(e *evidence, refused bool) []HookCheck {
	var checks []HookCheck
	for _, kind := range [...]model.Check{model.Lint, model.Build, model.Test} {
		failure := e.last(func(m mark) bool { return m.check == kind && (m.reportsFailure() || m.namesFailure()) })
		success := e.last(func(m mark) bool { return m.check == kind && m.isSuccess() })
		switch {
		case refused && failure > 0:
			checks = append(checks, HookCheck{Check: kind, Outcome: model.Failed})
		case success > 0:
			checks = append(checks, HookCheck{Check: kind, Outcome: model.Passed})
		}
	}
	return checks
}

// addHookCheck adds c if it is a check, in place of an earlier run of it.
func addHookCheck(checks []HookCheck, c HookCheck) []HookCheck {
	const most = 50
	checks = slices.DeleteFunc(checks, func(earlier HookCheck) bool { return earlier.Name == c.Name })
	if c.Check == "" || len(checks) == most {
		return checks
	}
	return append(checks, c)
}
