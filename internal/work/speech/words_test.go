package speech

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestWordsAgreeWithTheirDefinition(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "no", "Don", "É", "İ", "語", "7", "_", "'", "’", " ", ",", ", ", "-", "> ", "—", "…", "\xe2", "\n"})
	var s parsed
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		want := strings.FieldsFunc(strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(text)), func(r rune) bool {
			return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		s.parse(text)
		for name, got := range map[string]words{"wordsOf": wordsOf(text), "words": s.words, "clauses": slices.Concat(s.clauses...)} {
			if !slices.Equal(got, want) {
				t.Errorf("%s of %q: got %q, want %q", name, text, got, want)
			}
		}
	})
}
