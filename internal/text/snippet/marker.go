package snippet

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/terms"
)

// A Marker finds the terms of a query in texts. It is for one goroutine.
type Marker struct {
	terms []string
	set   *terms.Set
	// numbers has a bit for each term that is several words, such as the version 0.4.4.
	numbers uint64
}

// NewMarker returns a Marker for at most [terms.MaxSet] terms. An empty one only holds a place.
func NewMarker(list []string) *Marker {
	m := &Marker{terms: list, set: terms.NewSet(list)}
	for i, term := range list {
		if strings.ContainsAny(term, ".-") {
			m.numbers |= 1 << i
		}
	}
	return m
}

// Terms returns a bit for each term that text holds.
func (m *Marker) Terms(text string) (held uint64) {
	if m.numbers == 0 && m.set.RulesOut(text) {
		return 0
	}
	for start, word := range terms.Words(text) {
		held |= m.set.In(word) | m.numberAt(text, start).Terms
	}
	return held
}

// Marks returns the words of text that hold a term, in order.
func (m *Marker) Marks(text string) []Mark {
	var marks []Mark
	for start, word := range terms.Words(text) {
		if len(marks) > 0 && start < marks[len(marks)-1].Span[1] {
			continue
		}
		if number := m.numberAt(text, start); number.Terms != 0 {
			marks = append(marks, number)
			continue
		}
		held := m.set.In(word)
		if first, _ := utf8.DecodeRuneInString(word); held != 0 && terms.Unspaced(first) {
			marks = append(marks, m.within(word, start)...)
		} else if held != 0 {
			marks = append(marks, Mark{Span{start, start + len(word)}, held})
		}
	}
	return marks
}

// numberAt returns the mark of the version or id that starts at a word of text, if any.
func (m *Marker) numberAt(text string, start int) Mark {
	for rest := m.numbers; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		from := start
		if text[from]|0x20 == 'v' && m.terms[i][0] != 'v' {
			from++
		}
		end := min(from+len(m.terms[i]), len(text))
		goesOn := end < len(text) && '0' <= text[end] && text[end] <= '9'
		if strings.EqualFold(text[from:end], m.terms[i]) && !goesOn {
			return Mark{Span{start, end}, 1 << i}
		}
	}
	return Mark{}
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
