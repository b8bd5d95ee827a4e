package crush_test

import (
	"path/filepath"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/crush"
	"github.com/agent-history/agent-history/model"
)

func TestSample(t *testing.T) {
	threads := adaptertest.RunSample(t, crush.New)
	adaptertest.WantInfo(t, threads[0], model.Info{CWD: "/src/mill", Model: "m1", Title: "Hopper"}, model.Tokens{})
	adaptertest.WantEvents(t, threads[0], `
		user/typed "Unjam the hopper"
		thinking "Perhaps gravel."
		shell bash 'make' failed 2 "gravel in the chute"
		read view /src/mill/sieve.go passed "package sieve"
		other todos passed "Noted"
		plan "[pending] Mend"
		subagent agent passed ->y$$c4 "Torn mesh"
		mcp mcp__bugs__get_bug rejected
		signal/rejection "mcp__bugs__get_bug"
		assistant "The sieve is torn."
		signal/interrupt
		compaction "A torn sieve so far."
		user/typed "Order another"
		signal/quota "Rate limit"`)
	adaptertest.WantEvents(t, threads[1], `injected/task "Look inside"`)
}

func TestAReplyThatGrowsInPlaceIsSeen(t *testing.T) {
	root := adaptertest.Sample(t, model.Crush)
	changed := adaptertest.Watch(t, crush.New(root))
	adaptertest.Exec(t, filepath.Join(root, "mill", "crush.db"), "UPDATE messages SET parts = replace(parts, 'torn', 'torn in two')")
	if keys := changed(); len(keys) != 1 {
		t.Errorf("changed: %q, want the one session", keys)
	}
}

func TestDamageCostsOnlyItself(t *testing.T) {
	root, other := adaptertest.Sample(t, model.Crush), adaptertest.Sample(t, model.Crush)
	adaptertest.Exec(t, filepath.Join(root, "mill", "crush.db"), "UPDATE messages SET parts = '[{' WHERE id = 't'")
	adaptertest.Exec(t, filepath.Join(other, "mill", "crush.db"), "ALTER TABLE messages DROP COLUMN parts")
	r := adaptertest.Read(t, crush.New(other, root))
	if events := len(r.Threads()[0].Events); events != 13 || r.Skipped["damaged message"] != 1 || len(r.Notes) != 1 {
		t.Errorf("%d events, skipped %v, with the notes %q", events, r.Skipped, r.Notes)
	}
}

func FuzzRead(f *testing.F) {
	adaptertest.FuzzColumn(f, crush.New, "mill/crush.db", "messages", "parts")
}
