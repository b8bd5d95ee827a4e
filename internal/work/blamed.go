package work

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// IsUnformatted reports whether an error is a formatter's complaint.
func IsUnformatted(line string) bool {
	complaints := []string{"formatter would", "would reformat", "would be reformatted", "not properly formatted", "code style issues"}
	_, message := shell.Message(line)
	return strings.HasPrefix(message, "Diff in ") ||
		slices.ContainsFunc(complaints, func(words string) bool { return strings.Contains(strings.ToLower(line), words) })
}

// Blamed returns the commands of a failed run that its error can have come from. Only an
// error that reads like a check's finding clears the commands beside the checks.
func (s *Session) Blamed(failed *Step) []shell.Command {
	cause, script := failed.Call.Cause, s.Script(failed)
	only := func(commands []shell.Command, meets func(shell.Command) bool) []shell.Command {
		if some := slices.DeleteFunc(slices.Clone(commands), func(c shell.Command) bool { return !meets(c) }); len(some) > 0 {
			return some
		}
		return commands
	}
	location, message := shell.Message(cause)
	switch {
	case shell.IsFailedTest(cause):
		return only(MainCommands(script), func(c shell.Command) bool { return c.Check == model.Test })
	case IsUnformatted(cause), shell.LintCheck(cause) != "" && !strings.Contains(cause, "error"):
		return only(MainCommands(script), func(c shell.Command) bool { return c.Check == model.Lint })
	case location != "", shell.IsSummary(cause):
		return MainCommands(script)
	}
	named := WordsIn(message)
	acting := only(script.Commands(), func(c shell.Command) bool { return !shell.Inspects(c.Signature) })
	isNamed := func(c shell.Command) bool { return len(c.Words) > 0 && slices.Contains(named, path.Base(c.Words[0])) }
	speaker, _, _ := strings.Cut(message, ": ")
	speaks := func(c shell.Command) bool { return slices.Contains(strings.Fields(c.Text), speaker) }
	if slices.Contains(strings.Fields(failed.Call.Command), speaker) && !slices.ContainsFunc(acting, speaks) {
		return nil // it is from a "cd", or from a filter after a pipe
	}
	return only(acting, isNamed)
}

// DroppedWord returns a word of a failed command that its error names and a later run does
// without, or "". It may stand anywhere in the script, as in a filter after a pipe.
func DroppedWord(failed, run *Step) string {
	was, is := strings.Fields(failed.Call.Command), strings.Fields(run.Call.Command)
	if file, _ := shell.Message(failed.Call.Cause); file != "" || shell.IsFailedTest(failed.Call.Cause) {
		return ""
	}
	for i, word := range WordsIn(failed.Call.Cause) {
		isNamed := i == 0 || strings.Contains(failed.Call.Cause, word+"'") // it speaks, or is quoted
		if isNamed && slices.Contains(was, word) && !slices.Contains(is, word) {
			return word
		}
	}
	return ""
}
