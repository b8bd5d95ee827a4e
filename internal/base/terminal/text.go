package terminal

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"github.com/agent-history/agent-history/model"
)

// A Text is a string with styles. Only a [Printer] turns them into colour.
type Text []span

type span struct {
	text  string
	style string // the parameters of an SGR sequence, or see sourceStyle
}

// Bold marks a title or a key figure.
func Bold(s string) Text { return Text{{s, "1"}} }

// Dim marks what matters less.
func Dim(s string) Text { return Text{{s, "2"}} }

// Good marks a success, or an added line.
func Good(s string) Text { return Text{{s, "32"}} }

// Warn marks what needs a look.
func Warn(s string) Text { return Text{{s, "33"}} }

// Bad marks a failure, or a removed line.
func Bad(s string) Text { return Text{{s, "31"}} }

// Accent marks what can be typed: an id, a command or a path.
func Accent(s string) Text { return Text{{s, "36"}} }

// Source returns an agent's name in its colour.
func Source(source model.Source) Text { return Tint(source, string(source)) }

// Tint returns s in an agent's colour.
func Tint(source model.Source, s string) Text { return Text{{s, sourceStyle + string(source)}} }

// sourceStyle begins a style that names an agent, whose colour only a [Printer] knows.
const sourceStyle = "source:"

// Highlight marks ranges of s, each a start and an end in bytes, in order.
// A range that overlaps the one before, or does not fit s, is left unmarked.
func Highlight(s string, ranges [][2]int) Text {
	boundary := func(i int) bool { return i == len(s) || i < len(s) && utf8.RuneStart(s[i]) }
	var t Text
	done := 0
	for _, r := range ranges {
		if start, end := r[0], r[1]; done <= start && start < end && boundary(start) && boundary(end) {
			t = append(t, span{text: s[done:start]}, span{s[start:end], "1;33"})
			done = end
		}
	}
	return append(t, span{text: s[done:]})
}

// Diff colours the lines of a unified diff.
func Diff(diff string) Text {
	var t Text
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "@@"):
			t = append(t, Dim(line)...)
		case line[0] == '+':
			t = append(t, Good(line)...)
		case line[0] == '-':
			t = append(t, Bad(line)...)
		default:
			t = append(t, span{text: line})
		}
	}
	return t
}

// Join makes one Text of several, and of anything else that fmt can print.
func Join(parts ...any) Text {
	var t Text
	for _, part := range parts {
		switch part := part.(type) {
		case Text:
			t = append(t, part...)
		case string:
			t = append(t, span{text: part})
		default:
			t = append(t, span{text: fmt.Sprint(part)})
		}
	}
	return t
}

// String returns the text without its styles.
func (t Text) String() string {
	var b strings.Builder
	for _, s := range t {
		b.WriteString(s.text)
	}
	return b.String()
}

// Width returns the number of columns that s takes on a terminal, the same in every locale.
func Width(s string) int { return displaywidth.String(s) }

func (t Text) width() int { return Width(t.String()) }

func (t Text) pad(width int, left bool) Text {
	fill := strings.Repeat(" ", max(width-t.width(), 0))
	if left {
		return Join(fill, t)
	}
	return Join(t, fill)
}

// cut shortens t to width columns, the last of which are the mark.
func (t Text) cut(width int, mark string) Text {
	if t.width() <= width {
		return t
	}
	var kept Text
	room := width - Width(mark)
	for _, s := range t {
		if Width(s.text) > room {
			return append(kept, span{displaywidth.TruncateString(s.text, room, "") + mark, s.style})
		}
		kept = append(kept, s)
		room -= Width(s.text)
	}
	return kept
}

// lines splits t at line ends. A final line end starts no further line.
func (t Text) lines() []Text {
	var lines []Text
	var line Text
	for _, s := range t {
		for piece := range strings.Lines(s.text) {
			text, ended := strings.CutSuffix(piece, "\n")
			line = append(line, span{text, s.style})
			if ended {
				lines, line = append(lines, line), nil
			}
		}
	}
	if line != nil {
		lines = append(lines, line)
	}
	return lines
}
