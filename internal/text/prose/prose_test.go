package prose

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"It works. Does it? Yes!\nnext line":     "It works.|Does it?|Yes!|next line",
		"Run `a. b` (see c. d) e.g. now. Done":   "Run `a. b` (see c. d) e.g. now.|Done",
		"go test ./... passes in v0.4.4. Shipit": "go test ./... passes in v0.4.4.|Shipit",
		"1. Fix step 2. Then push":               "1. Fix step 2.|Then push",
		"sad :( really. one ` tick. end; more":   "sad :( really.|one ` tick.|end; more",
		"修好了。还有吗？没有":                             "修好了。|还有吗？|没有",
	} {
		var got []string
		for _, sentence := range Sentences(text) {
			got = append(got, sentence)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSentencesLoseOnlySpace(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "B", "1", ". ", ".", "? ", "; ", "`", "(", ")", " ", "\n", "。", "\xe3"})
	rapid.Check(t, func(t *rapid.T) {
		text, end := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""), 0
		for at, s := range Statements(text) {
			if s == "" || strings.TrimSpace(text[end:at]) != "" || !strings.HasPrefix(text[at:], s) {
				t.Fatalf("%q at %d", s, at)
			}
			end = at + len(s)
		}
		if strings.TrimSpace(text[end:]) != "" {
			t.Fatalf("%q is lost", text[end:])
		}
	})
}

func TestWords(t *testing.T) {
	got := strings.Join(Words("'Don't' touch max_size—it’s C++, Émile"), " ")
	if want := "dont touch max_size its c++ émile"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !IsStop("dont") || IsStop("new") || !IsFiller("new") || IsFiller("redis") {
		t.Error("a word is in the wrong list")
	}
}
