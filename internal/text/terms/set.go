package terms

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxSet is the most terms that a [Set] can hold.
const MaxSet = 64

// A Set tells which of its terms a word has. It is made for running over
// much text in which few words have any.
type Set struct {
	terms  []string
	starts [1 << 10]uint32 // for the first two letters of each term's forms, a bit for the third
	roots  []string        // a word that has one of the terms has one of these in it
	known  map[string]uint64
}

const anyLetter = 1<<32 - 1

// NewSet returns the set of the given terms. An empty one matches nothing.
func NewSet(terms []string) *Set {
	s := &Set{terms: terms, known: make(map[string]uint64)}
	for _, term := range terms {
		if term == "" {
			continue
		}
		s.roots = append(s.roots, rootOf(term))
		if len(term) > 3 {
			s.starts[startOf(term[0], term[1])] |= 1 << (term[2] & 31)
		} else { // the stemmer may change the second letter of a short word: "dying"
			for next := range byte(32) {
				s.starts[startOf(term[0], next)] = anyLetter
			}
		}
	}
	for form, base := range irregular() {
		if slices.ContainsFunc(terms, func(term string) bool { return len(term) > 1 && strings.HasPrefix(base, term[:len(term)-1]) }) {
			s.starts[startOf(form[0], form[1])] = anyLetter
			s.roots = append(s.roots, form)
		}
	}
	return s
}

// rootOf returns the start that a term shares with all its regular forms. The
// stemmer puts at most two letters of its own at the end.
func rootOf(term string) string { return term[:max(len(term)-2, 1)] }

// startOf is the same for both cases of two letters.
func startOf(first, second byte) int { return int(first&31)<<5 | int(second&31) }

// In returns a bit for each term of the set that word has.
func (s *Set) In(word string) uint64 {
	if !s.mayBeIn(word) || s.RulesOut(word) {
		return 0
	}
	bits, ok := s.known[word]
	if !ok {
		for _, term := range Of(word) {
			if i := slices.Index(s.terms, term); i >= 0 {
				bits |= 1 << i
			}
		}
		s.known[word] = bits
	}
	return bits
}

// RulesOut reports whether it is plain, without the stemmer, that no word of a short text has any term.
func (s *Set) RulesOut(text string) bool {
	const short = 128
	if len(text) > short {
		return false
	}
	letters := make([]byte, 0, short)
	for _, r := range text {
		switch {
		case r == '_':
		case r < utf8.RuneSelf:
			letters = append(letters, byte(r)|0x20) // digits, "+" and "#" have that bit
		case !unicode.IsPunct(r):
			return false
		}
	}
	return !slices.ContainsFunc(s.roots, func(root string) bool { return bytes.Contains(letters, []byte(root)) })
}

// mayBeIn looks at each place where a part of word could begin.
func (s *Set) mayBeIn(word string) bool {
	for i := range len(word) {
		c := word[i]
		if c >= utf8.RuneSelf {
			return true
		}
		if i > 0 && word[i-1] != '_' && (c < 'A' || c > 'Z') {
			continue
		}
		var next [2]byte
		copy(next[:], word[i+1:])
		if next[0] == '_' || next[1] == '_' || s.starts[startOf(c, next[0])]>>(next[1]&31)&1 != 0 {
			return true
		}
	}
	return false
}
