package view_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
	"github.com/agent-history/agent-history/internal/testing/golden"
)

var (
	now  = time.Date(2026, 3, 18, 12, 0, 0, 0, time.UTC)
	shop = view.Place{Project: "shop", ProjectKey: "example.com/acme/shop"}
)

// story returns five handoffs, newest first, of which the second diverged.
func story() []memory.Revision {
	revision := func(id string, age time.Duration, agent, branch, base, summary string) memory.Revision {
		meta := memory.Meta{ID: id, Saved: now.Add(-age), Agent: agent, Branch: branch, Commit: "3f09c1a77"}
		return memory.Revision{Handoff: memory.Handoff{Meta: meta, Summary: summary, NextActions: "Ship", BasedOn: base}}
	}
	all := []memory.Revision{
		revision("e07c5d12", time.Hour, "claude", "main", "d9a4f630", "Coupons and refunds both work."),
		revision("d9a4f630", 3*time.Hour, "codex", "coupons", "b41f09c2", "Coupons work before tax."),
		revision("c27d88e1", 4*time.Hour, "gemini", "main", "b41f09c2", "Refunds round down."),
		revision("b41f09c2", 200*time.Hour, "claude", "main", "", "The cart totals are right."),
		revision("a5530b7e", 700*time.Hour, "cli", "main", "", "The cart is sketched."),
	}
	all[1].Diverged, all[1].Missed = true, []memory.Handoff{all[2].Handoff}
	return all
}

func TestRenderings(t *testing.T) {
	all := story()
	history := view.History{Place: shop, Handoffs: all, Total: 7}
	for name, write := range map[string]func(*terminal.Printer){
		"log-by-agent":  view.Log{History: history, By: "agent"}.WriteText,
		"log-by-branch": view.Log{History: history, By: "branch"}.WriteText,
		"stats":         view.Stats{Place: shop, Stats: memory.StatsOf(all, now)}.WriteText,
		"diff":          view.DiffOf(all[1].Handoff, all[0].Handoff, plain.Text).WriteText,
		"diverged":      view.Shown{Place: shop, Handoff: &all[1], Missed: all[1].Missed, Drift: &memory.Drift{CommitsSince: 2, Branch: "main"}}.WriteText,
	} {
		t.Run(name, func(t *testing.T) {
			golden.Check(t, "testdata/"+name+".txt", []byte(terminal.Render(terminal.Options{Now: now}, write)))
			if ascii := terminal.Render(terminal.Options{Now: now, ASCII: true}, write); strings.ContainsFunc(ascii, func(r rune) bool { return r > '~' }) {
				t.Errorf("not ASCII:\n%s", ascii)
			}
		})
	}
}

func TestLongSummaryLeavesRoomForTheRest(t *testing.T) {
	const budget = 2000
	h := story()[1]
	h.Summary, h.NextActions = strings.Repeat("Much was done. ", 1000), "Rotate the keys"
	text := terminal.Render(terminal.Options{Now: now, Agent: true, Budget: budget}, view.Shown{Handoff: &h, Missed: h.Missed}.WriteText)
	for _, want := range []string{"Much was done.", "Rotate the keys", "Refunds round down.", "max_tokens="} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
	if got := plain.Tokens(text); got > budget {
		t.Errorf("%d tokens", got)
	}
}
