package skills

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work/speech"
)

// People say what they want first; what follows are the particulars of one case.
const (
	requestBytes = 300
	requestWords = 14
)

var stopWords = sync.OnceValue(func() map[string]bool {
	const list = `a about actually after again ah all already also am an and another any anything are as at back be because been
		before being both but by can cool could did didn do does doesn doing don done each either else few first for from get go going
		good got great had has have he her here hey him his hmm how i if in into is isn it its just know last let lets like ll look
		looks make many may maybe me might more most much must my need needs new next no not now of off oh ok okay on once one only or
		other our out over please pls quick quickly re really right s same see she should so some something still sure t take than
		thank thanks that the their them then there these they thing things think this those through time to too try up us use ve
		very want was way we well were what when where whether which while who why will with would yeah yes yet you your
		http https www com`
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
})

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
	case len(text) < 2, stopWords()[text], strings.ContainsFunc(text, unicode.IsDigit):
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
	return strings.FieldsFunc(strings.ToLower(strings.TrimPrefix(name, mcpPrefix)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
