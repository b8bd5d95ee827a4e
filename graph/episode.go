package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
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
func subject(c *model.Call) string { return wording(c, work.MainCommands(shell.Parse(c.Command))) }

// change names a run by the commands in it that change something, and not by its checks.
func change(c *model.Call) string {
	script := shell.Parse(c.Command)
	if changing := work.ChangingCommands(script); len(changing) > 0 {
		return wording(c, changing)
	}
	return wording(c, work.MainCommands(script))
}

func wording(c *model.Call, commands []shell.Command) string {
	const size, longPath = 100, 40
	var texts []string
	for _, command := range commands {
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
	name, cause := path.Base(file), strings.ReplaceAll(cause, `\`, "/")
	return strings.HasPrefix(cause, name) || strings.Contains(cause, "/"+name) || strings.Contains(cause, " "+name)
}
