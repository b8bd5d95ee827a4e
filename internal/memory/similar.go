package memory

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// maxWords bounds the work that a pasted page of text can cause.
const maxWords = 32

// A wish is one word of a query, as its terms: the whole word, and then the
// parts of an identifier.
type wish []string

// wishesOf returns the distinct words of a query, less those that only hold a
// sentence together, unless it has no others.
func wishesOf(query string) []wish {
	var all, telling []wish
	for _, word := range terms.Words(query) {
		for _, w := range wishesIn(word) {
			if len(telling) == maxWords || slices.ContainsFunc(all, func(have wish) bool { return have[0] == w[0] }) {
				continue
			}
			all = append(all, w)
			if !prose.IsStop(strings.ToLower(word)) {
				telling = append(telling, w)
			}
		}
	}
	if len(telling) == 0 {
		return all
	}
	return telling
}

// wishesIn returns a word as one wish, and a run of a script without spaces as
// one for each pair of characters.
func wishesIn(word string) []wish {
	found := terms.Of(word)
	if len(found) == 0 {
		return nil
	}
	if r, _ := utf8.DecodeRuneInString(word); !terms.Unspaced(r) || len(found) == 1 {
		return []wish{found}
	}
	var pairs []wish
	for _, gram := range found {
		if utf8.RuneCountInString(gram) == 2 {
			pairs = append(pairs, wish{gram})
		}
	}
	return pairs
}

// metBy reports whether have, terms between spaces, holds the word or all its parts.
func (w wish) metBy(have string) bool {
	lacks := func(term string) bool { return !strings.Contains(have, " "+term+" ") }
	return !lacks(w[0]) || len(w) > 1 && !slices.ContainsFunc(w[1:], lacks)
}

// similarities returns, for each text, the share of the wishes that it meets.
// A wish counts for more the fewer of the texts meet it.
func similarities(wishes []wish, texts []string) []float64 {
	shares := make([]float64, len(texts))
	if len(wishes) == 0 {
		return shares
	}
	var analyzer terms.Analyzer
	meeting := make([][]int, len(wishes))
	for i := range texts {
		have := string(analyzer.AppendSet([]byte{' '}, texts[i:i+1]))
		for j, w := range wishes {
			if w.metBy(have) {
				meeting[j] = append(meeting[j], i)
			}
		}
	}
	total := 0.0
	for _, met := range meeting {
		weight := 1 + math.Log(float64(len(texts)+1)/float64(max(len(met), 1)))
		total += weight
		for _, i := range met {
			shares[i] += weight
		}
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}
