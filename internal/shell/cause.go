package shell

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/base/plain"
)

const (
	maxCause      = 200 // characters: a line or two of a brief
	maxErrorLines = 5
)

// Cause returns the line of a failure's output that best says why it failed.
// A failed test's name is joined with its message. It is a runner's summary only
// if the output shows nothing better.
func Cause(output string) string {
	all, marks := read(output)
	best, heaviest := -1, none
	for i, m := range marks {
		if !m.logged && (m.weight > heaviest || m.weight == heaviest && replaces(all, i, m.weight)) {
			best, heaviest = i, m.weight
		}
	}
	if heaviest == summary && !marks[best].isAboutTests() {
		// What the runner ran may have said more, in words that we don't know.
		if i := lastWords(all[:best], marks); i >= 0 && strings.Contains(strings.TrimSpace(all[i]), " ") {
			best = i
		}
	}
	if best < 0 {
		if best = lastWords(all, marks); best < 0 {
			return ""
		}
	}
	return explain(all, marks, best)
}

// read returns the lines of an output and what each says about its failure.
// Tests log errors on purpose, so where a runner has summed up tests, what was
// printed before weighs nothing unless it is an assertion or kept them from loading.
func read(output string) (all []string, marks []mark) {
	all = slices.Collect(lines(output))
	marks = make([]mark, len(all))
	summed, passed := 0, false
	for i, line := range all {
		if !isNoise(line) {
			marks[i] = classify(line)
		}
		if m := marks[i]; m.isAboutTests() && (m.weight == count || m.progress == passedAll) {
			summed, passed = i, m.weight == none && (passed || summed == 0)
		}
	}
	for i := range marks[:summed] {
		logged := marks[i].weight == stated || marks[i].weight == mention
		if logged && (passed || marks[i].runner == nil && !isTestsOwnError(all[i])) {
			marks[i].logged = true
		}
	}
	return all, marks
}

// isTestsOwnError reports whether line is a failed assertion, or an error in loading a test.
func isTestsOwnError(line string) bool {
	return containsAny(line, "expect(", "Assert", "assert", "Cannot find module", "Cannot find package", "ModuleNotFound", "ImportError",
		"SyntaxError", "NameError", "NoMethodError", "Expected equality", "LoadError", "ReferenceError", "timed out") || Misused(line)
}

// Misused reports whether an error is about the command line or its environment, and not the code.
func Misused(cause string) bool {
	complains := containsAny(strings.ToLower(cause),
		"command not found", ": not found", "is not recognized as", "unknown flag", "unknown shorthand flag", "unknown option",
		"unknown command", "unknown subcommand", "unknown argument", "unknown json field", "unrecognized", "unexpected argument",
		"invalid option", "illegal option", "not defined: -", "needs an argument", "no such command", "no matches found",
		"missing script", "script not found", "no rule to make target", "no task", "does not contain recipe", "[setup failed]",
		"no library targets", "no bin target", "no test target", "did not match any", "main module", "no test files found",
		"no tests found", "file or directory not found", "could not find `cargo.toml`", "can't open file", "no such file or directory",
		"not in the working tree", "accepts at most")
	// A test that fails with such words has met them in the code.
	isTests := IsFailedTest(cause) && strings.Contains(cause, " - ")
	return complains && !isTests && !classify(cause).namesFailure()
}

// IsFailedTest reports whether a cause names a test, or a package of tests, that failed.
// The fault is then as often in the code as in what it names.
func IsFailedTest(cause string) bool { return strings.HasPrefix(cause, "FAIL") }

// ErrorLines returns the first few distinct errors that an output or a pasted
// text states, in the form that Cause gives them, the most telling first.
func ErrorLines(output string) []string {
	all, marks := read(output)
	var at [failedTest + 1][]int
	for i, m := range marks {
		const enough = 20 * maxErrorLines // most of a long list are repeats
		if w := m.weight; w >= stated && len(at[w]) < enough && !m.logged {
			at[w] = append(at[w], i)
		}
	}
	var found, signatures []string
	for _, i := range slices.Concat(at[failedTest], at[diagnostic], at[stated]) {
		line := explain(all, marks, i)
		if signature := ErrorSignature(line); !slices.Contains(signatures, signature) {
			found, signatures = append(found, line), append(signatures, signature)
		}
		if len(found) == maxErrorLines {
			break
		}
	}
	return found
}

