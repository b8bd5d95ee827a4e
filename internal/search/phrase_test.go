package search

import (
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
