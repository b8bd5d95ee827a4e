package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// quoteSize is the length of a quoted line, in characters.
const quoteSize = 200

func quote(subagent string, e *model.Event, text string) *Quote {
	return &Quote{Pointer{Message: e.N, Subagent: subagent}, plain.Line(text, quoteSize)}
}

// quoteRequest returns nil for work that no request precedes.
func quoteRequest(r work.Request) *Quote {
	if r.Prompt == nil {
		return nil
	}
	return quote(r.Prompt.Subagent, r.Prompt.Event, r.Prompt.Headline())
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

// subject names a call in a few words, without what sets a command up or trims
// its output.
func subject(c *model.Call) string {
	const size, longPath = 100, 40
	var texts []string
	for _, command := range work.MainCommands(shell.Parse(c.Command)) {
		for _, word := range command.Words {
			if len(word) > longPath && path.IsAbs(word) {
				command.Text = strings.ReplaceAll(command.Text, word, "…/"+path.Base(word))
			}
		}
		texts = append(texts, command.Text)
	}
	return plain.Line(cmp.Or(strings.Join(texts, "; "), c.Command, c.Name), size)
}

// names reports whether an error is about a file.
func names(cause, file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(cause, name) || strings.Contains(cause, "/"+name) || strings.Contains(cause, " "+name)
}
