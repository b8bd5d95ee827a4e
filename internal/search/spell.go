package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

const (
	// Shorter words have too many neighbours to choose from, and longer ones
	// are ids.
	minTypo, maxTypo = 3, 40
	// minTwoTypos is the length from which a word may have two mistakes.
	minTwoTypos = 8
	// These bound the work for a query full of unknown words: so many are
	// corrected, of so many that are tried.
	maxCorrected, maxTried = 4, 8
	// maxGuesses is how many words one misspelling may stand for.
	maxGuesses = 3
)

// A Correction says that a word which is nowhere was taken for others.
type Correction struct {
	Typed    string   `json:"typed"`
	Searched []string `json:"searched"`
}

// A guess is a term that may have been meant.
type guess struct {
	index.Term
	word string // as a person would spell it, if known
}

// correct replaces the words that no session holds with the likeliest that
// some session does. Quoted words are taken as they are.
func correct(ctx context.Context, m *corpus, q *query) ([]Correction, error) {
	var corrections []Correction
	var others []word
	known, tried := make(map[string]bool), 0
	for i := 0; i < len(q.words) && len(known) < maxTerms && len(corrections) < maxCorrected && tried < maxTried; i++ {
		w := &q.words[i]
		typed := terms.Fold(w.text)
		if !w.whole || known[w.term] || !isSpelled(typed) || prose.IsStop(typed) || q.quotes(w.term) {
			continue
		}
		if held, err := m.Holds(ctx, w.term); err != nil {
			return nil, err
		} else if held {
			known[w.term] = true
			continue
		}
		tried++
		guesses, err := guessesFor(ctx, m.Matcher, typed)
		if err != nil {
			return nil, err
		}
		if guesses, err = likely(ctx, m, q, typed, guesses); err != nil {
			return nil, err
		}
		c := Correction{Typed: w.text}
		for rank, g := range guesses {
			meant := *w
			meant.text, meant.term, meant.weight = cmp.Or(g.word, g.Text), g.Text, guessWeight
			if c.Searched = append(c.Searched, meant.text); rank == 0 {
				*w = meant
			} else {
				meant.weight, meant.whole, meant.parted = guessWeight/2, false, true
				others = append(others, meant)
			}
		}
		if len(guesses) > 0 {
			corrections = append(corrections, c)
		}
	}
	q.words = append(q.words, others...)
	return corrections, nil
}

// likely keeps the guesses that were probably meant. Most short words are one
// slip away from some other word, as "helm" is from "hell", so a guess needs
// support: it was said close to other words of the query, the more of them the
// shorter it is.
func likely(ctx context.Context, m *corpus, q *query, typed string, guesses []guess) ([]guess, error) {
	const (
		short     = 5  // letters
		near      = 30 // terms: a sentence or two
		maxOthers = 6
	)
	var others []string
	for _, w := range q.words {
		if w.whole && w.run == nil && w.weight == 1 && terms.Fold(w.text) != typed && len(others) < maxOthers {
			others = append(others, w.term)
		}
	}
	known, err := m.Known(ctx, others)
	if err != nil {
		return nil, err
	}
	var kept []guess
	for _, g := range guesses {
		needed := min(len(known), 1)
		if changesLetter := len(g.word) == len(typed) && !isAnagram(g.word, typed); len(typed) <= short && changesLetter {
			needed = len(known)/2 + 1
		}
		for i := 0; i < len(known) && needed > 0; i++ {
			together, err := m.Near(ctx, []string{g.Text, known[i].Text}, near)
			if err != nil {
				return nil, err
			}
			needed -= min(len(together), 1)
		}
		if needed == 0 {
			kept = append(kept, g)
		}
	}
	return kept, nil
}

