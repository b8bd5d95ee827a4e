package speech_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/work/speech"
)

func TestReplies(t *testing.T) {
	for _, c := range []struct {
		message                        string
		thanks, acknowledgement, reply bool
	}{
		{"Thank you so much!", true, true, true},
		{"ok, thanks", true, true, true},
		{"ok", false, true, true},
		{"Sure, go ahead please", false, true, true},
		{"2", false, false, true},
		{"go with B", false, false, true},
		{"fix both", false, false, true},
		{"no, the smaller index", false, false, true},
		{"add a changelog", false, false, false},
		{"thanks, now add the export button", false, false, false},
		{"请修复登录页面的错误", false, false, false},
	} {
		got := [3]bool{speech.IsThanks(c.message), speech.IsAcknowledgement(c.message), speech.IsReply(c.message)}
		if want := [3]bool{c.thanks, c.acknowledgement, c.reply}; got != want {
			t.Errorf("%q: thanks, acknowledgement, reply = %v, want %v", c.message, got, want)
		}
	}
}

func TestIsCorrection(t *testing.T) {
	for message, want := range map[string]bool{
		"No, use the staging bucket":                        true,
		"hmm, that’s not what I asked for":                  true,
		"You forgot the migration.":                         true,
		"ok, undo the rename":                               true,
		"stop adding comments":                              true,
		"Why did you delete the cache?":                     true,
		"no":                                                false,
		"no worries, keep going":                            false,
		"we don't have a queue":                             false,
		"the stop button should be red":                     false,
		"it is still slow, actually. Try again with a pool": false,
		"if you missed any, add them":                       false,
		"look:\n```\nyou forgot a semicolon\n```":           false,
	} {
		if got := speech.IsCorrection(message); got != want {
			t.Errorf("IsCorrection(%q) = %v", message, got)
		}
	}
}

func TestConstraintsWithoutACue(t *testing.T) {
	for message, want := range map[string]bool{
		"Use pnpm, not npm.":                        true,
		"All timestamps must be UTC.":               true,
		"No force pushes.":                          true,
		"Keep functions under 40 lines.":            true,
		"Every new endpoint needs a test.":          true,
		"Standard library only.":                    true,
		"Let's not add a dependency.":               true,
		"I need you to not touch the lockfile.":     true,
		"Fix the parser and never log the token.":   true,
		"Run the linter before every commit.":       true,
		"keep going":                                false,
		"that must be the cause":                    false,
		"there must be a faster way":                false,
		"no errors this time":                       false,
		"you can't be serious":                      false,
		"the button should be blue":                 false,
		"does every endpoint have to be versioned?": false,
	} {
		if got := speech.Constraints(message); len(got) > 0 != want {
			t.Errorf("Constraints(%q) = %v", message, got)
		}
	}
}

func TestConstraints(t *testing.T) {
	type c = speech.Constraint
	for message, want := range map[string][]c{
		"Add retries. No new dependencies.":                             {{Text: "No new dependencies.", Force: speech.Limit}},
		"- leave the public API alone":                                  {{Text: "leave the public API alone", Force: speech.Limit}},
		"fix it but don't push yet":                                     {{Text: "fix it but don't push yet", Force: speech.Limit, ForNow: true}},
		"Please always run e.g. make lint. Go on":                       {{Text: "Please always run e.g. make lint.", Force: speech.Rule}},
		"could you use pnpm rather than npm?":                           {{Text: "could you use pnpm rather than npm?", Force: speech.Preference}},
		"don't we have a helper for this?":                              nil,
		"I don't see the button. It always worked":                      nil,
		"don't change anything, just look":                              {{Text: "don't change anything, just look", Force: speech.Limit, ForNow: true, OneTurn: true}},
		"Important: ids are opaque.":                                    {{Text: "Important: ids are opaque.", Force: speech.Limit}},
		"# Spec\n## Goal\nNever block.\n## Constraints\n- Go 1.22 only": {{Text: "Go 1.22 only", Force: speech.Limit}},
		"never mind":                                 nil,
		"error: do not call Close twice":             nil,
		"Plan:\n## Goal\nNever block.\n## Steps\nGo": nil,
	} {
		if got := speech.Constraints(message); !slices.Equal(got, want) {
			t.Errorf("Constraints(%q) = %v, want %v", message, got, want)
		}
	}
}

func TestIsIntention(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Now let me run the tests.":        true,
		"Next I will define the constant.": true,
		"Let me know what you think.":      false,
		"I'll push once you agree.":        false,
	} {
		if got := speech.IsIntention(sentence); got != want {
			t.Errorf("IsIntention(%q) = %v", sentence, got)
		}
	}
}

func TestOwn(t *testing.T) {
	message := "this fails:\n$ make\ncart.go:12:3: undefined: total\n    at main\n[build] done\n```\nsome prose\n```\n> quoted\n\n@cart.go any idea?"
	if got, want := speech.Own(message), "this fails:\n@cart.go any idea?"; got != want {
		t.Errorf("Own = %q, want %q", got, want)
	}
}

func TestIsPasted(t *testing.T) {
	log := strings.Repeat("=== RUN TestCart\n", 9) + "created a cart\nok  \tshop/cart\t0.1s"
	for message, want := range map[string]bool{log: true, "why?\n" + log: false, log + "\nwhy?": false} {
		if got := speech.IsPasted(message); got != want {
			t.Errorf("IsPasted(%q) = %v", message, got)
		}
	}
}

func FuzzConstraintsAreWordForWord(f *testing.F) {
	f.Add("1. Don't push — ever. `a. b` (never guess)\n```\nx")
	f.Add("\xff, always \xfe(")
	f.Fuzz(func(t *testing.T, message string) {
		speech.IsCorrection(message)
		speech.IsReply(message)
		for _, c := range speech.Constraints(message) {
			if !strings.Contains(message, c.Text) {
				t.Errorf("%q is not in the message", c.Text)
			}
		}
	})
}
