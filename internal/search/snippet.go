package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/text/terms"
)

const (
	// snippetSize is in bytes: five results of six lines fit an agent's budget.
	snippetSize = 200
	// leadIn is how far before its first match a snippet may begin.
	leadIn = 60
)

// A marker finds a query's words in text, and cuts snippets around them.
type marker struct {
	*ranker
	phrases []phrase
	root    string // of the session's worktree, to shorten paths
}

func newMarker(r *ranker, phrases []phrase, root string) *marker {
	return &marker{ranker: r, phrases: phrases, root: root}
}

// A mark is a word of a text that matches some clues.
type mark struct {
	span
	clues clueSet
}

func (m *marker) marks(text string) []mark {
	var marks []mark
	for start, w := range terms.Words(text) {
		clues := clueSet(m.terms.In(w))
		if first, _ := utf8.DecodeRuneInString(w); clues != 0 && terms.Unspaced(first) {
			marks = append(marks, m.marksWithin(w, start)...)
		} else if clues != 0 {
			marks = append(marks, mark{span{start, start + len(w)}, clues})
		}
	}
	return marks
}

// marksWithin marks the clues inside a run of a script without spaces.
func (m *marker) marksWithin(run string, offset int) []mark {
	var marks []mark
	for at := range run {
		for i, c := range m.clues {
			if c.pair || !strings.HasPrefix(run[at:], c.term) {
				continue
			}
			s := span{offset + at, offset + at + len(c.term)}
			if n := len(marks); n > 0 && marks[n-1].span[1] >= s[0] {
				marks[n-1] = mark{span{marks[n-1].span[0], max(marks[n-1].span[1], s[1])}, marks[n-1].clues.with(i)}
			} else {
				marks = append(marks, mark{s, clueSet(0).with(i)})
			}
		}
	}
	return marks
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
	for _, mark := range m.marks(line) {
		ranges = append(ranges, mark.span)
	}
	return ranges
}

// unmarked drops the Markdown that is only clutter once lines are joined:
// fences, rules, the marks of headings, and bold.
func unmarked(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "```") || strings.Trim(trimmed, "|-: ") == "" {
			continue
		}
		if heading := strings.TrimLeft(trimmed, "#"); heading != trimmed && strings.HasPrefix(heading, " ") {
			line = strings.TrimSuffix(heading[1:], ":") + ":\n"
		}
		if strings.Count(line, "**")%2 == 0 {
			line = strings.ReplaceAll(line, "**", "")
		}
		b.WriteString(line)
	}
	return b.String()
}

// focus returns where a snippet of text should begin.
func (m *marker) focus(text string) int {
	best, found := span{}, false
	for i := 0; i < len(m.phrases) && !found; i++ {
		best, found = m.phrases[i].find(text)
	}
	if !found {
		best = m.densest(m.marks(text))
	}
	if best[1] <= snippetSize-leadIn/2 {
		return 0
	}
	from := max(best[0]-leadIn, 0)
	for !utf8.RuneStart(text[from]) {
		from--
	}
	before := text[from:best[0]]
	if i := strings.LastIndexByte(before, '\n'); i >= 0 {
		return from + i + 1
	}
	if i := strings.LastIndex(before, ". "); i >= 0 {
		return from + i + len(". ")
	}
	if from == 0 {
		return 0
	}
	return from + max(strings.IndexFunc(before, unicode.IsSpace), 0)
}

// densest returns the first run of marks, short enough for a snippet, that has
// the most of the query.
func (m *marker) densest(marks []mark) (best span) {
	const maxRuns = 2000 // a word may be on every line of a huge output
	var bestWeight float64
	for i, first := range marks[:min(len(marks), maxRuns)] {
		run := marks[i:]
		if n := slices.IndexFunc(run, func(k mark) bool { return k.span[1]-first.span[0] > snippetSize-leadIn }); n >= 0 {
			run = run[:max(n, 1)]
		}
		var clues clueSet
		for _, k := range run {
			clues |= k.clues
		}
		if weight := m.weight(clues); weight > bestWeight {
			best, bestWeight = span{first.span[0], run[len(run)-1].span[1]}, weight
		}
	}
	return best
}
