package shell

import (
	"strings"
)

// reach is how many lines from a test's name its message is looked for.
const reach = 40

// failedTestName returns the test that line reports as failed, if it does.
func failedTestName(line string) string { return classify(line).test }

func failLine(name, message string) string {
	if message == "" {
		return "FAIL " + name
	}
	return "FAIL " + name + " - " + message
}

// testMessage returns the line that says what the test that failed at line i saw.
// Most runners print that below its name, where they may have listed it before.
// Some print it above.
func testMessage(all []string, marks []mark, i int) string {
	for j := i; j < len(all); j++ {
		if marks[j].test == marks[i].test {
			if message := messageBelow(all[j+1:], marks[j+1:]); message != "" && !strings.HasPrefix(all[i], "(fail)") {
				return message
			}
		}
	}
	for j := i - 1; j >= max(i-reach, 0) && marks[j].test == ""; j-- {
		isOwn := isTestsOwnError(all[j]) || strings.Contains(all[j], " panicked at ")
		if isOwn && marks[j].weight >= mention && !isSource(all[j]) {
			return messageBelow(all[j:], marks[j:])
		}
	}
	return ""
}

func messageBelow(after []string, marks []mark) string {
	for i, line := range after[:min(len(after), reach)] {
		line = strings.TrimSpace(line)
		switch m := marks[i]; {
		case m.weight == failedTest, m.reportsFailure():
			return ""
		case strings.HasPrefix(line, "expect("):
			return line
		case m.weight < mention, isSource(line), !strings.Contains(line, " "), startsWithAny(line, "failureType:", "Error Message:", ">>> "):
		case (strings.HasSuffix(line, ":") || strings.HasSuffix(line, "|-")) && i+1 < len(after):
			return strings.TrimSpace(after[i+1])
		default:
			return line
		}
	}
	return ""
}

// isSource reports whether line quotes code under its number: "12 | throw new Error()".
func isSource(line string) bool {
	line = strings.TrimLeft(line, " >")
	return digits(line) > 0 && strings.HasPrefix(strings.TrimLeft(line[digits(line):], " "), "|")
}

// explainGoTest finds a test's message, which follows its "--- FAIL" line, or
// with -v comes after an earlier "=== RUN".
func explainGoTest(all []string, i int, name string) string {
	end := i + 1
	for ; end < len(all) && strings.HasPrefix(all[end], " "); end++ {
		if sub := failedTestName(strings.TrimSpace(all[end])); strings.HasPrefix(sub, name+"/") {
			name, i = sub, end
		} else if sub != "" {
			break
		}
	}
	if end < len(all) && strings.HasPrefix(all[end], "panic: ") {
		return failLine(name, all[end])
	}
	message := goTestMessage(all[i+1 : end])
	for start, stop := i-1, i; message == "" && start >= 0; start-- {
		if strings.HasPrefix(all[start], "=== ") {
			if strings.HasSuffix(all[start], " "+name) {
				message = goTestMessage(all[start+1 : stop])
			}
			stop = start
		} else if strings.HasPrefix(all[start], "--- ") {
			stop = start
		}
	}
	return failLine(name, message)
}

// goTestMessage picks from what a test logged. Go prints t.Log and t.Error
// alike, so this is the first line that sounds like a complaint, else the last.
func goTestMessage(logged []string) string {
	last := ""
	for i, line := range logged {
		line = strings.TrimSpace(line)
		if message, ok := strings.CutPrefix(line, "Error: "); ok && i > 0 && strings.Contains(logged[i-1], ".go:") { // testify
			if strings.HasSuffix(message, ":") && i+1 < len(logged) {
				message += logged[i+1]
			}
			return message
		}
		if _, message := cutLocation(line); message != "" {
			if last = line; strings.HasSuffix(line, ":") && i+1 < len(logged) {
				last += logged[i+1]
			}
			if containsAny(strings.ToLower(message), "want", "expected", "should", "failed", "mismatch") {
				break
			}
		}
	}
	return last
}
