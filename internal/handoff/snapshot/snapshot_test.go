package snapshot_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
)

func TestEntryOf(t *testing.T) {
	for text, want := range map[string]string{
		"Use cents, because floats drift":                  "Use cents\nDecision: Use cents\nWhy: floats drift",
		"Use cents. why: floats drift. Rejected: decimals": "Use cents\nDecision: Use cents.\nWhy: floats drift.\nRejected: decimals",
		"Money\n- **Decision:** cents\n  everywhere":       "Money\nDecision: cents everywhere",
	} {
		if got := snapshot.EntryOf(memory.Note{Type: memory.Decision, Text: text}, time.UTC).Text(); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestCommitMessage(t *testing.T) {
	conventional := []gitstate.Commit{{Subject: "feat(cart): add coupons"}, {Subject: "fix!: totals"}, {Subject: "Merge x"}}
	for _, c := range []struct {
		summary string
		recent  []gitstate.Commit
		want    string
	}{
		{"round refunds down. Added a test.", nil, "Round refunds down\n\n- Added a test."},
		{"Fixed the rounding", conventional, "fix: fixed the rounding"},
		{"API returns cents", conventional, "feat: API returns cents"},
		{"docs: explain cents", conventional, "docs: explain cents"},
	} {
		if got := snapshot.CommitMessage(c.summary, c.recent); got != c.want {
			t.Errorf("%q gives %q", c.summary, got)
		}
	}
}

func TestPackSharesItsBudget(t *testing.T) {
	const budget = 400
	s := &snapshot.Snapshot{Project: "shop", NextSteps: []string{"Fix refunds"}}
	for range 200 {
		note := memory.Note{Type: memory.Fact, Scope: memory.GlobalScope, Text: strings.Repeat("holds everywhere ", 5)}
		s.Notes = append(s.Notes, snapshot.Note{NoteState: memory.NoteState{Note: note}})
	}
	text := terminal.Render(terminal.Options{Agent: true, Budget: budget}, snapshot.Pack{Snapshot: s, Deep: true}.WriteText)
	wide, next := strings.Index(text, "holds everywhere"), strings.Index(text, "Fix refunds")
	if plain.Tokens(text) > budget || wide < 0 || next < wide || !strings.Contains(text, "more; a larger max_tokens") {
		t.Errorf("%d tokens:\n%s", plain.Tokens(text), text)
	}
}
