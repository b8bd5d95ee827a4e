package memory_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/testing/gittest"
)

func TestDrift(t *testing.T) {
	dir := gittest.Init(t, t.TempDir())
	var commits []string
	for _, name := range []string{"a", "b", "c"} {
		gittest.Write(t, dir, name, name)
		commits = append(commits, gittest.Commit(t, dir, name))
	}
	drift := func(commit string) []any {
		d := memory.DriftOf(t.Context(), memory.Meta{Commit: commit, Saved: time.Unix(1, 0)}, dir, gittest.Env(t))
		return []any{d.CommitsSince, d.Lost}
	}
	equal(t, drift(commits[2]), []any{0, false})
	equal(t, drift(commits[0]), []any{2, false})
	equal(t, drift(strings.Repeat("1", 40)), []any{4, true})
	equal(t, drift(""), []any{4, false}) // saved before the first commit
	equal(t, memory.DriftOf(t.Context(), memory.Meta{Commit: commits[0]}, t.TempDir(), gittest.Env(t)), nil)
}
