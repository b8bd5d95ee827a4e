package skills

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/markdown"
)

var (
	citation = lazy(`\[m\d+\]`)
	comments = lazy(`(?s)<!--.*?-->`)
	trigger  = lazy(`(?i)\b(when|whenever|if|before|after|use)\b`)
)

// warnings returns what makes a valid skill a poor one. They do not stop an install,
// since each can be meant.
func warnings(h header, body string) (all []string) {
	const mostLines = 500 // as the Agent Skills format advises
	text, fences := comments().ReplaceAllString(body, ""), 0
	for line := range markdown.Lines(text) {
		if line.Kind == markdown.Open || line.Kind == markdown.Close {
			fences++
		}
	}
	for _, check := range []struct {
		holds bool
		text  string
	}{
		{strings.TrimSpace(text) == "", "It has no instructions after its front matter."},
		{!trigger().MatchString(h.Description) && isASCII(h.Description), "Its description does not say when to use it, and agents choose by that alone."},
		{strings.ContainsAny(h.Description, "<>"), "Its description has angle brackets, which some agents refuse."},
		{fences%2 == 1, "A code block is never closed."},
		{homes().MatchString(text), "It names a home folder, which other machines lack. Write ~ or a path within the project."},
		{citation().MatchString(text), "It cites a message of a session, which means nothing to the agent that follows it."},
		{strings.Count(text, "\n") > mostLines, fmt.Sprintf("It has more than %d lines. Move the details into files beside it.", mostLines)},
	} {
		if check.holds {
			all = append(all, check.text)
		}
	}
	for c := range commandsIn(text) {
		if isRisky(c) {
			command := code(plain.Line(c.Text, longestName))
			all = appendNew(all, "It runs "+command+", which deletes or overrides something. Keep that only if it is the job.")
		}
	}
	return all
}

func isASCII(text string) bool { return len(text) == len([]rune(text)) }

// isRisky reports whether a command deletes something, or overrides a safeguard.
func isRisky(c shell.Command) bool {
	pushes := slices.Contains(c.Words, "push")
	overrides := func(word string) bool {
		return among("--force --hard --no-verify --admin", word) || pushes && word == "-f"
	}
	return classify(nameOf(c)).destroys() || slices.ContainsFunc(c.Words, overrides) || destructiveSQL().MatchString(c.Text)
}

var destructiveSQL = lazy(`(?i)\b(drop (table|database|schema)|delete from|truncate table)\b`)
