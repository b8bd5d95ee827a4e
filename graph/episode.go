package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// quoteSize is the length of a quoted line, in characters.
const quoteSize = 200

func quote(subagent string, e *model.Event, text string) *Quote {
	return &Quote{Pointer{e.N, subagent}, plain.Line(text, quoteSize)}
}

// asks reports whether a person asks for something with e. A bare "yes" goes on
// with what was asked before.
func asks(e *model.Event) bool {
	const replyWords = 3 // "no, keep the old name" is a reply, and still says what to do
	if e.Kind != model.User || e.Via == model.Answer || e.Echo {
		return false
	}
	return e.N == 0 || !speech.IsReply(e.Text) || len(strings.Fields(e.Text)) > replyWords && !speech.IsAcknowledgement(e.Text)
}

// episode returns the events from the request before [mN] up to the next one,
// as far as the thread holds them. The thread must hold [mN].
func episode(t *model.Thread, n int) []model.Event {
	start := n - t.Events[0].N
	end := start + 1
	for start > 0 && !asks(&t.Events[start]) {
		start--
	}
	for end < len(t.Events) && !asks(&t.Events[end]) {
		end++
	}
	return t.Events[start:end]
}

// changedFiles returns the files of the session's repository that e changed.
// Plans and scratch files lie outside it.
func changedFiles(s *model.Session, e *model.Event) []string {
	if e.Call == nil || e.Echo || !e.Call.Changed() {
		return nil
	}
	var files []string
	for _, p := range e.Call.Paths {
		if rel, inside := project.Rel(s.Root, p); inside || s.Root == "" {
			files = appendNew(files, rel)
		}
	}
	return files
}

func appendNew[T comparable](list []T, values ...T) []T {
	for _, v := range values {
		if !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}

// mainCommands returns what a script is run for: its checks, else its commands
// that do more than look around, else all.
func mainCommands(script string) []shell.Command {
	commands := shell.Parse(script).Commands()
	for _, minor := range []func(shell.Command) bool{
		func(c shell.Command) bool { return c.Check == "" },
		func(c shell.Command) bool { return c.Nested || shell.Inspects(c.Signature) },
	} {
		if main := slices.DeleteFunc(slices.Clone(commands), minor); len(main) > 0 {
			return main
		}
	}
	return commands
}

// subject names a call in a few words, without what sets a command up or trims
// its output.
func subject(c *model.Call) string {
	const size = 80
	var texts []string
	for _, command := range mainCommands(c.Command) {
		texts = append(texts, command.Text)
	}
	return plain.Line(cmp.Or(strings.Join(texts, "; "), c.Command, c.Name), size)
}

// names reports whether an error is about a file.
func names(cause, file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(cause, name) || strings.Contains(cause, "/"+name) || strings.Contains(cause, " "+name)
}
