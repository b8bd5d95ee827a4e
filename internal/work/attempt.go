package work

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// Attempts returns the runs of a failure that the agent hoped would pass. It leaves out
// a run through another filter to see the error, one of a test that was written first,
// polls, and all runs of a failure that was meant to be or was there before.
func (s *Session) Attempts(f *Failure) (attempts []*Step) {
	first := f.Runs[0]
	if len(f.Runs) < 2 || f.End == Expected || f.End == Preexisting || !first.Acts() || s.IsPoll(f) {
		return nil
	}
	const recent = 200 // steps, among which a test that was written first would be
	from := first.At
	for from > max(first.At-recent, 0) && !s.Steps[from].IsPrompt() {
		from--
	}
	var anyCode, anyTests bool
	for i, run := range f.Runs {
		code, tests := s.changesBetween(from, run.At)
		anyCode, anyTests, from = anyCode || code, anyTests || tests, run.At+1
		anew := i == 0 || code || tests || run.Call.Command == f.Runs[i-1].Call.Command
		if testFirst := anyTests && !anyCode; anew && !testFirst {
			attempts = append(attempts, run)
		}
	}
	return attempts
}

// IsPoll reports whether a failure is only a wait: for CI, or for a command that is no
// check to pass with nothing changed. A single failed run is one if a sleep follows.
func (s *Session) IsPoll(f *Failure) bool {
	first := f.Runs[0]
	if first.Call.Check != "" || f.End != Passed || f.By.Turn != first.Turn {
		return first.Call.Check == model.CI
	}
	sleeps := func(st Step) bool { return st.IsRun() && strings.Contains(st.Call.Command, "sleep ") }
	return (len(f.Runs) > 1 || slices.ContainsFunc(s.Steps[first.At:f.By.At+1], sleeps)) && len(s.Fix(first, f.By)) == 0
}

// changesBetween reports whether code and whether tests were changed by some steps.
func (s *Session) changesBetween(from, to int) (code, tests bool) {
	for i := from; i < to; i++ {
		for _, file := range s.Edited(&s.Steps[i]) {
			code, tests = code || !isTest(file), tests || isTest(file)
		}
		code = code || s.Steps[i].MayEdit()
	}
	return code, tests
}

// isTest reports whether a file's path marks it as a test, in any of the usual ways.
func isTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	marks := []string{"test", "tests", "spec", "e2e", "testdata"}
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") ||
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(marks, word) })
}
