package hook

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/base/config"
)

func newEnv(t *testing.T, payload string) (config.Env, *strings.Builder) {
	t.Helper()
	home, out := t.TempDir(), &strings.Builder{}
	return config.Env{Home: home, Dir: home, Now: time.Now, Zone: time.UTC, Stdin: strings.NewReader(payload), Stdout: out, Stderr: out}, out
}

func readLog(t *testing.T, env config.Env) string {
	t.Helper()
	log, err := os.ReadFile(hookstate.LogPath(env))
	if err != nil {
		t.Fatal(err)
	}
	return string(log)
}

func TestPanicIsLoggedWithoutItsText(t *testing.T) {
	env, out := newEnv(t, "{}")
	panics := func(*call, context.Context) (agent.Reply, error) { panic("the user's words") }
	run(t.Context(), env, ParseArgs([]string{"session-start"}), panics, time.Minute)
	if log := readLog(t, env); out.Len() > 0 || !strings.Contains(log, "hook_test.go") || strings.Contains(log, "words") {
		t.Errorf("said %q, logged %q", out, log)
	}
}

func TestWatchdogEndsAHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env, out := newEnv(t, "{}")
		release := make(chan struct{})
		hangs := func(*call, context.Context) (agent.Reply, error) {
			<-release
			return agent.Reply{}, nil
		}
		run(t.Context(), env, ParseArgs([]string{"session-start", "--source", "cursor"}), hangs, 5*time.Second)
		close(release)
		synctest.Wait()
		if log := readLog(t, env); out.Len() > 0 || !strings.Contains(log, "not done after 5s") {
			t.Errorf("said %q, logged %q", out, log)
		}
	})
}

func TestLastRuns(t *testing.T) {
	env, _ := newEnv(t, "{}")
	for _, day := range []int{1, 2} {
		now := time.Date(2026, 3, day, 9, 0, 0, 0, time.UTC)
		env.Now = func() time.Time { return now }
		Run(t.Context(), env, ParseArgs([]string{"pre-tool-use", "--source", "gemini"}))
		last := hookstate.LastRun(env, "gemini", "pre-tool-use")
		if !last.Equal(now) || !hookstate.LastRun(env, "claude", "pre-tool-use").IsZero() {
			t.Errorf("day %d: got %v", day, last)
		}
	}
}
