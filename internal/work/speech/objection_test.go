package speech

import "testing"

func TestObjects(t *testing.T) {
	for message, want := range map[string]bool{
		"No, don't use a global.":                true,
		"The total is still wrong.":              true,
		"I tried it. The button doesn't work.":   true,
		"hmm but that loses the order":           true,
		"never push to the release branch!!!":    true,
		"Is it still fast?":                      false,
		"We still need the docs.":                false,
		"If it doesn't work, fall back to cash.": false,
		"Great, ship it!!!":                      false,
	} {
		if got := Objects(message) || ReportsFault(message); got != want {
			t.Errorf("%q: %v, want %v", message, got, want)
		}
	}
}
