package search

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/text/snippet"
)

func TestAPhraseIsFoundAtItsFirstWord(t *testing.T) {
	const letters = `[abAB0_éÉ数→ \n.+]`
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(letters+`{0,40}`).Draw(t, "text")
		p := newPhrase(rapid.StringMatching(`[ab0e数]{1,2}( [ab])?`).Draw(t, "phrase"))
		var want snippet.Span
		for w := range phraseWords(text) {
			if size, ok := p.opens(text[w[0]:]); ok {
				want = snippet.Span{w[0], w[0] + size}
				break
			}
		}
		if got, _ := p.find(text); got != want {
			t.Fatalf("found at %v, want %v", got, want)
		}
	})
}

func BenchmarkPhrase(b *testing.B) {
	text := strings.Repeat("func (s *Server) handle(w http.ResponseWriter) error { return s.render(w, page) } // in the end\n", 500)
	p := newPhrase("the pool")
	b.Run("likely fields", func(b *testing.B) {
		for b.Loop() {
			p.find(text)
		}
	})
	b.Run("every word", func(b *testing.B) {
		for b.Loop() {
			for w := range phraseWords(text) {
				if foldsTo(w.In(text), p.words[0]) {
					p.opens(text[w[0]:])
				}
			}
		}
	})
}
