package graph

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// A pattern is an error as it is compared: the words of its signature, with a
// space around each. Another line matches if it has them all, in a row.
type pattern struct {
	line  string
	vague bool // it says that something failed, and not why
	form  string
	words []string // to find it by
	marks []string // its words in lower case, which rule most texts out cheaply
}

// patternsOf returns the errors that a text states, the most telling first. If
// none looks like one, the text is taken at its word.
func patternsOf(text string) []pattern {
	text = strings.TrimSpace(plain.Text(text))
	stated := shell.ErrorLines(text)
	lines := slices.Clone(stated)
	if !strings.Contains(text, "\n") && len(lines) == 0 {
		lines = []string{text}
	} else if cause := shell.Cause(text); !slices.Contains(lines, cause) {
		lines = slices.Insert(lines, 0, cause) // as the index would have it
	}
	var patterns []pattern
	for _, line := range lines {
		if p := newPattern(line); p.telling() > 0 {
			p.vague = !slices.Contains(stated, line) && shell.IsSummary(line)
			patterns = append(patterns, p)
		}
	}
	return patterns
}

func newPattern(line string) pattern {
	p := pattern{line: plain.Line(line, quoteSize)}
	if head, _, cut := strings.Cut(line, "…"); cut {
		// The word before the cut may be half of one.
		line = head[:max(strings.LastIndexByte(head, ' '), 0)]
	}
	p.form = formOf(line)
	p.words = terms.Keys(p.form)
	line = strings.ToLower(line)
	for word := range strings.FieldsSeq(p.form) {
		if strings.Contains(line, word) {
			p.marks = append(p.marks, word)
		}
	}
	slices.SortFunc(p.marks, func(a, b string) int { return len(b) - len(a) })
	return p
}

func formOf(line string) string {
	var words []string
	for _, word := range terms.Words(shell.ErrorSignature(line)) {
		if first, _ := utf8.DecodeRuneInString(word); terms.Unspaced(first) {
			words = append(words, strings.Split(word, "")...)
		} else {
			words = append(words, word)
		}
	}
	return " " + strings.Join(words, " ") + " "
}

// telling counts the words that set this error apart from any other failure.
func (p *pattern) telling() int {
	const usual = " error errors err fail fails failed failure fatal exit exited status code command task test tests process non zero "
	n := 0
	for word := range strings.FieldsSeq(p.form) {
		if !strings.Contains(usual, " "+word+" ") && !prose.IsStop(word) {
			n++
		}
	}
	return n
}

func (p *pattern) matches(line string) bool { return strings.Contains(formOf(line), p.form) }

// equals reports whether line states this error and no more.
func (p *pattern) equals(line string) bool { return newPattern(line).form == p.form }

func (p *pattern) mayBeIn(text string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(p.marks, func(word string) bool { return !strings.Contains(text, word) })
}

// lineIn returns the first line of text that matches, or "".
func (p *pattern) lineIn(text string) string {
	if !p.mayBeIn(text) {
		return ""
	}
	for line := range strings.Lines(text) {
		if p.mayBeIn(line) && p.matches(line) {
			return line
		}
	}
	// A failed test's name and its message stand on different lines.
	if strings.HasPrefix(p.line, "FAIL ") {
		lines := shell.ErrorLines(text)
		if i := slices.IndexFunc(lines, p.matches); i >= 0 {
			return lines[i]
		}
	}
	return ""
}
