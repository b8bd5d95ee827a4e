// Package snippet chooses the stretch of a text that best shows why it matched.
package snippet

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/prose"
)

// A Span is a range of bytes in a text.
type Span [2]int

// In returns the part of text that s covers.
func (s Span) In(text string) string { return text[s[0]:s[1]] }

// A Mark is a place where a text matches.
type Mark struct {
	Span
	Terms uint64 // a bit for each term of the query that stands there
}

// Weigh returns the sum of the weights whose bits are set in terms.
func Weigh(weights []float64, terms uint64) (sum float64) {
	for ; terms != 0; terms &= terms - 1 {
		sum += weights[bits.TrailingZeros64(terms)]
	}
	return sum
}

// Choose returns at most size bytes of text around the marks that hold most of
// the query. Marks are in order, and weights has one for each term. It keeps to
// whole sentences where they fit, and spends spare room on what follows the
// match, since a cause or an answer comes after the words that name the problem.
func Choose(text string, marks []Mark, weights []float64, size int) Span {
	if len(text) <= size {
		return Span{0, len(text)}
	}
	return Around(text, densest(marks, weights, size*2/3), size)
}

// Passages returns up to most stretches of text that hold marks, each as [Choose]
// would pick it from what the better ones leave.
func Passages(text string, marks []Mark, weights []float64, size, most int) []Mark {
	var passages []Mark
	for marks = slices.Clone(marks); len(marks) > 0 && len(passages) < most; {
		match, free := densest(marks, weights, size*2/3), Span{0, len(text)}
		for _, taken := range passages {
			if taken.Span[1] <= match[0] {
				free[0] = max(free[0], taken.Span[1])
			} else {
				free[1] = min(free[1], taken.Span[0])
			}
		}
		p := Mark{Span: free}
		if free[1]-free[0] > size {
			within := Around(free.In(text), Span{match[0] - free[0], min(match[1], free[1]) - free[0]}, size)
			p.Span = Span{free[0] + within[0], free[0] + within[1]}
		}
		marks = slices.DeleteFunc(marks, func(m Mark) bool {
			inside := p.Span[0] <= m.Span[0] && m.Span[0] < p.Span[1]
			if inside {
				p.Terms |= m.Terms
			}
			return inside
		})
		passages = append(passages, p)
	}
	return passages
}

// densest returns the first run of marks within size bytes that has the most weight.
func densest(marks []Mark, weights []float64, size int) (best Span) {
	const maxRuns = 2000 // a word may be on every line of a huge output
	bestWeight := -1.0
	for i, first := range marks[:min(len(marks), maxRuns)] {
		run, terms := first.Span, first.Terms
		for _, next := range marks[i+1:] {
			if next.Span[1]-run[0] > size {
				break
			}
			if next.Terms&^terms != 0 {
				run[1], terms = next.Span[1], terms|next.Terms
			}
		}
		if weight := Weigh(weights, terms); weight > bestWeight {
			best, bestWeight = run, weight
		}
	}
	return best
}

// Around returns at most size bytes of text that start with the sentence in which
// match does, or with a few words before match if that sentence is too long.
func Around(text string, match Span, size int) Span {
	earliest := runeStart(text, max(min(match[1]-size, match[0]), 0))
	latest := runeStart(text, min(match[0]+size, len(text)))
	var sentences []Span
	first := -1 // the sentence in which match starts
	for at, sentence := range prose.Sentences(text[earliest:latest]) {
		if at += earliest; at <= match[0] {
			first++
		}
		sentences = append(sentences, Span{at, at + len(sentence)})
	}
	start := match[0]
	if first > 0 || first == 0 && earliest == 0 {
		start = sentences[first][0]
	} else if from := max(match[0]-size/3, earliest); strings.ContainsFunc(text[from:match[0]], unicode.IsSpace) {
		start = from + strings.IndexFunc(text[from:match[0]], unicode.IsSpace)
	}
	end := runeStart(text, min(start+size, len(text)))
	whole := 0 // the end of the last sentence that fits
	for _, s := range sentences {
		if s[1] <= end && (s[1] < latest || latest == len(text)) {
			whole = s[1]
		}
	}
	if whole >= match[1] && whole-start >= size/2 || whole == len(text) {
		end = whole
	}
	return Span{start, end}
}

// runeStart returns the start of the character that holds byte i.
func runeStart(text string, i int) int {
	for i > 0 && i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
