package work

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// rewords reports whether a run words a command differently that was at fault.
func rewords(run, failed *model.Call) bool {
	return run.Command != failed.Command && blameOf(failed).holds(run.Command)
}

// corrects reports whether a passed run does what a failed one was meant to, where
// the command was at fault and not the code.
func (s *Session) corrects(run, failed *Step) bool {
	if failed.Call.Check != "" && !blameOf(failed.Call).holds(run.Call.Command) {
		return false
	}
	return shell.SameAim(s.Script(run), s.Script(failed)) || failed.Call.Check == "" && resembles(run.Call.Command, failed.Call.Command)
}

// A blame is what an error says against its command line.
type blame struct {
	misused bool     // it says that the command was wrong
	quoted  []string // the arguments that it quotes
}

func blameOf(failed *model.Call) blame {
	b := blame{misused: shell.Misused(failed.Cause)}
	pieces := strings.FieldsFunc(" "+failed.Cause+" ", func(r rune) bool { return strings.ContainsRune("'\"`‘’“”„«»", r) })
	for i := 1; i < len(pieces); i += 2 {
		if slices.Contains(strings.Fields(failed.Command), pieces[i]) {
			b.quoted = append(b.quoted, pieces[i])
		}
	}
	return b
}

// holds reports whether the error was about the command line: it says so, or it quotes
// an argument that the next attempt does without.
func (b blame) holds(next string) bool {
	return b.misused || slices.ContainsFunc(b.quoted, func(word string) bool { return !slices.Contains(strings.Fields(next), word) })
}

// resembles reports whether two commands differ in at most one word of three, apart
// from the folders in their paths.
func resembles(a, b string) bool {
	const longest = 100 // words
	these, those := strings.Fields(a), strings.Fields(b)
	if len(these) > longest || len(those) > longest {
		return false
	}
	shared := 0
	for _, word := range these {
		if slices.ContainsFunc(those, func(other string) bool { return path.Base(other) == path.Base(word) }) {
			shared++
		}
	}
	return 3*shared >= 2*max(len(these), len(those))
}
