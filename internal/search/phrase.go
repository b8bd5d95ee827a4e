package search

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/snippet"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// A phrase is words that must stand together, in order. Case, accents and the
// punctuation between them do not matter.
type phrase struct {
	text  string
	words []string // folded; of a script without spaces, each character
	terms []string // that every text with the phrase has
}

func newPhrase(text string) phrase {
	p := phrase{text: strings.TrimSpace(text)}
	for w := range phraseWords(text) {
		p.words = append(p.words, terms.Fold(w.In(text)))
	}
	for _, w := range split(text) {
		if w.weight == 1 {
			p.terms = append(p.terms, w.indexed()...)
		}
	}
	return p
}

// phraseWords yields the words of text, and of a script without spaces each
// character.
func phraseWords(text string) iter.Seq[snippet.Span] {
	return func(yield func(snippet.Span) bool) {
		for start, w := range terms.Words(text) {
			for end := start + len(w); start < end; {
				next := snippet.Span{start, end}
				if r, size := utf8.DecodeRuneInString(text[start:]); terms.Unspaced(r) {
					next[1] = start + size
				}
				if !yield(next) {
					return
				}
				start = next[1]
			}
		}
	}
}

// find returns the first place in text where the phrase stands.
func (p *phrase) find(text string) (snippet.Span, bool) {
	if len(p.words) == 0 {
		return snippet.Span{}, false
	}
	for field := range fieldsLike(text, p.words[0]) {
		for first := range phraseWords(field.In(text)) {
			start := field[0] + first[0]
			if size, ok := p.opens(text[start:]); ok {
				return snippet.Span{start, start + size}, true
			}
		}
	}
	return snippet.Span{}, false
}

// opens reports whether text starts with the phrase, and with how many bytes.
func (p *phrase) opens(text string) (size int, ok bool) {
	n := 0
	for next := range phraseWords(text) {
		if !foldsTo(next.In(text), p.words[n]) {
			break
		}
		if n++; n == len(p.words) {
			return next[1], true
		}
	}
	return 0, false
}

// fieldsLike yields the stretches between spaces that may hold a folded word: those
// with its first two letters, or with any beyond ASCII. A phrase of common words
// has most tool output read, and cutting all that into words is slower (BenchmarkPhrase).
func fieldsLike(text, word string) iter.Seq[snippet.Span] {
	var head, mask uint16
	for i := range min(len(word), 2) {
		head, mask = head<<8|uint16(word[i]), mask<<8|0xff&^0x20
	}
	return func(yield func(snippet.Span) bool) {
		var last uint16 // two bytes
		for i := 0; i < len(text); i++ {
			if last = last<<8 | uint16(text[i]); (last^head)&mask != 0 && text[i] < utf8.RuneSelf {
				continue
			}
			start := i
			for start > 0 && text[start-1] > ' ' {
				start--
			}
			for i < len(text) && text[i] > ' ' {
				i++
			}
			if last = 0; !yield(snippet.Span{start, i}) {
				return
			}
		}
	}
}

func foldsTo(word, folded string) bool {
	if word[0] < utf8.RuneSelf && word[0] != '_' && folded != "" && word[0]|0x20 != folded[0]|0x20 {
		return false // nearly every word ends here
	}
	return terms.Fold(word) == folded
}
