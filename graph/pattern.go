package graph

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// A pattern is an error as it is compared: the words of its signature, with a
// space around each. Another line matches if it has them all, in a row.
type pattern struct {
	line  string
	match Match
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
	p := pattern{line: plain.Line(line, quoteSize), match: SameError}
	if head, _, cut := strings.Cut(line, "…"); cut {
		// The word before the cut may be half of one.
		line = head[:max(strings.LastIndexByte(head, ' '), 0)]
	}
	p.form = formOf(line)
	p.words = terms.Keys(spelled(p.form, line))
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
		if isUnspaced(word) {
			words = append(words, strings.Split(word, "")...)
		} else {
			words = append(words, word)
		}
	}
	return " " + strings.Join(words, " ") + " "
}

// spelled returns a form in the letter case of its line. The index has a very long
// identifier only by its parts, and the case shows where they meet.
func spelled(form, line string) string {
	for _, word := range terms.Words(line) {
		form = strings.ReplaceAll(form, " "+strings.ToLower(word)+" ", " "+word+" ")
	}
	return form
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

func (p *pattern) matches(line string) bool {
	switch p.match {
	case SameMessage:
		return messageForm(line) == p.form
	case SameCheck:
		return checkOf(line) == p.form
	default:
		if p.vague { // "FAIL shop" says nothing of "FAIL shop/cart"
			return formOf(line) == p.form
		}
		return strings.Contains(formOf(line), p.form)
	}
}

// likes returns the patterns for errors that are like p, the closest first.
func (p *pattern) likes() []pattern {
	var likes []pattern
	message := pattern{line: p.line, match: SameMessage, form: messageForm(p.line)}
	if message.words = terms.Keys(message.form); message.form != p.form && message.telling() >= 2 && !shell.IsFailedTest(p.line) {
		likes = append(likes, message)
	}
	if check := checkOf(p.line); check != "" {
		likes = append(likes, pattern{line: p.line, match: SameCheck, form: check, words: terms.Keys(check)})
	}
	return likes
}

// checkOf returns the check that a finding names, with the rule if that is one of a
// linter's many: "exported: comment is missing (revive)".
func checkOf(line string) string {
	check := shell.LintCheck(line)
	_, message := shell.Message(line)
	if rule, _, found := strings.Cut(message, ": "); found && check != "" && rule != check && !strings.ContainsAny(rule, " [") {
		return check + " " + rule
	}
	return check
}

// identifiers matches what an error quotes, and words that are spelled like code.
var identifiers = sync.OnceValue(func() *regexp.Regexp {
	const quoted, code = `\B'[^']*'|"[^"]*"|‘[^’]*’|` + "`[^`]*`", `[\w./\\:]*(?:[a-z][A-Z]|\w_\w|[a-zA-Z]\.[a-zA-Z])[\w.:]*`
	return regexp.MustCompile(quoted + "|" + code)
})

// messageForm is like formOf, without the identifiers.
func messageForm(line string) string { return formOf(identifiers().ReplaceAllString(line, " ")) }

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
