package shell

import (
	"iter"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/base/plain"
)

const (
	// window is how much of each end of an output is read. Compilers put what
	// matters first, and test runners last.
	window = 128 << 10
	// maxLine is how much of a line is read. Longer ones are data.
	maxLine = 600
)

// verdictLabels look like a runner's prefix, but say how something went.
const verdictLabels set = "[ERROR] [error] [FAIL] [FAILED] [FATAL] [SUCCESS] [success] [COMPLETED] [ELIFECYCLE] [-]"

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
	if before, rest, ok := strings.Cut(line, "Z "); ok && endsInTimestamp(before) {
		line = strings.TrimPrefix(rest, "##[error]")
	}
	label, rest, ok := strings.Cut(line, " ")
	if !ok || len(label) < 2 {
		return line
	}
	switch last := label[len(label)-1]; {
	case label[0] == '[' && last == ']' && !verdictLabels.has(label):
		return rest
	case last == ':' && strings.Count(label, ":") == 2 && !strings.ContainsAny(label, ".()[0123456789"):
		return rest
	case label[0] == '#' && isNumber(label[1:]) && digits(rest) > 0:
		_, rest, _ = strings.Cut(rest, " ")
		return rest
	case strings.Contains(label, "/") && !strings.ContainsAny(label, ".:") && checkOfVerb(firstTask(rest)) != "": // "packages/web test: "
		_, rest, _ = strings.Cut(rest, " ")
		return rest
	case isDigit(last) && isName(label) && strings.HasPrefix(strings.TrimLeft(rest, " "), "| "):
		return strings.TrimLeft(rest, " ")[2:]
	}
	return line
}

// firstTask returns "test" for a text that starts with "test: " or "test:unit: ".
func firstTask(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if !strings.HasSuffix(word, ":") {
		return ""
	}
	return word[:strings.IndexByte(word, ':')]
}

// endsInTimestamp matches a timestamp without its "Z", alone or after the columns of a CI log.
func endsInTimestamp(s string) bool {
	stamp := s[strings.LastIndexByte(s, '\t')+1:]
	return len(stamp) >= len("2006-01-02T15:04:05") && isDigit(s[len(s)-1]) && strings.Contains(stamp, "T") && !strings.Contains(stamp, " ")
}

// isHarnessNote reports whether line is the agent's remark on a command, and no output of it.
func isHarnessNote(line string) bool {
	return startsWithAny(line, "(no output)", "(empty)", "(No content)", "Shell cwd was reset ") ||
		line[0] == '(' && strings.HasSuffix(line, " completed with no output)")
}

// pointsElsewhere reports whether the agent says in line that it has put the output in a file.
func pointsElsewhere(line string) bool {
	return startsWithAny(line, "Command running in background", "Background command ", "Output too large ", "<persisted-output>")
}
