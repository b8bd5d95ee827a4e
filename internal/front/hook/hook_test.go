package hook

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/config"
)

func newEnv(t *testing.T, payload string) (config.Env, *strings.Builder) {
	t.Helper()
	home, out := t.TempDir(), &strings.Builder{}
	return config.Env{Home: home, Dir: home, Now: time.Now, Zone: time.UTC, Stdin: strings.NewReader(payload), Stdout: out, Stderr: out}, out
}

func readLog(t *testing.T, env config.Env) string {
	t.Helper()
	log, err := os.ReadFile(LogPath(env))
	if err != nil {
		t.Fatal(err)
	}
	return string(log)
}

// brokenStores stand for faults that no real store can be made to have at will.
type brokenStores struct {
	Stores
	fault func()
}

func (s brokenStores) RefreshOptions(context.Context) (index.RefreshOptions, error) {
	s.fault()
	return index.RefreshOptions{}, errLeftAlone
}

func (brokenStores) Close() error { return nil }

func TestPanicIsLoggedWithoutItsText(t *testing.T) {
	env, out := newEnv(t, "{}")
	Run(t.Context(), env, brokenStores{fault: func() { panic("the user's words") }}, ParseArgs([]string{"session-start"}))
	if log := readLog(t, env); out.Len() > 0 || !strings.Contains(log, "hook_test.go") || strings.Contains(log, "words") {
		t.Errorf("said %q, logged %q", out, log)
	}
}

func TestWatchdogEndsAHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env, out := newEnv(t, "{}")
		release := make(chan struct{})
		Run(t.Context(), env, brokenStores{fault: func() { <-release }}, ParseArgs([]string{"session-start", "--source", "cursor"}))
		close(release)
		synctest.Wait()
		if log := readLog(t, env); out.Len() > 0 || !strings.Contains(log, "not done after 5s") {
			t.Errorf("said %q, logged %q", out, log)
		}
	})
}

func TestLogIsCapped(t *testing.T) {
	env, _ := newEnv(t, "")
	for range 3 * maxLog / maxLogLine {
		logFailure(env, Options{}, errors.New(strings.Repeat("long ", maxLogLine)))
	}
	if size := len(readLog(t, env)); size == 0 || size > maxLog {
		t.Errorf("the log has %d bytes", size)
	}
}

func TestLastRuns(t *testing.T) {
	env, _ := newEnv(t, "{}")
	for _, day := range []int{1, 2} {
		now := time.Date(2026, 3, day, 9, 0, 0, 0, time.UTC)
		env.Now = func() time.Time { return now }
		Run(t.Context(), env, brokenStores{}, ParseArgs([]string{"pre-tool-use", "--source", "gemini"}))
		if runs := LastRuns(env, Gemini); len(runs) != 1 || !runs[PreToolUse].Equal(now) || len(LastRuns(env, Claude)) > 0 {
			t.Errorf("day %d: got %v", day, runs)
		}
	}
}

func TestSweepTakesOnlyOldState(t *testing.T) {
	env, _ := newEnv(t, "")
	old, live := stateOf(env, "old"), stateOf(env, "live")
	long := time.Now().Add(-2 * stateLife)
	if err := errors.Join(old.mark(briefedMark, long), live.mark(briefedMark, long), os.Chtimes(string(old), long, long), sweep(env)); err != nil {
		t.Fatal(err)
	}
	if !old.briefed().IsZero() || live.briefed().IsZero() {
		t.Errorf("old is marked at %v, live at %v", old.briefed(), live.briefed())
	}
}

// TestPlugin runs the plugin against a program that answers with what it was sent.
func TestPlugin(t *testing.T) {
	node, err := exec.LookPath("node")
	if _, noShell := os.Stat("/bin/sh"); err != nil || noShell != nil {
		t.Skip("needs node and /bin/sh")
	}
	const driver = `
		import { AgentHistory } from "./plugin.mjs"
		const hooks = await AgentHistory({ directory: "/src/shop" }), input = { sessionID: "s", apiKey: "private" }
		const parts = [{ id: "prt_1" }], system = []
		await hooks["chat.message"](input, { message: { id: "m" }, parts })
		await hooks["experimental.session.compacting"](input, { context: [] })
		await hooks["experimental.chat.system.transform"](input, { system })
		await hooks["tool.execute.before"]({ ...input, tool: "read" }, { args: {} }).catch((e) => console.log(e.message))
		const result = { output: "out" }
		await hooks["tool.execute.after"]({ ...input, tool: "bash" }, result)
		console.log(parts[1].text, system[0], result.output)`
	dir := t.TempDir()
	binary := filepath.Join(dir, `a "$1" b`)
	for path, text := range map[string]string{
		binary:                           "#!/bin/sh\ncat >>sent\n" + `echo "{\"context\":\"$2\",\"block\":\"no\"}"`,
		filepath.Join(dir, "plugin.mjs"): OpenCodePlugin(binary, PreToolUse),
		filepath.Join(dir, "driver.mjs"): driver,
	} {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), node, "driver.mjs")
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=/usr/bin:/bin"}
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "no\nsession-start pre-compact out\n" {
		t.Errorf("got %q, %v", out, err)
	}
	if sent, err := os.ReadFile(filepath.Join(dir, "sent")); err != nil || !strings.Contains(string(sent), `"cwd":"/src/shop"`) || strings.Contains(string(sent), "private") {
		t.Errorf("sent %q, %v", sent, err)
	}
}