func isAnagram(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// isSpelled reports whether a folded word is of letters, and so could be
// misspelled. A number or a hash that is nowhere is just not there.
func isSpelled(word string) bool {
	return len(word) >= minTypo && len(word) <= maxTypo && strings.Trim(word, alphabet+"_") == ""
}

const alphabet = "abcdefghijklmnopqrstuvwxyz"

// guessesFor tries one mistake, then two, then an abbreviation.
func guessesFor(ctx context.Context, m *index.Matcher, typed string) ([]guess, error) {
	typed = strings.ReplaceAll(typed, "_", "")
	if len(typed) < minTypo {
		return nil, nil
	}
	tries := []func(context.Context, *index.Matcher, string) ([]guess, error){oneMistake, farther}
	if len(typed) <= maxAbbreviation && consonants(typed) == len(typed) {
		slices.Reverse(tries) // "cfg" is sooner short for "config" than a slip for "cfa"
	}
	for _, try := range tries {
		if guesses, err := try(ctx, m, typed); err != nil || len(guesses) > 0 {
			return guesses[:min(len(guesses), maxGuesses)], err
		}
	}
	return nil, nil
}

// oneMistake looks up every word one slip away, which costs the same however
// large the vocabulary is. It returns the commonest first.
func oneMistake(ctx context.Context, m *index.Matcher, typed string) ([]guess, error) {
	spellings := make(map[string]string)
	for _, near := range neighbours(typed) {
		if term := terms.Stem(near); spellings[term] == "" && len(near) >= minTypo {
			spellings[term] = near
		}
	}
	known, err := m.Known(ctx, slices.Sorted(maps.Keys(spellings)))
	var guesses []guess
	for _, t := range commonestFirst(known) {
		guesses = append(guesses, guess{t, spellings[t.Text]})
	}
	return slices.DeleteFunc(guesses, func(g guess) bool { return prose.IsStop(g.word) }), err
}

// neighbours returns the words that one swap, insertion, deletion or
// substitution turns word into.
func neighbours(word string) []string {
	var near []string
	for i := range len(word) - 1 {
		near = append(near, word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:])
	}
	for i := range len(word) + 1 {
		if i < len(word) {
			near = append(near, word[:i]+word[i+1:])
		}
		for j := range len(alphabet) {
			near = append(near, word[:i]+alphabet[j:j+1]+word[i:])
			if i < len(word) {
				near = append(near, word[:i]+alphabet[j:j+1]+word[i+1:])
			}
		}
	}
	return near
}

// maxAbbreviation is the length of "kbrnts" or "mgrtns".
const maxAbbreviation = 6

// farther searches the terms that start as typed does: for a long word, those
// two mistakes away; for a short one, those that it abbreviates.
func farther(ctx context.Context, m *index.Matcher, typed string) ([]guess, error) {
	var found []index.Term
	switch {
	case len(typed) >= minTwoTypos:
		vocabulary, err := m.Vocabulary(ctx, typed[:2])
		if err != nil {
			return nil, err
		}
		stem := terms.Stem(typed)
		found = slices.DeleteFunc(vocabulary, func(t index.Term) bool {
			return len(t.Text) < minTwoTypos-2 || !withinTwo(stem, t.Text) && !withinTwo(typed, t.Text)
		})
	case len(typed) <= maxAbbreviation:
		vocabulary, err := m.Vocabulary(ctx, typed[:1])
		if err != nil {
			return nil, err
		}
		found = abbreviated(typed, vocabulary)
	}
	if len(found) == 0 {
		return nil, nil
	}
	return []guess{{Term: commonestFirst(found)[0]}}, nil
}

type termList []index.Term

func (l termList) String(i int) string { return l[i].Text }
func (l termList) Len() int            { return len(l) }

// abbreviated returns the terms that short could stand for: those that begin
// with it, or that have its letters in order and few more besides vowels.
func abbreviated(short string, vocabulary []index.Term) []index.Term {
	const droppedConsonants = 1 // as in "cfg" and "msg"
	var found []index.Term
	for _, match := range fuzzy.FindFromNoSort(terms.Stem(short), termList(vocabulary)) {
		t := vocabulary[match.Index]
		contracted := consonants(short[1:]) == len(short)-1 && consonants(t.Text) <= consonants(short)+droppedConsonants
		if isSpelled(t.Text) && (contracted || len(short) > minTypo && strings.HasPrefix(t.Text, short)) {
			found = append(found, t)
		}
	}
	return found
}

func consonants(word string) (n int) {
	for _, c := range word {
		if !strings.ContainsRune("aeiou", c) {
			n++
		}
	}
	return n
}

func commonestFirst(list []index.Term) []index.Term {
	slices.SortFunc(list, func(a, b index.Term) int { return cmp.Or(b.Passages-a.Passages, cmp.Compare(a.Text, b.Text)) })
	return list
}

func withinTwo(a, b string) bool { return within(a, b, 2) }

// within reports whether at most n insertions, deletions, substitutions and
// swaps turn a into b.
func within(a, b string, n int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch gap := max(len(a), len(b)) - min(len(a), len(b)); {
	case gap > n:
		return false
	case a == "" || b == "":
		return true
	case n == 0:
		return false
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return swapped && within(a[2:], b[2:], n-1) || within(a[1:], b[1:], n-1) || within(a[1:], b, n-1) || within(a, b[1:], n-1)
}
