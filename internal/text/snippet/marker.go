package snippet

import (
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/terms"
)

// A Marker finds the terms of a query in texts. It is for one goroutine.
type Marker struct {
	terms []string
	set   *terms.Set
}

// NewMarker returns a Marker for at most [terms.MaxSet] terms. An empty one only holds a place.
func NewMarker(list []string) *Marker { return &Marker{list, terms.NewSet(list)} }

// Terms returns a bit for each term that text holds.
func (m *Marker) Terms(text string) (held uint64) {
	for _, word := range terms.Words(text) {
		held |= m.set.In(word)
	}
	return held
}

// Marks returns the words of text that hold a term, in order.
func (m *Marker) Marks(text string) []Mark {
	var marks []Mark
	for start, word := range terms.Words(text) {
		held := m.set.In(word)
		if first, _ := utf8.DecodeRuneInString(word); held != 0 && terms.Unspaced(first) {
			marks = append(marks, m.within(word, start)...)
		} else if held != 0 {
			marks = append(marks, Mark{Span{start, start + len(word)}, held})
		}
	}
	return marks
}

// within marks the terms inside a run of a script without spaces.
func (m *Marker) within(run string, offset int) []Mark {
	var marks []Mark
	for at := range run {
		for i, term := range m.terms {
			if term == "" || !strings.HasPrefix(run[at:], term) {
				continue
			}
			mark := Mark{Span{offset + at, offset + at + len(term)}, 1 << i}
			if n := len(marks) - 1; n >= 0 && marks[n].Span[1] >= mark.Span[0] {
				marks[n] = Mark{Span{marks[n].Span[0], max(marks[n].Span[1], mark.Span[1])}, marks[n].Terms | mark.Terms}
			} else {
				marks = append(marks, mark)
			}
		}
	}
	return marks
}
