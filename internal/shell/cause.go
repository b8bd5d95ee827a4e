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
// A failed test's name is joined with its message.
func Cause(output string) string {
	all := slices.Collect(lines(output))
	best, heaviest := -1, none
	for i, line := range all {
		if w := weigh(line); w > heaviest && !isNoise(line) || w == heaviest && replaces(all, i, w) {
			best, heaviest = i, w
		}
	}
	if heaviest == summary && all[best] != "FAIL" {
		// What the runner ran may have said more, in words that we don't know.
		if i := lastWords(all[:best]); i >= 0 {
			best = i
		}
	}
	if best < 0 {
		if best = lastWords(all); best < 0 {
			return ""
		}
	}
	return explain(all, best)
}

// ErrorLines returns the first few distinct errors that an output or a pasted
// text states, in the form that Cause gives them, the most telling first.
func ErrorLines(output string) []string {
	all := slices.Collect(lines(output))
	var at [failedTest + 1][]int
	for i, line := range all {
		const enough = 20 * maxErrorLines // most of a long list are repeats
		if w := weigh(line); w >= stated && len(at[w]) < enough && !isNoise(line) {
			at[w] = append(at[w], i)
		}
	}
	var found, signatures []string
	for _, i := range slices.Concat(at[failedTest], at[diagnostic], at[stated]) {
		line := explain(all, i)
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
	w := weigh(line)
	return w == summary || w == count
}

// isNoise reports whether line comes with failures of every kind.
func isNoise(line string) bool {
	line = strings.TrimSpace(line)
	return startsWithAny(line, "exit status ", "Exit code ", "Traceback (", "Error Trace:", "mise ERROR Run with", "npm error A complete log",
		"npm ERR! A complete log", "Error: Process completed with exit", "Process completed with exit") ||
		strings.Contains(line, ": : # ")
}

// replaces reports whether line i says more than an earlier one of its weight.
// Of chained Python exceptions, the last is the one that ended the run.
func replaces(all []string, i int, w weight) bool {
	if w == count {
		return countedRule(all[i]) != ""
	}
	return w == stated && i > 0 && strings.HasPrefix(all[i-1], "  ") && !strings.HasPrefix(all[i], " ") && !isNoise(all[i])
}

// lastWords returns the index of the last line that says anything, or -1.
func lastWords(all []string) int {
	for i, line := range slices.Backward(all) {
		line = strings.TrimSpace(line)
		if strings.ContainsFunc(line, unicode.IsLetter) && weigh(line) != summary && !isNoise(line) &&
			!startsWithAny(line, "$ ", "> ", "ok ", "ok\t", "? ", "--- ", "=== ", "PASS", "Finished in ") {
			return i
		}
	}
	return -1
}

// explain returns line i, completed from the lines around it.
func explain(all []string, i int) string {
	line := strings.TrimSpace(all[i])
	switch name := failedTestName(line); {
	case name != "" && strings.HasPrefix(line, "--- "):
		line = explainGoTest(all, i, name)
	case name != "" && !strings.Contains(line, " - "):
		line = failLine(name, testMessage(all[i+1:], name))
	case strings.HasSuffix(line, ":") && i+1 < len(all):
		line += " " + all[i+1]
	}
	return plain.Line(shortened(line), maxCause)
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
