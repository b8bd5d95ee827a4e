package goose_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/goose"
	"github.com/agent-history/agent-history/model"
)

func TestSample(t *testing.T) {
	threads := adaptertest.RunSample(t, goose.New)
	adaptertest.WantInfo(t, threads[0], model.Info{CWD: "/src/mill", Model: "m1", Title: "Hopper"},
		model.Tokens{Input: 90, Output: 7, CacheRead: 60})
	adaptertest.WantEvents(t, threads[0], `
		user/typed "Unjam the hopper"
		thinking "Perhaps gravel."
		shell shell 'make' failed 2 "gravel in the chute"
		write write /src/mill/sieve.go passed "Written"
		other todo_write failed "Full"
		plan "[completed] Look\n[pending] Mend"
		subagent delegate passed ->20260304_2 "Torn mesh"
		mcp mcp__bugs__get_bug rejected
		signal/rejection "mcp__bugs__get_bug"
		assistant "The sieve is torn."
		compaction "A torn sieve so far."
		injected/builtin "/compact"
		injected/builtin "Compaction complete"
		user/typed "Order another"
		injected/notice "Keep going"
		signal/quota "Ran into this error: Rate limit"`)

	// The ledger has no row for the subagent, so its totals count.
	adaptertest.WantInfo(t, threads[1], model.Info{CWD: "/src/mill", Title: "Look"},
		model.Tokens{Input: 20, Output: 1})
	adaptertest.WantEvents(t, threads[1], `injected/task "Look inside"`)
}

func TestTheSessionsOfTwoMachinesStayApart(t *testing.T) {
	here, backup, there := adaptertest.Sample(t, model.Goose), adaptertest.Sample(t, model.Goose), adaptertest.Sample(t, model.Goose)
	adaptertest.Exec(t, filepath.Join(there, "sessions.db"), "UPDATE sessions SET created_at = '2026-03-04 09:30:00'")
	var ids []string
	for _, thread := range adaptertest.Read(t, goose.New(here, backup, there)).Threads() {
		ids = append(ids, thread.Session)
	}
	if want := []string{"20260304_1", "20260304_1", "20260304_1-093000", "20260304_1-093000"}; !slices.Equal(ids, want) {
		t.Errorf("the threads are of %q, want %q", ids, want)
	}
}

func FuzzRead(f *testing.F) {
	adaptertest.FuzzColumn(f, goose.New, "sessions.db", "messages", "content_json")
}
