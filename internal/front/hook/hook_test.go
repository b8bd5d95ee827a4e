package hook

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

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
	panics := func(*call, context.Context) (reply, error) { panic("the user's words") }
	run(t.Context(), env, ParseArgs([]string{"session-start"}), panics, time.Minute)
	if log := readLog(t, env); out.Len() > 0 || !strings.Contains(log, "hook_test.go") || strings.Contains(log, "words") {
		t.Errorf("said %q, logged %q", out, log)
	}
}

func TestWatchdogEndsAHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env, out := newEnv(t, "{}")
		release := make(chan struct{})
		hangs := func(*call, context.Context) (reply, error) {
			<-release
			return reply{}, nil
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
