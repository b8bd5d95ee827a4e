package continuedev_test

import (
	"testing"
	"time"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/continuedev"
	"github.com/agent-history/agent-history/model"
)

func TestSample(t *testing.T) {
	threads := adaptertest.RunSample(t, continuedev.New)
	adaptertest.WantInfo(t, threads[0], model.Info{CWD: "/src/mill", Model: "m1"},
		model.Tokens{Input: 40, Output: 5, CacheRead: 60})
	adaptertest.WantEvents(t, threads[0], `
		user/typed "Unjam the hopper"
		shell Bash 'make' failed 2 "gravel in the chute"
		shell Bash './shake' unknown "rattle"
		write Write /src/mill/sieve.go rejected
		signal/rejection "Write"
		other Checklist passed
		plan "[completed] Look\n[pending] Mend"
		assistant "The sieve is torn."
		compaction "A torn sieve so far."
		user/typed "Order another"`)
	began, events := time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC), threads[0].Events
	if first, last := events[0].Time, events[len(events)-1].Time; !first.Equal(began) || last.Equal(began) {
		t.Errorf("it lasts from %v to %v", first, last)
	}
}

func FuzzRead(f *testing.F) { adaptertest.FuzzFile(f, continuedev.New) }
