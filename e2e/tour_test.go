package e2e

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each command of the tour runs in its order, and prints the lines that follow it
// on the page, where "…" stands for any text.
func TestFirstDayTour(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	steps := regexp.MustCompile("(?m)^\\$ agent-history (.*)\n((?:[^$`].*\n)*)").FindAllStringSubmatch(string(readFile(t, "../docs/first-day.md")), -1)
	if len(steps) == 0 {
		t.Fatal("the page has no commands")
	}
	for _, step := range steps {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", `"$0" `+step[1], binary(t))
		cmd.Dir, cmd.Env = m.Home, slices.Concat(m.Vars, []string{"TMPDIR=" + m.Home})
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", step[1], err, output)
		}
		for line := range strings.Lines(step[2]) {
			if !regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*")).Match(output) {
				t.Errorf("%s does not print %q:\n%s", step[1], line, output)
			}
		}
	}
}
