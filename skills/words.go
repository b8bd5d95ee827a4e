package skills

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work/speech"
)

// People say what they want first; what follows are the particulars of one case.
const (
	requestBytes = 300
	requestWords = 14
)

var addressWords = prose.NewList(`http https www com`)

// A word is a word of a request that says something.
type word struct{ stem, text string }

// A lexicon finds the words of texts, and remembers them. Its zero value is
// ready. It is for one goroutine.
type lexicon struct{ known map[string][]word }

// words returns the first distinct words of text, at most limit.
func (l *lexicon) words(text string, limit int) []word {
	if l.known == nil {
		l.known = map[string][]word{}
	}
	found := make([]word, 0, min(limit, requestWords))
	for _, raw := range terms.Words(text) {
		words, ok := l.known[raw]
		if !ok {
			words = wordsIn(raw)
			l.known[raw] = words
		}
		for _, w := range words {
			if len(found) == limit {
				return found
			}
			if !hasStem(found, w.stem) {
				found = append(found, w)
			}
		}
	}
	return found
}

// wordsIn returns no word for a stop word or an id, and several for a run of a
// script without spaces.
func wordsIn(raw string) []word {
	text := terms.Fold(raw)
	switch {
	case len(text) < 2, prose.IsFiller(text), addressWords(text), strings.ContainsFunc(text, unicode.IsDigit):
		return nil
	case !strings.ContainsFunc(text, terms.Unspaced):
		return []word{{terms.Stem(text), text}}
	}
	var pairs []word
	for _, term := range terms.Of(raw) {
		if len([]rune(term)) > 1 {
			pairs = append(pairs, word{term, term})
		}
	}
	return pairs
}

func hasStem(words []word, stem string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.stem == stem })
}

// opening returns the start of what the author of a prompt wrote themselves.
func opening(prompt string) string {
	return strings.Clone(speech.Own(strings.ToValidUTF8(prompt[:min(len(prompt), requestBytes)], "")))
}

// nameWords splits the name of a move or a skill into words in lower case.
func nameWords(name string) []string {
	return prose.Words(strings.ReplaceAll(strings.TrimPrefix(name, mcpPrefix), "_", " "))
}
