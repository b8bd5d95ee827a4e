package blame

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCutSpan(t *testing.T) {
	for text, want := range map[string]string{
		"a.go": "a.go 0", "a.go:12": "a.go 12", "a.go:12-20": "a.go 12-20", "a.go:12,20": "a.go 12-20", "a.go:12:5:": "a.go 12",
		"a.go#L12-L20": "a.go 12-20", `C:\w\a.go: 12 – 20`: `C:\w\a.go 12-20`, "a.go:0": "error", "a.go:9-3": "error",
	} {
		path, span, err := CutSpan(text)
		got := path + " " + span.String()
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestARepeatedLineGoesByItsSurroundings(t *testing.T) {
	f := newFile("a.go", "open(configFile)\nreturn nil\nconnect(primaryDatabase, withRetries)\nreturn nil\n")
	h := parseHunks(splitLines(" connect(primaryDatabase, withRetries)\n+return nil\n"), false)[0]
	for i, want := range []quality{unrelated, unrelated, unrelated, written} {
		if got := f.match(i, h, false); got != want {
			t.Errorf("line %d: got %d, want %d", i+1, got, want)
		}
	}
}

func TestWrittenLinesSurviveFormatting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfNDistinct(rapid.StringMatching(`[A-Z][a-z]{9}`), 4, 20, rapid.ID).Draw(t, "words")
		var formatted strings.Builder
		for _, word := range words {
			formatted.WriteString(word + rapid.SampledFrom([]string{" ", ",\n", "\r\n\t", "(", ";\n"}).Draw(t, "gap"))
		}
		f, h := newFile("a", formatted.String()), &hunk{new: []string{strings.Join(words, " ")}}
		for i := range f.lines {
			if f.key(i) != "" && f.match(i, h, false) != written {
				t.Fatalf("line %d of %q was not recognised", i+1, formatted.String())
			}
		}
	})
}

func TestANotebooksLinesAreThoseOfItsCells(t *testing.T) {
	f := newFile("a.ipynb", `"df = load(\"sales\")\n",`+"\n"+`"print(df, end=\"\\n\")"`)
	h := &hunk{new: []string{`df = load("sales")`, `print(df, end="\n")`}}
	for i := range f.lines {
		if got := f.match(i, h, false); got != written {
			t.Errorf("line %d: got %d", i+1, got)
		}
	}
}
