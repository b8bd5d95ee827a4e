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

// A queryWord is one word of a query, as its terms: the whole word, and then the
// parts of an identifier.
type queryWord []string

// queryWords returns the distinct words of a query, less its stop words,
// unless it has no others.
func queryWords(query string) []queryWord {
	var all, significant []queryWord
	for _, word := range terms.Words(query) {
		for _, w := range splitWord(word) {
			if len(significant) == maxWords || slices.ContainsFunc(all, func(have queryWord) bool { return have[0] == w[0] }) {
				continue
			}
			all = append(all, w)
			if !prose.IsStop(strings.ToLower(word)) {
				significant = append(significant, w)
			}
		}
	}
	if len(significant) == 0 {
		return all
	}
	return significant
}

// splitWord returns a word as it is, and a run of a script without spaces as
// one for each pair of characters.
func splitWord(word string) []queryWord {
	found := terms.Of(word)
	if len(found) == 0 {
		return nil
	}
	if r, _ := utf8.DecodeRuneInString(word); !terms.Unspaced(r) || len(found) == 1 {
		return []queryWord{found}
	}
	var pairs []queryWord
	for _, gram := range found {
		if utf8.RuneCountInString(gram) == 2 {
			pairs = append(pairs, queryWord{gram})
		}
	}
	return pairs
}

// isIn reports whether have, terms between spaces, holds the word or all its parts.
func (w queryWord) isIn(have string) bool {
	lacks := func(term string) bool { return !strings.Contains(have, " "+term+" ") }
	return !lacks(w[0]) || len(w) > 1 && !slices.ContainsFunc(w[1:], lacks)
}

// similarities returns, for each text, the share of the words that it holds.
// A word counts for more the fewer of the texts hold it.
func similarities(words []queryWord, texts []string) []float64 {
	shares := make([]float64, len(texts))
	if len(words) == 0 {
		return shares
	}
	var analyzer terms.Analyzer
	holders := make([][]int, len(words))
	for i := range texts {
		have := string(analyzer.AppendSet([]byte{' '}, texts[i:i+1]))
		for j, w := range words {
			if w.isIn(have) {
				holders[j] = append(holders[j], i)
			}
		}
	}
	total := 0.0
	for _, met := range holders {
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
