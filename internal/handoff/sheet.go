package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
)

// A sheet fits lines into a budget without letting one of them crowd out the
// rest. Every line can be written at growing sizes. In each round the size
// doubles, and lines grow in order of importance for as long as there is room.
type sheet struct{ lines []*line }

type line struct {
	weight weight
	delay  int                   // rounds that it sits out
	under  *line                 // the heading without which it is not shown
	write  func(size int) string // size is 1, 2, 4...; empty for nothing to say
	text   string
	full   bool // it says all that it has to, or all that there is room for
}

// A weight orders lines by importance.
type weight int

const (
	vital weight = iota
	major
	minor
)

// rounds doubles a line's size to 128 times its least.
const rounds = 8

func (s *sheet) add(l line) *line {
	s.lines = append(s.lines, &l)
	return &l
}

// fit returns the lines in the order in which they were added.
func (s *sheet) fit(tokens int) string {
	byWeight := slices.Clone(s.lines)
	slices.SortStableFunc(byWeight, func(a, b *line) int { return cmp.Compare(a.weight, b.weight) })
	room := tokens
	for round := range rounds {
		for _, l := range byWeight {
			if l.full || round < l.delay || l.under != nil && l.under.text == "" {
				continue
			}
			text := l.write(1 << (round - l.delay))
			if text != "" {
				text += "\n"
			}
			growth := plain.Tokens(text) - plain.Tokens(l.text)
			if l.full = growth > room || text == l.text && text != ""; !l.full {
				l.text, room = text, room-growth
			}
		}
	}
	var b strings.Builder
	for _, l := range s.lines {
		b.WriteString(l.text)
	}
	return plain.Text(strings.TrimSpace(b.String()))
}

func fixed(text string) func(int) string { return func(int) string { return text } }

// list writes count items for each unit of size, and how many more there are.
func list[T any](label, separator string, items []T, count int, item func(it T, size int) string) func(int) string {
	return func(size int) string {
		if len(items) == 0 {
			return ""
		}
		shown := make([]string, min(len(items), count*size))
		for i := range shown {
			shown[i] = item(items[i], size)
		}
		text := label + ": " + strings.Join(shown, separator)
		if strings.HasPrefix(separator, "\n") && len(shown) > 1 {
			text = label + ":" + separator + strings.Join(shown, separator)
		}
		if more := len(items) - len(shown); more > 0 {
			text += fmt.Sprintf(" (+%d)", more)
		}
		return text
	}
}

// bullets separates the items of a list that has one on each line.
const bullets = "\n- "
