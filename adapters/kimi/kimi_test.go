package kimi_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/adapters/kimi"
	"github.com/agent-history/agent-history/model"
)

func TestSample(t *testing.T) {
	threads := adaptertest.RunSample(t, kimi.New)
	adaptertest.WantInfo(t, threads[0], model.Info{CWD: "/src/mill", Model: "m1", Title: "Hopper", Parent: "session_0"},
		model.Tokens{Input: 90, Output: 7, CacheRead: 60})
	adaptertest.WantEvents(t, threads[0], `
		user/typed "Unjam the hopper"
		thinking "Perhaps gravel."
		shell Bash 'make' failed 2 "gravel in the chute"
		subagent Agent passed ->agent-0 "agent_id: agent-0\nTorn mesh"
		other AskUserQuestion passed "{\"answers\":{\"Which mesh?\":\"fine\"}}"
		user/answer "Which mesh?\n→ fine"
		write Write /src/mill/sieve.go rejected
		signal/rejection "Write"
		user/declining "not there"
		signal/interrupt
		compaction/manual "A torn sieve so far."
		user/typed undone $order "/order mesh"
		injected/skill undone "Order by the book"
		signal/rewind
		user/typed "Order another"
		signal/quota "Rate limit"`)
	adaptertest.WantEvents(t, threads[1], `injected/task "Look inside"`)
}

func FuzzRead(f *testing.F) {
	const name = "sessions/wd_mill/session_1/agents/main/wire.jsonl"
	log, err := os.ReadFile(filepath.Join(adaptertest.Sample(f, model.Kimi), name))
	if err != nil {
		f.Fatal(err)
	}
	adaptertest.Fuzz(f, kimi.New, name, string(log))
}
