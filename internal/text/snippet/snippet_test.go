package snippet

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func choose(text string, size int, terms ...string) string {
	return Choose(text, NewMarker(terms).Marks(text), []float64{1, 1}, size).In(text)
}

func TestChoose(t *testing.T) {
	const text = "The pool is fine. Nothing else stood out today. The pool leaks on a miss. Get returned before Close. So much for that."
	if got, want := choose(text, 65, "pool", "leak"), "The pool leaks on a miss. Get returned before Close."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := choose(text, 50, "much"), "So much for that."; got != want {
		t.Errorf("at the end: got %q, want %q", got, want)
	}
}

func TestChooseFitsAndShowsAMatch(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"word ", "Long-long-long", ". ", "\n", "é", "数据。", "(", "`", " "}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "before"), "") + " needle " + strings.Join(pieces.Draw(t, "after"), "")
		size := rapid.IntRange(20, 80).Draw(t, "size")
		if got := choose(text, size, "needl"); len(got) > size || !utf8.ValidString(got) || !strings.Contains(got, "needle") {
			t.Fatalf("got %q", got)
		}
	})
}
