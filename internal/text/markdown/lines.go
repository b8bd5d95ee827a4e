// Package markdown reads the structure of Markdown as people and agents write it.
//
// It works line by line, and not by CommonMark's rules, because the texts are
// notes and chat: people write one rule a line without markers, indent prose,
// and use "•" for a bullet. A conforming parser would run the first together
// and take the second for code. It never renders; package markup does that.
package markdown

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// A Kind says what part a line plays.
type Kind uint8

// The kinds of line.
const (
	Paragraph Kind = iota // any other text
	Heading
	Item  // of a list
	Row   // of a table
	Rule  // a horizontal rule, an underline, or the line under a table's head
	Blank // nothing but white space
	Open  // the fence before a code block
	Code
	Close // the fence after it
)

// A Line is one line of a text.
type Line struct {
	Kind Kind
	Raw  string // as written, without its line break
	// Text is the line without indentation and marker. For the lines of a code
	// block, fences included, it is the block's language.
	Text   string
	Number int // from 1
	Level  int // of a Heading
}

// InCode reports whether the line is in a code block, or one of its fences.
func (l Line) InCode() bool { return l.Kind >= Open }

// Indent returns the number of spaces and tabs that the line starts with.
func (l Line) Indent() int { return len(l.Raw) - len(strings.TrimLeft(l.Raw, " \t")) }

// Lines yields the lines of text. A fence that is never closed runs to the end.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var fence, language string // of the open code block
		number := 0
		for raw := range strings.Lines(text) {
			var line Line
			switch raw = strings.TrimRight(raw, "\r\n"); {
			case fence == "":
				if line = Read(raw); line.Kind == Open {
					fence, language = cutFence(strings.TrimSpace(raw))
				}
			case strings.HasPrefix(strings.TrimSpace(raw), fence):
				line, fence = Line{Kind: Close, Raw: raw, Text: language}, ""
			default:
				line = Line{Kind: Code, Raw: raw, Text: language}
			}
			number++
			line.Number = number
			if !yield(line) {
				return
			}
		}
	}
}

// Read returns what a line is outside any code block.
func Read(raw string) Line {
	line := Line{Raw: raw, Text: strings.TrimSpace(raw)}
	marker, rest, _ := strings.Cut(line.Text, " ")
	switch fence, language := cutFence(line.Text); {
	case line.Text == "":
		line.Kind = Blank
	case fence != "":
		line.Kind, line.Text = Open, language
	case len(line.Text) > 2 && strings.Trim(line.Text, "-─=*_|: ") == "":
		line.Kind = Rule
	case line.Text[0] == '|':
		line.Kind = Row
	case rest != "" && strings.Trim(marker, "#") == "":
		line.Kind, line.Level, line.Text = Heading, len(marker), strings.TrimSpace(strings.TrimSuffix(rest, " "+marker))
	case rest != "" && isBullet(marker):
		line.Kind, line.Text = Item, strings.TrimSpace(rest)
	}
	return line
}

// cutFence returns the fence that a line opens with, if any, and the language after it.
func cutFence(line string) (fence, language string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, line[:1]) { // code within a line
		return "", ""
	}
	language, _, _ = strings.Cut(strings.TrimSpace(info), " ")
	return line[:len(line)-len(info)], language
}

func isBullet(marker string) bool {
	switch sign := strings.TrimLeft(marker, "0123456789"); sign {
	case "-", "*", "+", "•", "–":
		return sign == marker
	case ".", ")":
		return sign != marker
	}
	return false
}

// CodeIn yields the code blocks of text with their language, and the code within its lines.
func CodeIn(text string) iter.Seq2[string, string] {
	return func(yield func(language, code string) bool) {
		var block strings.Builder
		for line := range Lines(text) {
			var found []string
			language := ""
			switch line.Kind {
			case Open:
				block.Reset()
			case Code:
				block.WriteString(line.Raw + "\n")
			case Close:
				found, language = []string{block.String()}, line.Text
			default:
				pieces := strings.Split(line.Raw, "`")
				for i := 1; i < len(pieces)-1; i += 2 {
					found = append(found, pieces[i])
				}
			}
			for _, code := range found {
				if !yield(language, code) {
					return
				}
			}
		}
	}
}

// Plain returns text without the marks that are only clutter once its lines
// are joined: fences, rules, blank lines and bold. A heading ends in a colon.
// If placeholder is not empty, it stands for each code block.
func Plain(text, placeholder string) string {
	var b strings.Builder
	for line := range Lines(text) {
		shown := strings.TrimSpace(line.Raw)
		switch {
		case line.Kind == Open && placeholder != "":
			shown = placeholder
		case line.Kind == Code && placeholder == "":
		case line.InCode(), line.Kind == Rule, line.Kind == Blank:
			continue
		case line.Kind == Heading:
			shown = strings.TrimSuffix(line.Text, ":") + ":"
		}
		if !line.InCode() && strings.Contains(shown, "**") {
			shown = withoutBold(shown)
		}
		b.WriteString(shown)
		b.WriteByte('\n')
	}
	return b.String()
}

var fileLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[([^\[\]\n]+)\]\((?:[A-Za-z]:)?[^\s():]*[/.][^\s():]*(?::\d+)*\)`)
})

// WithoutFileLinks returns text with each link to a file replaced by its label.
// Agents link to a file's whole path, which says nothing that the label does not.
func WithoutFileLinks(text string) string {
	if !strings.Contains(text, "](") {
		return text
	}
	return fileLink().ReplaceAllString(text, "$1")
}

// withoutBold leaves the stars in `**/*.go` alone, and those that make no pairs.
func withoutBold(line string) string {
	parts, marks := strings.Split(line, "`"), 0
	for i := 0; i < len(parts); i += 2 {
		marks += strings.Count(parts[i], "**")
		parts[i] = strings.ReplaceAll(parts[i], "**", "")
	}
	if marks%2 != 0 {
		return line
	}
	return strings.Join(parts, "`")
}
