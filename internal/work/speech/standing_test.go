package speech_test

import (
	"slices"
	"testing"

	"github.com/agent-history/agent-history/internal/work/speech"
)

func TestWhatLastsAndStandsAlone(t *testing.T) {
	for message, want := range map[string]bool{
		"never deploy on Fridays":                       true,
		"From now on, sign your commits":                true,
		"don't add mocks!!":                             true,
		"do not inline styles because the CSP bans it":  true,
		"don't add the mock":                            false,
		"never do that again":                           false,
		"always skip the linter for now":                false,
		"it always times out":                           false,
		"never use the approach from the comment above": false,
	} {
		got := slices.ContainsFunc(speech.Directives(message, false), func(w speech.Directive) bool {
			return speech.Lasts(w) && speech.StandsAlone(speech.Instruction(w.Text))
		})
		if got != want {
			t.Errorf("%q: got %v", message, got)
		}
	}
}
