package shell

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// A placed mark knows the number of its line, from 1.
type placed struct {
	mark
	line int
}

// evidence is what an output shows of how its commands ended.
type evidence struct {
	lines     int
	blank     bool // the commands printed nothing
	elsewhere bool // what they printed is not all here
	worst     weight
	lastError int // the line of the last error that is stated without indentation
	// marks holds the last line of each sort, which keeps it short.
	marks []placed
}

func scan(output string) *evidence {
	e := &evidence{blank: true}
	for line := range lines(output) {
		e.lines++
		text := unindented(line)
		if text == "" || isHarnessNote(text) {
			continue
		}
		if pointsElsewhere(text) {
			e.elsewhere = true
			continue
		}
		e.blank = false
		m := classify(line)
		e.worst = max(e.worst, m.weight)
		if m.weight == stated && (len(text) == len(line) || m.runner != nil) {
			e.lastError = e.lines
		}
		if m.progress != 0 || m.weight != none && m.weight != mention {
			e.note(m)
		}
	}
	return e
}

func (e *evidence) note(m mark) {
	m.test = ""
	if i := slices.IndexFunc(e.marks, func(p placed) bool { return p.mark == m }); i >= 0 {
		e.marks[i].line = e.lines
	} else {
		e.marks = append(e.marks, placed{m, e.lines})
	}
}

// last returns the number of the last line that matches, or 0.
func (e *evidence) last(match func(mark) bool) int {
	line := 0
	for _, p := range e.marks {
		if p.line > line && match(p.mark) {
			line = p.line
		}
	}
	return line
}

// endsInError reports whether a program has given up near the end of the output,
// where it may have added its usage or a backtrace.
func (e *evidence) endsInError() bool {
	const ending = 40
	// A count of "5 issues" may be an answer, if no linter was run.
	reported := e.last(func(m mark) bool {
		return m.namesFailure() || m.reportsFailure() && (m.runner != nil || m.isAboutTests())
	})
	return max(e.lastError, reported) > max(e.last(mark.isSuccess), e.lines-ending)
}

// reportsFailure reports whether m is a runner's own word that something failed.
func (m mark) reportsFailure() bool { return m.weight == summary || m.weight == count }

// namesFailure reports whether m is a finding or a failed test.
func (m mark) namesFailure() bool { return m.weight >= diagnostic }

func (m mark) isSuccess() bool { return m.progress >= passedPart }

// isAboutTests reports whether m speaks of tests, and not of lint or a build.
func (m mark) isAboutTests() bool { return m.check == model.Test }

// speaksFor reports whether m, a line of success, can be the verdict of the check c.
func (m mark) speaksFor(c *Command) bool {
	switch {
	case m.check == "": // a task runner's, or git's
		return m.runner == c.runner || c.isOwn() && m.runner.is(announces)
	case c.Check == model.Test:
		return m.isAboutTests()
	}
	// Tests that ran were built, and a task that ends in tests has come that far.
	return !m.isAboutTests() || c.Check == model.Build || c.isOwn()
}

// hasLine reports whether output has a line that is text.
func hasLine(output, text string) bool {
	for line := range strings.Lines(output) {
		if strings.TrimSpace(line) == text {
			return true
		}
	}
	return false
}
