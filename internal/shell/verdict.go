package shell

import (
	"iter"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

const (
	// window is how much of each end of an output is read. Compilers put what
	// matters first, and test runners last.
	window = 128 << 10
	// maxLine is how much of a line is read. Longer ones are data.
	maxLine = 600
)

// lines yields the lines at both ends of output, without the prefixes that
// runners add. Indentation is kept.
func lines(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		ends := [2]string{output}
		if len(output) > 2*window {
			_, tail, _ := strings.Cut(output[len(output)-window:], "\n")
			ends = [2]string{output[:window], tail}
		}
		for _, end := range ends {
			for line := range strings.Lines(end) {
				if line = line[:min(len(line), maxLine)]; strings.IndexByte(line, '\x1b') >= 0 {
					line = plain.Text(line)
				}
				if !yield(withoutPrefix(strings.TrimRightFunc(line, unicode.IsSpace))) {
					return
				}
			}
		}
	}
}

// withoutPrefix removes the label that a task runner or a CI log puts before
// each line: "[lint] ", "web:test: ", "api-1  | ", "#8 1.52 ", a timestamp.
func withoutPrefix(line string) string {
	if i := strings.Index(line, "Z "); i >= len("2006-01-02T15:04:05") && isDigit(line[i-1]) &&
		strings.Contains(line[:i], "T") && (isDigit(line[0]) && !strings.Contains(line[:i], " ") || strings.Contains(line[:i], "\t")) {
		line = strings.TrimPrefix(line[i+2:], "##[error]")
	}
	label, rest, ok := strings.Cut(line, " ")
	if !ok || len(label) < 2 {
		return line
	}
	switch last := label[len(label)-1]; {
	case label[0] == '[' && last == ']' && !set("[ERROR] [error] [FAIL] [FATAL]").has(label):
		return rest
	case last == ':' && strings.Count(label, ":") == 2 && !strings.ContainsAny(label, ".()[0123456789"):
		return rest
	case label[0] == '#' && isNumber(label[1:]) && digits(rest) > 0:
		_, rest, _ = strings.Cut(rest, " ")
		return rest
	case isDigit(last) && isName(label) && strings.HasPrefix(strings.TrimLeft(rest, " "), "| "):
		return strings.TrimLeft(rest, " ")[2:]
	}
	return line
}

// A reading is what an output shows of how its commands ended.
type reading struct {
	lines   int
	blank   bool
	worst   weight
	failed  bool // a runner, compiler or linter reported failure
	aborted bool // a program gave up
	// endsWell says that the last verdict was a success.
	endsWell bool

	tested, linted, built bool // a final verdict of success
	partly                bool // a success that more results may follow
	finished              bool // a task runner came to its end
}

func scan(output string) reading {
	r := reading{blank: true}
	for line := range lines(output) {
		r.lines++
		text := unindented(line)
		if text == "" {
			continue
		}
		r.blank = false
		w := weigh(line)
		r.worst = max(r.worst, w)
		r.aborted = r.aborted || w >= stated && len(text) == len(line)
		switch w {
		case summary, count, diagnostic, failedTest:
			r.failed, r.endsWell = true, false
		case none, mention:
			r.endsWell = r.notePass(text) || r.endsWell
		case stated:
		}
	}
	return r
}

// notePass reports whether line tells of a success, and notes its kind.
func (r *reading) notePass(line string) bool {
	if c := line[0]; 'a' <= c && c <= 'z' && !startsWithAny(line, "ok", "test result") {
		return false // spares most lines the rest
	}
	switch {
	case line == "PASS", startsWithAny(line, "ok  \t", "ok \t", "ok\t", "test result: ok.", "PASS "),
		strings.HasPrefix(line, "ok  ") && containsAny(line, "(cached)", "."):
		r.partly = true
	case line == "OK", startsWithAny(line, "OK (", "Passed!", "Test Run Successful", "100% tests passed", "All tests passed", "# fail 0", "ℹ fail 0"),
		isTally(line) && (counts(line, "passed", "passing") || containsAny(line, " 0 failures", "Failures: 0", " 0 fail")):
		r.tested = true
	case startsWithAny(line, "0 issues", "All checks passed", "Success: no issues", "No issues found", "Found 0 errors",
		"0 errors", "All matched files use", "✔ No ESLint", "Your code has been rated at 10"),
		strings.HasSuffix(line, "no offenses detected"), strings.HasSuffix(line, " 0 remaining)."),
		strings.HasPrefix(line, "✖ ") && strings.Contains(line, "(0 errors"):
		r.linted = true
	case startsWithAny(line, "BUILD SUCCESS", "** TEST SUCCEEDED"):
		r.tested, r.linted, r.built = true, true, true
	case startsWithAny(line, "Finished `", "Finished dev", "Finished release"):
		r.linted, r.built = true, true
	case startsWithAny(line, "Build succeeded", "Build complete", "** BUILD SUCCEEDED", "✓ built in", "✓ Compiled",
		"Compiled successfully", "Successfully built", "Built target"):
		r.built = true
	case startsWithAny(line, "Finished in ", "Done in "):
		r.finished = true
	default:
		return false
	}
	return true
}

// passes reports whether the output shows that the check c succeeded, given
// that it shows no failure.
func (r *reading) passes(c *Command) bool {
	whole := !c.view.sifted && (c.view.head == 0 || r.lines < c.view.head)
	tested := r.tested || r.partly && whole
	switch {
	case c.silent() && r.blank:
		return !c.view.mute
	case c.Check == model.Test:
		return tested
	case c.Check == model.Build:
		return r.built || tested || r.finished && whole && c.task
	}
	return r.linted || whole && c.task && (r.finished || tested) || c.silent() && !c.view.mute && tested
}

// isTally reports whether line is where a test runner counts its results.
func isTally(line string) bool {
	for line != "" && (line[0] == '=' || line[0] == ' ') {
		line = line[1:]
	}
	return digits(line) > 0 && strings.HasPrefix(line[digits(line):], " ") ||
		startsWithAny(line, "Tests:", "Tests ", "Test Files ", "Test Suites:", "Summary [", "Executed ")
}

// counts reports whether line has a number above 0 before one of the nouns.
func counts(line string, nouns ...string) bool {
	counted := false
	for word := range strings.FieldsSeq(line) {
		if counted && startsWithAny(word, nouns...) {
			return true
		}
		counted = isNumber(word) && word != "0"
	}
	return false
}
