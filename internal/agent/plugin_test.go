package agent

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestPlugin runs the plugin against a program that answers with what it was sent.
func TestPlugin(t *testing.T) {
	node, err := exec.LookPath("node")
	if _, noShell := os.Stat("/bin/sh"); err != nil || noShell != nil {
		t.Skip("needs node and /bin/sh")
	}
	const driver = `
		import plugin from "./plugin.mjs"
		const hooks = await plugin.server({ directory: "/src/shop" }), input = { sessionID: "s", apiKey: "private" }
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
		filepath.Join(dir, "plugin.mjs"): openCode().Hooks.PluginText(fmt.Appendf(nil, `{binary: %q, source: "opencode", optional: ["pre-tool-use"]}`, binary)),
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
