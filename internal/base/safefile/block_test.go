package safefile

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/base/fail"
)

const begin, end = "<!-- agent-history:begin -->", "<!-- agent-history:end -->"

// must returns a function that ends the test on an error.
func must[T any](t rapid.TB) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func text(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(s []string) string { return strings.Join(s, "") })
}

var (
	usersText = text("\n", "\r\n", "\r", " ", "a", "é", "\xe9", "see "+begin)
	ourText   = text("\n", "\r\n", "rule", begin, end, Named("setup").End)
)

func TestAddThenRemoveRestoresTheFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ok := must[[]byte](t)
		original := rapid.SampledFrom([]string{"", bom}).Draw(t, "bom") + usersText.Draw(t, "file")
		blocks, file := []Block{{}, Named("setup")}, []byte(original)
		for _, b := range blocks {
			content := ourText.Draw(t, "content")
			file = ok(b.Replace(file, content))
			if again := ok(b.Replace(file, content)); !bytes.Equal(again, file) || !bytes.HasPrefix(file, []byte(original)) {
				t.Fatalf("added %q, then %q", file, again)
			}
		}
		for _, b := range rapid.Permutation(blocks).Draw(t, "order") {
			file = ok(b.Remove(file))
		}
		if string(file) != original {
			t.Fatalf("left %q of %q", file, original)
		}
	})
}

func TestReplaceKeepsEveryByteOutside(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := bom+usersText.Draw(t, "before")+"\n "+begin+"\r\n", end+" \n"+usersText.Draw(t, "after")
		got := must[[]byte](t)(Block{}.Replace([]byte(before+"old\n"+after), "a\nb"))
		content, found, err := Block{}.Read(got)
		if string(got) != before+"a\r\nb\r\n"+after || content != "a\nb\n" || !found || err != nil {
			t.Fatalf("got %q, read %q, %v, %v", got, content, found, err)
		}
	})
}

func TestBlockRefusals(t *testing.T) {
	for file, want := range map[string]string{
		begin:                               "unpaired",
		end + "\n" + begin:                  "unpaired",
		strings.Repeat(begin+"\n", 2) + end: "repeated",
		"\xff\xfea\x00":                     "UTF-16",
	} {
		_, err := Block{}.Replace([]byte(file), "x")
		if fail.KindOf(err) != fail.Refused || !strings.Contains(err.Error(), want) {
			t.Errorf("Replace(%q): %v, want %s", file, err, want)
		}
	}
	if _, err := (Block{"# from", "# to"}).Replace(nil, "a\n # to\nb"); fail.KindOf(err) != fail.Refused {
		t.Errorf("a marker in the content: %v", err)
	}
}
