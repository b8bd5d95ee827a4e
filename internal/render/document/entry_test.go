package document

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/render/markup"
)

func TestLongTextKeepsBothEnds(t *testing.T) {
	for _, filler := range []string{"a line\n", "語"} {
		text := "start" + strings.Repeat(filler, 500) + "verdict"
		got := new(Document).shorten(text, 100)
		if len(got) > 150 || !utf8.ValidString(got) || !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "verdict") || !strings.Contains(got, "left out") {
			t.Errorf("got %q", got)
		}
		if whole := (&Document{Full: true}).shorten(text, 100); whole != text {
			t.Errorf("Full gave %q", whole)
		}
	}
}

func TestLongTextKeepsTheWordsSought(t *testing.T) {
	d := &Document{Find: markup.NewFinder("wombat")}
	rapid.Check(t, func(t *rapid.T) {
		filler := rapid.SampledFrom([]string{"a line\n", "語", "word "}).Draw(t, "filler")
		side := func(name string) string { return strings.Repeat(filler, rapid.IntRange(0, 400).Draw(t, name)) }
		got := d.shorten("start "+side("before")+" wombats "+side("after")+" verdict", 200)
		kept := strings.HasPrefix(got, "start") && strings.Count(got, "wombats") == 1 && strings.HasSuffix(got, "verdict")
		if !kept || len(got) > 400 || !utf8.ValidString(got) {
			t.Fatalf("got %q", got)
		}
	})
}
