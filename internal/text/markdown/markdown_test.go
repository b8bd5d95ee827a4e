package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestBlocks(t *testing.T) {
	long := "Every handler wraps its errors with the name of the route that"
	for text, want := range map[string]string{
		"## Tests\r\n- one\r\n  more\r\n  - inner\r\n2) two": "h2 Tests|item one more|nested inner|item two",
		"Title\n===\nuse tabs\nnever push":                   "h1 Title|text use tabs|text never push",
		long + "\nit serves":                                 "text " + long + " it serves",
		"> • quoted":                                         "item quoted",
		"a\n~~~sh\n# no heading\n```\n~~~\nb":                "text a|text b",
		"````\n```\n- code\n````\n#12 is fixed":              "text #12 is fixed",
		"```go build``` works":                               "text ```go build``` works",
		"| a |\n|---|\n| b |":                                "row | a ||row | b |",
	} {
		var got []string
		for _, b := range Blocks(text) {
			kind := map[Kind]string{Paragraph: "text", Heading: fmt.Sprint("h", b.Level), Item: "item", Row: "row"}[b.Kind]
			if b.Nested {
				kind = "nested"
			}
			got = append(got, kind+" "+b.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestPlainAndCode(t *testing.T) {
	const text = "# Cause\n\n**Two** pools, see `make a`.\n---\n```sh\nls **/*.go **\n```\n"
	if got, want := Plain(text, "[code]"), "Cause:\nTwo pools, see `make a`.\n[code]\n"; got != want {
		t.Errorf("with a placeholder: got %q, want %q", got, want)
	}
	if got := Plain(text, ""); !strings.HasSuffix(got, ".\nls **/*.go **\n") {
		t.Errorf("the code changed: %q", got)
	}
	var code []string
	for language, c := range CodeIn(text) {
		code = append(code, language+":"+c)
	}
	if want := []string{":make a", "sh:ls **/*.go **\n"}; !slices.Equal(code, want) {
		t.Errorf("code: got %q, want %q", code, want)
	}
}

func TestLinesLoseNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"```", "~~~", "# ", "- ", "1. ", ">", "|", "---", " ", "\t", "a", "É", "\n", "\n"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "") + "\n"
		var again strings.Builder
		for line := range Lines(text) {
			again.WriteString(line.Raw + "\n")
		}
		if again.String() != text {
			t.Fatalf("got %q", again.String())
		}
		for _, b := range Blocks(text) {
			if b.Text == "" || strings.Contains(b.Text, "\n") {
				t.Fatalf("block %q", b.Text)
			}
		}
	})
}
