package prose

import (
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/text/terms"
)

// Words returns the words of text in lower case and without apostrophes, so
// that "Don't" equals "dont".
func Words(text string) []string {
	const bytesPerWord = 4
	return AppendWords(make([]string, 0, len(text)/bytesPerWord+1), text)
}

// AppendWords appends the [Words] of text.
func AppendWords(words []string, text string) []string {
	end := 0 // of the word before
	for start, word := range terms.Words(text) {
		if gap := text[end:start]; end > 0 && (gap == "'" || gap == "’") {
			words[len(words)-1] += strings.ToLower(word)
		} else {
			words = append(words, strings.ToLower(word))
		}
		end = start + len(word)
	}
	return words
}

// A List reports whether it holds a word.
type List func(word string) bool

// NewList returns the list of the given words, which white space separates. It
// is built on first use.
func NewList(words string) List {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

// IsStop reports whether a word in lower case only holds a sentence together.
// Contractions count whole ("dont") and in halves ("don", "t").
func IsStop(word string) bool { return stop(word) }

// IsFiller reports whether a word in lower case is a stop word, or one that any
// chat has, whatever it is about. People do search for some of these.
func IsFiller(word string) bool { return stop(word) || filler(word) }

var (
	stop = NewList(`a about again also am an and any are arent as at be been being both but by can cant could couldnt d did didn
		didnt do does doesn doesnt doing don dont for from had has hasnt have havent having he her hers him his how i if im in into
		is isn isnt it its ive just ll m me might more most my no not of on or our please re s she should so some such t than that
		thats the their them then there these they this those to too us ve very was wasn wasnt we were weve what whats when where
		which while who whom whose why will with wont would you your youre`)
	filler = NewList(`actually after against ah all already another anything back because before came come cool done each either else few first
		get go going good got great here hey hi hmm know last let lets like look looks make many may maybe much must need needs
		new next now off oh ok okay once one only other out over pls quick quickly really right same see something still stuff
		sure take thank thanks thing things think through time try up use want way well went whether yeah yes yet`)
)
