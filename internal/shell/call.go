package shell

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/agent-history/agent-history/model"
)

// Version grows whenever this package would judge a recorded call differently.
const Version = 3

// Checks are the commands that the user has declared to be checks. Each is the
// start of a command: "./ci.sh fast" also stands for "bash ci.sh fast -v".
type Checks struct {
	Test, Lint, Build []string
}

// Version identifies the rules by which k judges: this package's, and its own.
func (k Checks) Version() string {
	return fmt.Sprintf("%d.%08x", Version, crc32.ChecksumIEEE(fmt.Appendf(nil, "%q", k)))
}

// Parse is like the function [Parse], and knows the declared checks.
func (k Checks) Parse(command string) *Script {
	r := reader{script: &Script{declared: k}}
	r.read(command, place{vouched: true, ends: true})
	return r.script
}

// Judge works out a recorded call's Steps, Check, Outcome and Cause again, from
// its command, its exit code, the agent's report and its whole output. Judging
// a call twice changes nothing.
func (k Checks) Judge(call *model.Call, output string) {
	switch {
	case call.Action == model.Shell:
		script := k.Parse(call.Command)
		call.Steps, call.Check = script.Steps(), script.Check()
		script.Conclude(&call.Ending, output)
	case call.Outcome == model.Failed:
		call.Cause = Cause(output)
	}
}

// Conclude replaces the outcome that the agent reported by the one that the
// evidence shows. A call that has not ended stays as it is.
func (s *Script) Conclude(end *model.Ending, output string) {
	reported := cmp.Or(end.Reported, end.Outcome)
	if reported == model.NoResult {
		return
	}
	if end.ExitCode != nil && reported == model.Cancelled && *end.ExitCode != 0 {
		reported = model.Failed // the exit code says whether it was interrupted
	}
	end.Outcome, end.Cause = s.Judge(reported, end.ExitCode, output)
	if end.Reported = ""; end.ExitCode == nil && end.Outcome != reported {
		end.Reported = reported
	}
}

// of returns what c is declared to verify, if anything.
func (k Checks) of(c *Command) model.Check {
	starts := func(declared string) bool {
		commands := Parse(declared).commands
		if len(commands) != 1 {
			return false
		}
		d := &commands[0]
		return d.Signature == c.Signature && len(d.args) <= len(c.args) && slices.Equal(d.args, c.args[:len(d.args)])
	}
	switch {
	case slices.ContainsFunc(k.Test, starts):
		return model.Test
	case slices.ContainsFunc(k.Lint, starts):
		return model.Lint
	case slices.ContainsFunc(k.Build, starts):
		return model.Build
	}
	return ""
}
