package document

import (
	"strings"
	"testing"
	"unicode/utf8"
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
