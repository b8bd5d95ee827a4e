package speech

import "testing"

func TestReactionOf(t *testing.T) {
	for message, want := range map[string]Reaction{
		"No, don't use a global.":                {Corrects: true},
		"The total still shows zero.":            {Faulty: true},
		"I tried it. The button doesn't work.":   {Faulty: true},
		"hmm but that loses the order":           {Objects: true},
		"never push to the release branch!!!":    {Objects: true},
		"I was talking about the cart":           {Restates: true},
		"Is it still fast?":                      {},
		"We still need the docs.":                {},
		"If it doesn't work, fall back to cash.": {},
		"Great, ship it!!!":                      {Pleased: true},
	} {
		if got := ReactionOf(message); got != want {
			t.Errorf("%q: %+v, want %+v", message, got, want)
		}
	}
}
