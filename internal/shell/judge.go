package shell

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/model"
)

// Exit codes that shells give to a command ended by a signal.
const (
	exitInterrupted = 130 // Ctrl-C
	exitBrokenPipe  = 141 // head had read enough
)

const exitUnknown = math.MinInt

// A run is a script with what is known of its end.
type run struct {
	*Script
	output  string
	code    int
	running bool // it may not have ended
	// Most runs are judged by their exit code, without a look at the output.
	evidence    func() *evidence
	echoedCodes func() []int
}

func (s *Script) run(code int, output string) *run {
	return &run{
		Script: s, output: output, code: code,
		evidence:    sync.OnceValue(func() *evidence { return scan(output) }),
		echoedCodes: sync.OnceValue(func() []int { return s.echoedCodes(output) }),
	}
}

// Judge says how a run ended, from the agent's word, the exit code and the
// output, and for a failure, the line that says why.
func (s *Script) Judge(reported model.Outcome, exitCode *int, output string) (outcome model.Outcome, cause string) {
	r := s.run(exitUnknown, output)
	switch {
	case reported == model.Rejected, reported == model.Cancelled:
		return reported, ""
	case exitCode != nil:
		r.code = *exitCode
	case reported == model.Passed:
		r.code = 0
	case reported == model.Failed && r.evidence().worst > none:
		return model.Failed, Cause(output) // maybe a timeout or a refusal, not an exit code
	case reported == model.Failed:
		r.code = 1
	}
	return r.withCause(r.outcome())
}

// JudgeSoFar is like Judge for a run that may not have ended. It returns
// NoResult until the output has a verdict.
func (s *Script) JudgeSoFar(output string) (outcome model.Outcome, cause string) {
	r := s.run(exitUnknown, output)
	r.running = true
	if outcome = r.outcome(); outcome == model.Unknown {
		return model.NoResult, ""
	}
	return r.withCause(outcome)
}

// Verdicts says how each of the script's [Script.Commands] ended in a recorded
// call: Passed, Failed or Unknown. Where the output doesn't show which of
// several commands has failed, each that may have is Failed.
func (s *Script) Verdicts(call *model.Call, output string) []model.Outcome {
	if call.Outcome != model.Passed && call.Outcome != model.Failed && call.Outcome != model.Unknown {
		return slices.Repeat([]model.Outcome{model.Unknown}, len(s.commands))
	}
	r := s.run(exitUnknown, output)
	if call.ExitCode != nil {
		r.code = *call.ExitCode
	} else if cmp.Or(call.Reported, call.Outcome) == model.Passed {
		r.code = 0
	}
	verdicts := r.verdicts()
	if call.Outcome != model.Failed {
		return verdicts
	}
	if failed := slices.Index(verdicts, model.Failed); failed >= 0 {
		for i := failed + 1; i < len(verdicts) && s.commands[failed].ends; i++ {
			if verdicts[i] == model.Passed && (s.commands[i].Check == "" || r.success(&s.commands[i]) == 0) {
				verdicts[i] = model.Unknown // it may never have run
			}
		}
		return verdicts
	}
	for i := range verdicts {
		if c := &s.commands[i]; verdicts[i] == model.Unknown && (c.ends || len(verdicts) == 1) {
			verdicts[i] = model.Failed
		}
	}
	return verdicts
}

func (r *run) withCause(outcome model.Outcome) (model.Outcome, string) {
	if outcome != model.Failed {
		return outcome, ""
	}
	if r.Check() == model.CI {
		if job := failedJob(r.output); job != "" {
			return outcome, "CI job failed: " + job
		}
	}
	if r.any(func(c *Command) bool { return c.view.counted }) && len(r.commands) == 1 {
		return outcome, "" // a number is no cause
	}
	return outcome, Cause(r.output)
}

func (r *run) outcome() model.Outcome {
	switch {
	case r.code == exitBrokenPipe:
		r.code = exitUnknown
	case r.code == exitInterrupted, r.code != 0 && strings.HasSuffix(strings.TrimSpace(r.output), "^C"):
		return model.Cancelled
	case r.code == 0, r.code == exitUnknown:
	case r.Check() == model.CI && ciState(r.output) != model.NoResult:
		r.code = exitUnknown // it has listed the jobs, and its code is theirs
	case r.code == 1:
		return r.afterExitOne()
	default:
		return model.Failed
	}
	return r.fromVerdicts()
}

// afterExitOne tells a failure from a search that found nothing.
func (r *run) afterExitOne() model.Outcome {
	var probed, acted, guarded bool // guarded: the last action may never have run
	for _, e := range r.enders {
		if complains(r.output, e.tool) {
			return model.Failed
		}
		acts := !e.probe && !e.quiet
		probed, acted, guarded = probed || e.probe, acted || acts, guarded || probed && acts
	}
	switch {
	case !probed:
		return model.Failed
	case r.Check() != "":
		return r.fromVerdicts()
	case acted && r.evidence().worst >= summary:
		return model.Failed
	case guarded, acted && !r.evidence().blank:
		return model.Unknown
	}
	r.code = 0
	return r.fromVerdicts()
}

// fromVerdicts judges a run whose exit code shows no failure. If it has checks,
// they are what it is about.
func (r *run) fromVerdicts() model.Outcome {
	outcome, checks := model.Passed, r.Check() != ""
	for i, verdict := range r.verdicts() {
		switch c := &r.commands[i]; {
		case verdict == model.Failed && c.tolerated && c.Check == "":
			if !checks {
				outcome = model.Unknown // the script may have expected it
			}
		case verdict == model.Failed:
			return model.Failed
		case verdict == model.Unknown && (c.Check != "" || !checks && r.code != 0):
			outcome = model.Unknown
		}
	}
	if len(r.commands) == 0 && r.code != 0 {
		return model.Unknown
	}
	return outcome
}

func (r *run) verdicts() []model.Outcome {
	verdicts := make([]model.Outcome, len(r.commands))
	for i := range r.commands {
		verdicts[i] = r.verdict(i)
	}
	return verdicts
}

func (r *run) verdict(i int) model.Outcome {
	c := &r.commands[i]
	if c.Check == model.CI {
		return r.verdictOfCI(c)
	}
	if r.proves(c) {
		if c.Check == model.Test && c.isOwn() && endsInFailedTests(r.output) {
			return model.Failed // the project's task has lost its runner's code
		}
		return model.Passed
	}
	if c.witness != (witness{}) {
		if said := r.testimony(i); said != model.Unknown {
			return said
		}
	}
	if c.Check != "" {
		return r.verdictOfCheck(c)
	}
	return r.verdictOfAction(c)
}

// proves reports whether the exit code shows that c has succeeded.
func (r *run) proves(c *Command) bool {
	alwaysZero := c.Check != "" && c.runner.is(listsFiles)
	return r.code == 0 && c.vouched && !alwaysZero
}

// endsInFailedTests reports whether a runner's last summary counts failed tests.
func endsInFailedTests(output string) bool {
	const ending = 1 << 10
	e := scan(output[max(len(output)-ending, 0):])
	return e.last(func(m mark) bool { return m.weight == count && m.isAboutTests() }) > e.last(mark.isSuccess)
}
