package title_test

import (
	"testing"

	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/internal/work/title"
	"github.com/agent-history/agent-history/model"
)

func TestTitles(t *testing.T) {
	const (
		link   = "user look into [https://example.com/acme/shop/issues/12](https://example.com/acme/shop/issues/12)\n"
		answer = "assistant Let me read the issue first.\nassistant Found. The total is rounded twice.\n"
		commit = "run git commit -am 'Round once'\n"
	)
	for script, want := range map[string]string{
		"user Retry uploads on 503\n" + commit: "Retry uploads on 503",
		"user 修复购物车的总价\n" + commit:             "修复购物车的总价",
		link:          "look into #12",
		link + answer: "look into #12: The total is rounded twice.",
		link + answer + "user address the review feedback\n" + commit:   "Round once",
		link + commit + "run gh pr create --title 'Fix the cart total'": "Fix the cart total",
		"user yes and yes\nassistant OK.\nuser Rename the tax package":  "Rename the tax package",
		"user /team:implement-plan plans/2026-03-02-invoice-export.md":  "implement plan: invoice export",
	} {
		var got title.Title
		for _, e := range fixturetest.Transcript(t, model.Claude, script).Main().Events {
			got.Take(&e)
		}
		if got.Text != want {
			t.Errorf("%q: got %q, want %q", script, got.Text, want)
		}
	}
}

func TestARewoundRequestIsNoTitle(t *testing.T) {
	var got title.Title
	got.Take(&model.Event{N: 0, Kind: model.User, Via: model.Typed, Text: "Delete the tax package"})
	got.Take(&model.Event{N: 1, Kind: model.Signal, Via: model.Rewind, Rewound: 1})
	got.Take(&model.Event{N: 2, Kind: model.User, Via: model.Typed, Text: "Rename the tax package"})
	if got.Text != "Rename the tax package" {
		t.Errorf("got %q", got.Text)
	}
}

func FuzzTake(f *testing.F) {
	f.Add("/ ://", "[a](b/) \xff.")
	f.Fuzz(func(t *testing.T, user, agent string) {
		var got title.Title
		got.Take(&model.Event{Kind: model.User, Via: model.Typed, Text: user})
		got.Take(&model.Event{N: 1, Kind: model.Assistant, Text: agent})
		if len([]rune(got.Text)) > 80 {
			t.Errorf("got %q", got.Text)
		}
	})
}
