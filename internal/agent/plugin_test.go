package agent

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Each driver plays its agent: a prompt, a compaction, a read and a command.
const (
	openCode1Driver = `
		const hooks = await plugin.server({ directory: "/src/shop" }), input = { sessionID: "s", apiKey: "private" }
		const parts = [{ id: "prt_1" }], system = [], result = { output: "out" }
		await hooks["chat.message"](input, { message: { id: "m" }, parts })
		await hooks["experimental.session.compacting"](input, { context: [] })
		await hooks["experimental.chat.system.transform"](input, { system })
		await hooks["tool.execute.before"]({ ...input, tool: "read" }, { args: {} }).catch((e) => told.push(e.message))
		await hooks["tool.execute.after"]({ ...input, tool: "bash" }, result)
		told.push(parts[1].text, system[0], result.output)`
	openCode2Driver = `
		const hooks = {}, hook = async (name, f) => (hooks[name] = f), input = { sessionID: "s", apiKey: "private" }
		const session = { hook, get: async () => ({}), synthetic: async ({ text }) => texts.push(text) }, texts = [], system = []
		await plugin.setup({ location: { directory: "/src/shop" }, session, tool: { hook } })
		await hooks.prompt(input)
		await hooks.compaction({ ...input, system: [] })
		await hooks.context({ ...input, system })
		await hooks["execute.before"]({ ...input, tool: "read", input: {} }).catch((e) => told.push(e.message))
		const call = { ...input, tool: "shell", result: { content: [{ text: "out" }] } }
		await hooks["execute.after"](call)
		told.push(texts[0], system[0].text, ...call.result.content.map((part) => part.text))`
	piDriver = `
		const hooks = {}, sessionManager = { getSessionId: () => "s", getSessionFile: () => "s.jsonl" }
		const ctx = { cwd: "/src/shop", sessionManager, apiKey: "private" }
		plugin({ on: (name, f) => (hooks[name] = f), sendMessage: ({ content }) => told.push(content) })
		told.push((await hooks.tool_call({ toolName: "read", input: {} }, ctx)).reason)
		told.push((await hooks.before_agent_start({}, ctx)).message.content)
		await hooks.session_compact({}, ctx)
		told.push(await hooks.tool_result({ toolName: "bash", input: {}, content: [] }, ctx))`
)

// TestPlugins runs each against a program that answers with the name of the hook.
// Of the optional hooks, only the guard is on.
func TestPlugins(t *testing.T) {
	node, err := exec.LookPath("node")
	if _, noShell := os.Stat("/bin/sh"); err != nil || noShell != nil {
		t.Skip("needs node and /bin/sh")
	}
	for _, c := range []struct {
		agent        *Agent
		driver, want string
	}{
		{openCode(), openCode1Driver, "no session-start pre-compact out"},
		{openCode(), openCode2Driver, "no session-start pre-compact out"},
		{piAgent(), piDriver, "no session-start session-start undefined"},
	} {
		dir := t.TempDir()
		binary := filepath.Join(dir, `a "$1" b`)
		settings := fmt.Appendf(nil, `{binary: %q, source: %q, optional: ["pre-tool-use"]}`, binary, c.agent.Name)
		for path, text := range map[string]string{
			binary:                           "#!/bin/sh\ncat >>sent\n" + `echo "{\"context\":\"$2\",\"block\":\"no\"}"`,
			filepath.Join(dir, "plugin.mjs"): c.agent.Hooks.PluginText(settings),
			filepath.Join(dir, "driver.mjs"): `import plugin from "./plugin.mjs"; const told = []` + c.driver + "\nconsole.log(...told)",
		} {
			if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		cmd := exec.CommandContext(t.Context(), node, "driver.mjs")
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=/usr/bin:/bin"}
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != c.want+"\n" {
			t.Errorf("%s: got %q, %v", c.agent.Name, out, err)
		}
		sent, err := os.ReadFile(filepath.Join(dir, "sent"))
		if err != nil || !strings.Contains(string(sent), `"cwd":"/src/shop"`) || strings.Contains(string(sent), "private") {
			t.Errorf("%s: sent %q, %v", c.agent.Name, sent, err)
		}
	}
}
