package price

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/agent-history/agent-history/model"
)

func TestNamesOfOneModel(t *testing.T) {
	for id, want := range map[string]string{
		"claude-sonnet-4-5-20250929":                       "claude-sonnet-4-5",
		"claude-sonnet-4-20250514":                         "claude-sonnet-4",
		"anthropic/claude-sonnet-4.5":                      "claude-sonnet-4-5",
		"us.anthropic.claude-sonnet-4-5-20250929-v1:0":     "claude-sonnet-4-5",
		"global.anthropic.claude-opus-4-6-v1[1m]":          "claude-opus-4-6",
		"claude-opus-4-1@20250805":                         "claude-opus-4-1",
		"claude-opus-4-6[1m]":                              "claude-opus-4-6",
		"openrouter/openai/GPT-5.2-2025-12-11":             "gpt-5-2",
		"openai/gpt-4o-2024-05-13":                         "gpt-4o-2024-05-13", // dearer than later snapshots
		"gemini-3.1-pro-preview-customtools":               "gemini-3-1-pro-preview",
		"us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0": "claude-sonnet-4-5",
		"claude-opus-4-7-thinking-max":                     "claude-opus-4-7",
		"claude-4.5-sonnet-thinking":                       "claude-sonnet-4-5",
		"claude-3-5-sonnet-20241022":                       "claude-3-5-sonnet",
		"gpt-5.2-codex-xhigh":                              "gpt-5-2-codex",
		"openrouter/moonshotai/kimi-k2.5":                  "kimi-k2-5",
		"gpt-6.1-terra":                                    "gpt-6-1-terra",
		"codex-mini-latest":                                "codex-mini",
		"models/gemini-2.5-pro":                            "gemini-2-5-pro",
	} {
		if got := (Table{}).Find(id); len(got) == 0 || &got[0] != &list()[want][0] {
			t.Errorf("%s is not priced as %s", id, want)
		}
	}
}

func TestLookAlikesAreUnpriced(t *testing.T) {
	for _, id := range []string{
		"", "opus", "<synthetic>", "claude-opus-4-9", "claude-opus-4-50", "claude-opus-4-9-20270101", "claude-opus-4-6-fast",
		"gpt-5-turbo", "gpt-5.9", "gpt-5-v2", "my-gpt-5", "ollama/gpt-5", "gemini-2.5-flash-image", "openai/",
	} {
		if got := (Table{}).Find(id); got != nil {
			t.Errorf("%q has a price: %v", id, got)
		}
	}
}

func cost(table Table, id, day string, tokens model.Tokens, hour int64) float64 {
	when, _ := time.Parse(time.DateOnly, day)
	u := &model.Usage{Time: when, Tokens: tokens, CacheWriteHour: hour}
	return table.Find(id).At(u).Bill(u).Total()
}

func TestBill(t *testing.T) {
	for _, c := range []struct {
		name, id, day string
		tokens        model.Tokens
		hour          int64
		want          float64
	}{
		{"each kind", "claude-opus-4-5", "2026-01-05", model.Tokens{Input: 1000, Output: 2000, CacheRead: 100_000, CacheWrite: 8000}, 0, 0.155},
		{"writes for an hour", "claude-opus-4-5", "2026-01-05", model.Tokens{CacheWrite: 100_000}, 60_000, 0.25 + 0.6},
		{"at the tier", "gemini-2.5-pro", "2026-01-05", model.Tokens{Input: 200_000}, 0, 0.25},
		{"cached tokens reach the tier", "gemini-2.5-pro", "2026-01-05", model.Tokens{Input: 200_000, CacheRead: 40_000}, 0, 0.51},
		{"before a tier was dropped", "claude-opus-4-6", "2026-03-12", model.Tokens{Input: 300_000}, 0, 3},
		{"after it", "claude-opus-4-6", "2026-03-13", model.Tokens{Input: 300_000}, 0, 1.5},
	} {
		if got := cost(Table{}, c.id, c.day, c.tokens, c.hour); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: $%v, want $%v", c.name, got, c.want)
		}
	}
}

func TestOverrides(t *testing.T) {
	table, err := New(map[string]Override{
		"claude-opus-4-5": {Input: new(1.0), Output: new(2.0), CacheWrite: new(3.0)},
		"Local/Coder":     {Input: new(0.0), Output: new(0.0)},
	})
	if err != nil {
		t.Fatal(err)
	}
	million := model.Tokens{Input: 1e6, Output: 1e6, CacheRead: 1e6, CacheWrite: 1e6}
	if got := cost(table, "claude-opus-4-5-20251101", "2026-01-05", million, 5e5); got != 1+2+1+3 {
		t.Errorf("an overridden model costs $%v, want $7", got)
	}
	if got := cost(table, "local/coder", "2026-01-05", million, 0); got != 0 {
		t.Errorf("a model declared free costs $%v", got)
	}
	for _, bad := range []Override{{}, {Input: new(1.0)}, {Input: new(-1.0), Output: new(1.0)}, {Input: new(1.0), Output: new(math.NaN())}} {
		if _, err := New(map[string]Override{"m": bad}); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestNoModelIsInBothTables(t *testing.T) {
	public := parse(listed)
	for name := range parse(unlisted) {
		if public[name] != nil {
			t.Errorf("%s is in the public list now: take it out of unlisted.txt", name)
		}
	}
}

func TestTableIsInOrder(t *testing.T) {
	for name, s := range list() {
		ordered := slices.IsSortedFunc(s, func(a, b row) int { return cmp.Or(a.from.Compare(b.from), cmp.Compare(a.above, b.above)) })
		if !ordered || !s[0].from.IsZero() || s[0].above != 0 {
			t.Errorf("%s: the rows are out of order, or leave requests unpriced", name)
		}
		for _, r := range s {
			if r.CacheRead > r.Input || r.CacheWrite > r.CacheWriteHour || r.Input > r.Output {
				t.Errorf("%s: columns seem swapped: %+v", name, r.Rates)
			}
		}
	}
}
