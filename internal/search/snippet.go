package search

import (
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/text/snippet"
)

// snippetSize is in bytes: five results of six lines fit an agent's budget.
const snippetSize = 200

// A marker finds a query's words in text, and cuts snippets around them.
type marker struct {
	*ranker
	phrases []phrase
	root    string // of the session's worktree, to shorten paths
}

func newMarker(r *ranker, phrases []phrase, root string) *marker {
	return &marker{ranker: r, phrases: phrases, root: root}
}

// snippet returns the most telling stretch of text on one line, after lead if
// there is one, and the ranges in it that match.
func (m *marker) snippet(lead, text string) (string, [][2]int) {
	start := m.focus(text)
	line := plain.Line(text[start:], snippetSize)
	if start > 0 && text[start-1] != '\n' {
		line = "…" + line
	}
	if lead != "" {
		line = lead + ": " + line
	}
	return line, m.ranges(line)
}

func (m *marker) ranges(line string) (ranges [][2]int) {
	for _, mark := range m.terms.Marks(line) {
		ranges = append(ranges, mark.Span)
	}
	return ranges
}

// focus returns where a snippet of text should begin.
func (m *marker) focus(text string) int {
	for _, p := range m.phrases {
		if at, found := p.find(text); found {
			return snippet.Around(text, snippet.Span(at), snippetSize)[0]
		}
	}
	return snippet.Choose(text, m.terms.Marks(text), m.inPassage, snippetSize)[0]
}
