package model_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/model"
)

func TestRewindsMarkWhatTheyTookBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rewound := rapid.SliceOf(rapid.SampledFrom([]int{0, 0, 0, 0, 1, 2, 5, -1, 1 << 30})).Draw(t, "rewound")
		var thread model.Thread
		want := make([]bool, len(rewound))
		for n, count := range rewound {
			thread.Apply(model.Record{Event: &model.Event{N: n, Rewound: count}})
			for i := max(n-count, 0); i < n; i++ {
				want[i] = true
			}
		}
		for n, e := range thread.Events {
			if e.Undone != want[n] {
				t.Fatalf("event %d: Undone is %v", n, e.Undone)
			}
		}
	})
}

func TestChoicesOfOldArchives(t *testing.T) {
	for text, want := range map[string][]model.Choice{
		"Which store?\n→ SQLite,\nfor now":       {{Question: "Which store?", Answer: "SQLite,\nfor now"}},
		"Which store?\n→ SQLite\nMigrate?\n→ No": {{Question: "Which store?", Answer: "SQLite"}, {Question: "Migrate?", Answer: "No"}},
		"SQLite": {{Answer: "SQLite"}},
	} {
		e := model.Event{Kind: model.User, Via: model.Answer, Text: text}
		if got := e.Choices(); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}
