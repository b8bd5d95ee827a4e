package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// The functions here judge a command by the output, where no exit code speaks for it.

// verdictOfCheck ranks the evidence: a runner's report of failure, then its
// report of success, then error-like lines, and last the absence of all these.
func (r *run) verdictOfCheck(c *Command) model.Outcome {
	if c.runner.is(listsFiles) {
		return r.verdictOfList(c)
	}
	// None may also mean that the run never got as far as its tests.
	if n, _ := strconv.Atoi(strings.TrimSpace(r.output)); n > 0 && len(r.commands) == 1 && c.view.countsFailures(c.runner) {
		return model.Failed
	}
	e, success := r.evidence(), r.success(c)
	switch {
	case r.blames(c, success):
		return model.Failed
	case success > 0:
		return model.Passed // errors beside it are what the tests have logged
	case e.lastError > e.last(mark.isSuccess) && r.errorEnds(c):
		return model.Failed
	case r.nothingAgainst(c):
		return model.Passed
	}
	return model.Unknown
}

// success returns the number of the line that shows that c has succeeded, or 0.
func (r *run) success(c *Command) int {
	e := r.evidence()
	unfinished := e.last(func(m mark) bool { return m.progress == beganPart })
	last := 0
	for _, p := range e.marks {
		if !p.isSuccess() || !p.speaksFor(c) {
			continue
		}
		if !compatible(p.runner, c.runner) && r.any(func(other *Command) bool { return other.Check != "" && compatible(p.runner, other.runner) }) {
			continue // tools of different languages share some lines, but this one is the other's
		}
		// Parts make a whole if the failure of another would have been seen.
		if p.progress == passedAll || p.line > unfinished && c.view.showsFailures(cmp.Or(p.runner, c.runner), c.usualSigns(), e.lines) {
			last = max(last, p.line)
		}
	}
	if r.running && last < e.lines-linesAfterSummary {
		return 0
	}
	return last
}

// linesAfterSummary is how far from its end a runner may sum up.
const linesAfterSummary = 5

func (c *Command) usualSigns() []string {
	if c.Check == model.Test {
		return []string{"FAIL", "1 failed"}
	}
	return []string{"a.c:1:2: error: no name"}
}

// blames reports whether the output shows a failure that may be c's, given the
// line of its success.
func (r *run) blames(c *Command, success int) bool {
	e := r.evidence()
	summed := e.last(func(m mark) bool { return m.progress == passedAll && m.isAboutTests() })
	return slices.ContainsFunc(e.marks, func(p placed) bool {
		switch {
		case !p.reportsFailure() && !p.namesFailure(), r.belongsToAnother(p.mark, c, success > 0):
			return false
		case r.quotes():
			return p.line > success && (p.reportsFailure() || !p.isAboutTests())
		case p.weight == failedTest:
			return p.line > summed // else it has passed when it was tried again
		case p.weight == diagnostic && c.Check == model.Test:
			return success == 0
		case p.weight == diagnostic:
			return p.line > success || !c.isOwn() && c.runner.is(silent)
		}
		return true
	})
}

// belongsToAnother reports whether the failure m fits another command of the script better than c.
func (r *run) belongsToAnother(m mark, c *Command, succeeded bool) bool {
	fits := func(c *Command) bool {
		if m.check == "" && m.runner != nil {
			return m.runner == c.runner
		}
		return c.Check != "" && compatible(m.runner, c.runner) && m.isAboutTests() == (c.Check == model.Test)
	}
	if !succeeded && c.Check == model.Test && !m.isAboutTests() && m.check != "" {
		return false // tests don't build either
	}
	return !fits(c) && r.any(func(other *Command) bool { return other != c && fits(other) && !r.proves(other) })
}

// errorEnds reports whether an error that is stated is what ended c. Tests log
// errors, so for them the end of the output has to be in sight.
func (r *run) errorEnds(c *Command) bool {
	e := r.evidence()
	switch {
	case r.quotes():
		return complains(r.output, c.tool)
	case c.Check != model.Test:
		return true
	}
	cut := c.view.head > 0 && e.lines >= c.view.head
	return !r.running && (!cut && !c.view.mangled && len(c.view.searches) == 0 || Misused(Cause(r.output)))
}