// IsSummary reports whether a line of output says only that something failed,
// or how much of it, and not why: "make: *** [test] Error 1".
func IsSummary(line string) bool {
	return classify(line).reportsFailure()
}

// isNoise reports whether line comes with failures of every kind.
func isNoise(line string) bool {
	line = strings.TrimSpace(line)
	return startsWithAny(line, "exit status ", "Exit code ", "Traceback (", "Error Trace:", "mise ERROR Run with", "mise ERROR Version:",
		"npm error A complete log",
		"npm ERR! A complete log", "Error: Process completed with exit", "Process completed with exit") ||
		strings.Contains(line, ": : # ") || line != "" && isHarnessNote(line)
}

// replaces reports whether line i says more than an earlier one of its weight.
// Of chained Python exceptions, the last is the one that ended the run.
func replaces(all []string, i int, w weight) bool {
	if w == count {
		return countedRule(all[i]) != ""
	}
	endsTraceback := i > 0 && strings.HasPrefix(all[i-1], "  ") && !strings.HasPrefix(all[i], " ")
	speaker, _, _ := strings.Cut(all[i], ":")
	return w == stated && endsTraceback && !isSeverity(speaker)
}

// lastWords returns the index of the last line that says anything, or -1.
func lastWords(all []string, marks []mark) int {
	for i, line := range slices.Backward(all) {
		line = strings.TrimSpace(line)
		routine := marks[i].weight == summary || marks[i].progress != 0 || marks[i].logged ||
			isNoise(line) || startsWithAny(line, "$ ", "> ", "? ", "--- ", "=== ", "Finished in ")
		if !routine && strings.ContainsFunc(line, unicode.IsLetter) {
			return i
		}
	}
	return -1
}

// explain returns line i, completed from the lines around it.
func explain(all []string, marks []mark, i int) string {
	line := strings.TrimSpace(all[i])
	switch name := marks[i].test; {
	case name != "" && strings.HasPrefix(line, "--- FAIL"):
		line = explainGoTest(all, i, name)
	case name != "" && !strings.HasPrefix(line[strings.Index(line, name)+len(name):], " - "):
		line = failLine(name, testMessage(all, marks, i))
	case strings.HasPrefix(line, "× "):
		line = withHeading(line[len("× "):], all[max(i-2, 0)])
	case strings.HasSuffix(line, ":") && i+1 < len(all) && !strings.HasPrefix(line, "Diff in "):
		line += " " + all[i+1]
	}
	return plain.Line(shortened(line), maxCause)
}

// withHeading joins a finding to the heading above it, which has its location
// and its rule: "a.js:1:1 lint/suspicious/noDebugger ━━━".
func withHeading(message, heading string) string {
	words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(heading), "at "))
	if len(words) < 3 || !strings.HasSuffix(heading, "━") {
		return message
	}
	if !strings.Contains(words[0], ":") {
		words[0] += ":1:1"
	}
	return words[0] + ": " + strings.TrimRight(message, ":.") + " (" + words[1] + ")"
}

// countedRule returns the check in golangci-lint's "* errcheck: 2", which is
// often all that tail leaves of its findings.
func countedRule(line string) string {
	rest, ok := strings.CutPrefix(line, "* ")
	if rule, count, _ := strings.Cut(rest, ": "); ok && isName(rule) && !isUpper(rule[0]) && isNumber(count) {
		return rule
	}
	return ""
}

// shortened cuts the middle out of a finding that is too long, since its end
// names the linter's check.
func shortened(line string) string {
	rule := trailingRule(line)
	if len(line) <= maxCause || rule == "" {
		return line
	}
	return plain.Line(line, maxCause-len(rule)-len(" ()")) + " (" + rule + ")"
}
