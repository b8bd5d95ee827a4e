package work

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/shell"
)

// Suspects returns the commands of a failed run that its error may be about: those
// whose program or flag it names, or else the ones that the run was for.
func (s *Session) Suspects(failed *Step) []shell.Command {
	_, message := shell.Message(failed.Call.Cause)
	named := WordsIn(message)
	suspects := slices.DeleteFunc(slices.Clone(s.Script(failed).Commands()), func(c shell.Command) bool {
		isNamedFlag := func(word string) bool { return isFlag(word) && slices.Contains(named, word) }
		isNamed := len(c.Words) > 0 && slices.Contains(named, path.Base(c.Words[0]))
		return !isNamed && !slices.ContainsFunc(c.Words, isNamedFlag)
	})
	if len(suspects) == 0 {
		return MainCommands(s.Script(failed))
	}
	return suspects
}

// WordsIn returns the words of an error, without the marks that quote or separate them.
func WordsIn(message string) []string {
	return strings.FieldsFunc(message, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("'\"`‘’“”:,", r) })
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' && word != "--" }

// Form returns how a command is started, as it was written and without its operands:
// "uv run pytest", "python3 -m pytest", "CGO_ENABLED=1 go test".
func Form(c shell.Command) string {
	words, signature := strings.Fields(c.Text), strings.Fields(c.Signature)
	if len(signature) == 0 {
		return ""
	}
	last := slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(word, signature[len(signature)-1]) })
	if last < 0 {
		return c.Signature
	}
	return strings.Join(words[:last+1], " ")
}

// Repair returns the command with which a remedy put a failure right. Fixer says that
// it is a formatter, or a linter that was told to fix; any other counts only if it
// was all that was done, and left the code as it was.
func (s *Session) Repair(r Remedy) (repair shell.Command, fixer, found bool) {
	for _, st := range r.Changes {
		if !st.IsRun() {
			continue
		}
		for _, c := range s.Script(st).Commands() {
			if isFixer(c) {
				return c, true, true
			}
		}
	}
	if len(r.Changes) != 1 || !r.Changes[0].IsRun() {
		return shell.Command{}, false, false
	}
	only := r.Changes[0]
	changesCode := only.MayEdit() || len(s.Reverted(only)) > 0
	if main := MainCommands(s.Script(only)); len(main) == 1 && !changesCode {
		return main[0], false, true
	}
	return shell.Command{}, false, false
}
