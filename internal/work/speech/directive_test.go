package speech_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/work/speech"
)

func TestDirectives(t *testing.T) {
	type w = speech.Directive
	for message, want := range map[string][]w{
		"No, store dates in UTC.":                {{Text: "No, store dates in UTC.", Force: speech.Preference, Pointed: true}},
		"no emojis in titles":                    {{Text: "no emojis in titles", Force: speech.Limit, Pointed: true}},
		"Add an export. Never log tokens.":       {{Text: "Never log tokens.", Force: speech.Rule}},
		"ok, fix it - write a test first":        {{Text: "write a test first", Force: speech.Hint}},
		"can't this take an OrderID?":            {{Text: "can't this take an OrderID?", Force: speech.Hint, Pointed: true}},
		"Don't lint. Just for now.":              {{Text: "Don't lint.", Force: speech.Limit, ForNow: true, Pointed: true}},
		"Add a parser. The key must not be nil.": nil,
		"no, use the other one":                  nil,
		"no, commit and push":                    nil,
		"no, put it in the header":               nil,
	} {
		if got := speech.Directives(message, false); !slices.Equal(got, want) {
			t.Errorf("Directives(%q) = %v, want %v", message, got, want)
		}
	}
}

func TestABugReportIsNoDirective(t *testing.T) {
	for message, want := range map[string]int{
		"Always crashes on startup": 0, "Always returns 500 when I log in": 0, "Never finishes loading": 0, "NEVER WORKS ON SAFARI": 0,
		"no, always times out": 0, "always failing on CI": 0, "Never received the email": 0, "The login is broken, always hangs": 0,
		"Always pass a context": 1, "Never embed secrets": 1, "always seed the generator": 1, "Never alias imports": 1, "Use cents, never floats": 1,
	} {
		if got := speech.Directives(message, false); len(got) != want {
			t.Errorf("Directives(%q) = %v", message, got)
		}
	}
}

func TestInstruction(t *testing.T) {
	for sentence, want := range map[string]string{
		"No, could you use pnpm please?": "Use pnpm",
		"Again: never use floats.":       "Never use floats",
		"no tabs":                        "No tabs",
		"I told you not to push":         "Do not push",
		"pytest, not unittest":           "pytest, not unittest",
		"always run go test ./...":       "Always run go test ./...",
		"stop adding comments!":          "Stop adding comments",
	} {
		if got := speech.Instruction(sentence); got != want {
			t.Errorf("Instruction(%q) = %q, want %q", sentence, got, want)
		}
	}
}

func FuzzDirectivesAreWordForWord(f *testing.F) {
	f.Add("No, İ use a - b, write c first. Stop: \xff")
	f.Fuzz(func(t *testing.T, message string) {
		for _, w := range speech.Directives(message, len(message)%2 == 0) {
			if speech.Instruction(w.Text); !strings.Contains(message, w.Text) {
				t.Errorf("%q is not in the message", w.Text)
			}
		}
	})
}