// nothingAgainst reports whether c would have shown a failure, and shows none.
func (r *run) nothingAgainst(c *Command) bool {
	const shortestTail = 3 // fewer lines may miss a runner's last words
	e := r.evidence()
	view := c.view
	if othersFill := len(view.searches) > 0 && len(r.commands) > 1; othersFill || c.runner.is(silent) {
		view.head = 0 // its first lines would have been about the failure
	}
	switch {
	case r.running, r.unrecorded(), e.elsewhere, view.mute, !view.showsFailures(c.runner, c.usualSigns(), e.lines):
		return false
	case c.Check == model.Test && slices.Contains(c.Wrappers, "timeout"):
		return false // it dies without a word
	case e.blank:
		return c.Check != model.Test || len(c.view.searches) > 0 || c.runner.is(announces|silent)
	case c.view.tail > 0 && c.view.tail < shortestTail && len(r.commands) == 1:
		return false
	case c.runner.is(silent) && len(r.commands) == 1 && c.view.tail > 0 && e.lines >= c.view.tail-1:
		return false // it had much to say, and the start is cut off
	case len(c.view.searches) > 0, c.runner.is(announces):
		return e.lastError == 0 || r.quotes() || e.lastError < e.last(mark.isSuccess)
	case c.runner.is(silent) && len(r.commands) > 1:
		return true // the others have printed the rest
	}
	return c.Check != model.Test && e.worst == none
}

// verdictOfList judges a formatter that lists the files that it would change.
func (r *run) verdictOfList(c *Command) model.Outcome {
	for line := range lines(r.output) {
		if set(".go .sh .bash").has(path.Ext(line)) && !strings.ContainsAny(line, " \t") {
			if r.quotes() {
				return model.Unknown
			}
			return model.Failed
		}
	}
	if r.code == 0 && c.vouched || r.nothingAgainst(c) {
		return model.Passed
	}
	return model.Unknown
}

// verdictOfAction judges a command that is no check.
func (r *run) verdictOfAction(c *Command) model.Outcome {
	// Beside other commands, and with a code of 0, a complaint is beside the point.
	matters := len(r.commands) == 1 || r.code != 0 && r.Check() == ""
	complaint, looks := matters && complains(r.output, c.tool), Inspects(c.Signature)
	switch {
	case looks && complaint:
		return model.Failed
	case r.unrecorded(), looks && r.running:
		return model.Unknown
	case looks:
		return model.Passed
	}
	e := r.evidence()
	own := func(m mark) bool { return c.runner != nil && m.runner == c.runner }
	failure := e.last(func(m mark) bool { return own(m) && m.weight != none })
	onlyQuoted, announced := r.quotes() && r.code == 0, c.task && c.runner.is(announces)
	switch success := e.last(func(m mark) bool { return own(m) && m.progress == passedAll }); {
	case failure > success && !onlyQuoted:
		return model.Failed
	case success > 0:
		return model.Passed
	case complaint:
		return model.Failed
	case r.Check() != "" && r.code == 0, r.running, e.elsewhere:
		return model.Unknown
	case !r.quotes() && e.endsInError():
		return model.Failed
	case c.opaque() && !announced, e.worst > none && !r.quotes():
		return model.Unknown
	}
	return model.Passed
}

// unrecorded reports whether the transcript may hold no result at all.
func (r *run) unrecorded() bool { return r.code == exitUnknown && r.output == "" }

// quotes reports whether the script prints text that others wrote, in which an
// error says nothing about this run.
func (s *Script) quotes() bool { return s.any((*Command).quotes) }

func (c *Command) quotes() bool {
	const terse set = "ls pwd which wc date status branch rev-parse version"
	if c.Nested || c.writes || terse.has(c.tool) || terse.has(c.verb) || set("--stat --check --name-only").hasAny(c.args) {
		return false
	}
	return Inspects(c.Signature) || c.verb == "api" || set("curl wget journalctl").has(c.tool)
}

// complains reports whether output starts or ends with an error that tool or
// the shell reports about itself: "cat: a.txt: No such file or directory".
func complains(output, tool string) bool {
	output = strings.TrimSpace(output)
	first, _, _ := strings.Cut(output, "\n")
	last := output[strings.LastIndexByte(output, '\n')+1:]
	return slices.ContainsFunc([]string{first, last}, func(line string) bool {
		speaker, _, _ := strings.Cut(line, ":")
		switch {
		case len(line) >= maxLine:
			return false
		case speaker == tool, isShell(speaker):
			return hasTrouble(line) || isSystemError(line)
		case tool == "git":
			return speaker == "fatal" || speaker == "error" && line == first
		}
		return multiplexers.has(tool) && (line == first || tool == "gh") && classify(line).weight == stated
	})
}
