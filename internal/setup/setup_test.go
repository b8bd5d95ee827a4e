package setup

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/testing/golden"
)

// lived is a home whose settings have comments, other people's entries, and
// those of the Python tool.
func lived() map[string]string {
	return map[string]string{
		".claude.json": `{"numStartups":3,"mcpServers":{"history":{"command":"uvx","args":["agent-history-mcp"],"env":{"CODEX_PATH":"/x"}}}}`,
		".claude/settings.json": `{
	"hooks": {
		"SessionStart": [
			{"hooks": [{"type": "command", "command": "agent-history hook session-start"}]},
			{"hooks": [{"type": "command", "command": "theirs"}]}
		],
		"PreCompact": [{"hooks": [{"type": "command", "command": "theirs"}, {"type": "command", "command": "/venv/bin/agent-history hook pre-compact"}]}],
		"PreToolUse": [{"matcher": "Read", "hooks": [{"type": "command", "command": "agent-history hook pre-tool-use"}]}],
		"Stop": []
	}
}
`,
		".codex/config.toml":              "# mine\nmodel = 'x'\n\n[mcp_servers.agent-history]\ncommand = 'agent-history-mcp' # pipx\n\n[tui]\n",
		".codex/hooks.json":               `{"hooks":{"SessionStart":[{"matcher":"compact","hooks":[{"type":"command","command":"agent-history hook session-start --source codex"}]}]}}`,
		".gemini/settings.json":           "\uFEFF{\r\n  \"hooks\": { \"disabled\": [\"x\"] },\r\n  \"mcpServers\": null\r\n}",
		".config/opencode/opencode.jsonc": "// mine\n{\n  \"theme\": \"dark\", // why\n}\n",
		".config/zed/settings.json":       "// only a comment\n",
		".config/zed/AGENTS.md":           "- Be brief.",
		".cursor/mcp.json":                "",
		".cursor/hooks.json":              "{ }",
		".config/Code/User/":              "",
		".config/goose/config.yaml":       "# mine\nextensions:\n  todo:\n    enabled: true\nGOOSE_MODE: auto\n",
		".continue/config.yaml":           "name: mine\r\nmcpServers: []\r\n",
		".kimi-code/config.toml":          "[[hooks]]\nevent = 'Stop'\ncommand = 'theirs'\n\n[models]\n",
		".zshrc":                          "autoload -U compinit; compinit\n",
	}
}

func TestEveryClientOnEverySystem(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		t.Run(system, func(t *testing.T) {
			m := newMachine(t, nil)
			m.env.OS = system
			var places strings.Builder
			for _, f := range m.run(Request{DryRun: true}, Names(Clients())...).Files {
				if !slices.Contains(f.Parts, Commands) || strings.Contains(f.Path, "history-init") {
					places.WriteString(strings.Join(f.Clients, ",") + ": " + filepath.ToSlash(strings.TrimPrefix(f.Path, m.env.Home)) + "\n")
				}
			}
			golden.Check(t, "testdata/places-"+system+".txt", []byte(places.String()))
		})
	}
}

func TestWhatIsWritten(t *testing.T) {
	m := newMachine(t, nil)
	m.env.Executable, m.env.Vars = "/opt/my tools/agent-history", []string{"CODEX_PATH=/old/codex"}
	var text strings.Builder
	for _, s := range m.run(Request{PrintConfig: true, AllHooks: true}, Names(Clients())...).Snippets {
		if !strings.HasSuffix(s.Path, ".js") {
			text.WriteString("== " + s.Client + " " + filepath.Base(s.Path) + "\n" + s.Text)
		}
	}
	golden.Check(t, "testdata/snippets.txt", []byte(text.String()))
}

func TestRemoveRestoresEveryByte(t *testing.T) {
	t.Parallel()
	for name, files := range map[string]map[string]string{"empty": nil, "lived in": lived()} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, files)
			before, all := m.snapshot(), Names(Clients())
			m.run(Request{DryRun: true, AllHooks: true}, all...)
			m.mustBe(before)
			if r := m.run(Request{}, all...); r.Failed() || !r.Files.Changes() {
				t.Fatalf("got %+v", r.Files)
			}
			connected := m.snapshot()
			if m.run(Request{}).Files.Changes() {
				t.Error("a second run plans changes")
			}
			m.mustBe(connected)
			m.move("it's elsewhere")
			m.run(Request{AllHooks: true})
			m.run(Request{Remove: true})
			m.mustBe(before)
		})
	}
}

func TestRemoveKeepsLaterEdits(t *testing.T) {
	t.Parallel()
	edit := func(m *machine) {
		for name := range lived() {
			if strings.HasSuffix(name, "/") {
				continue
			}
			// A line at the top, where every one of these syntaxes allows it.
			line := "# later\n"
			if strings.Contains(name, ".json") {
				line = "// later\n"
			}
			text, marked := strings.CutPrefix(m.read(name), "\uFEFF")
			if marked {
				line = "\uFEFF" + line
			}
			m.write(name, line+text)
		}
		m.write(".claude/commands/mine.md", "mine")
	}
	untouched, m := newMachine(t, lived()), newMachine(t, lived())
	edit(untouched)
	m.run(Request{})
	edit(m)
	m.run(Request{AllHooks: true})
	m.run(Request{Remove: true})
	m.mustBe(untouched.snapshot())
}

func TestRemoveKeepsEntriesAddedAfterOurs(t *testing.T) {
	t.Parallel()
	m := newMachine(t, map[string]string{".cursor/": ""})
	m.run(Request{})
	m.write(".cursor/hooks.json", strings.Replace(m.read(".cursor/hooks.json"), "}\n    ]", "}, {\"command\": \"mine\"}\n    ]", 1))
	m.run(Request{Remove: true})
	if got := strings.Join(strings.Fields(m.read(".cursor/hooks.json")), ""); got != `{"version":1,"hooks":{"sessionStart":[{"command":"mine"}]}}` {
		t.Errorf("got %s", got)
	}
}

func TestRemoveWithoutRecords(t *testing.T) {
	t.Parallel()
	files := map[string]string{".claude/settings.json": `{"model": "x"}`, ".codex/config.toml": "a = 1\n", ".config/opencode/": ""}
	m := newMachine(t, files)
	m.run(Request{AllHooks: true})
	m.loseRecords()
	m.run(Request{Remove: true})
	for name, text := range m.snapshot() {
		if text[0] == '-' && text != "-rw-r--r--"+files[name] {
			t.Errorf("%s is left as %q", name, text)
		}
	}

	m = newMachine(t, lived())
	before := m.snapshot()
	m.run(Request{Remove: true})
	m.mustBe(before) // the Python tool's entries are not ours to take
}

func TestNothingIsDoubled(t *testing.T) {
	t.Parallel()
	m := newMachine(t, lived())
	m.run(Request{})
	old := m.env.Executable
	m.move("new place")
	m.run(Request{})
	for _, c := range []struct {
		file, text string
		count      int
	}{
		{".claude.json", `"command"`, 1},
		{".claude.json", `"CODEX_PATH":"/x"`, 1},
		{".claude/settings.json", "hook session-start", 1},
		{".claude/settings.json", "hook pre-compact", 1},
		{".claude/settings.json", "agent-history' hook pre-tool-use --source claude", 1}, // it was there, so it stays
		{".claude/settings.json", "hook stop", 0},
		{".claude/settings.json", `"theirs"`, 2},
		{".codex/config.toml", "[mcp_servers.agent-history]", 1},
		{".codex/config.toml", `agent-history" # pipx`, 1},
		{".codex/hooks.json", "hook session-start", 1},
		{".codex/hooks.json", "matcher", 0},
	} {
		if got := strings.Count(m.read(c.file), c.text); got != c.count {
			t.Errorf("%s has %s %d times, want %d:\n%s", c.file, c.text, got, c.count, m.read(c.file))
		}
	}
	for name, text := range m.snapshot() {
		if strings.Contains(text, old) {
			t.Errorf("%s still names the old place", name)
		}
	}
}

func TestTheUsersOwnWorkStays(t *testing.T) {
	t.Parallel()
	const wrapped = `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"cd /x && agent-history hook session-start"}]}]}}`
	m := newMachine(t, map[string]string{
		".claude/settings.json":            wrapped,
		".claude/commands/history-init.md": "mine",
		".claude.json":                     `{"mcpServers":{"files":{"command":"npx","args":["files","/src/agent-history"]}}}`,
		".cursor/mcp.json":                 `{"mcpServers":{"agent-history":{"url":"http://localhost:1/mcp"}}}`,
		".codex/config.toml":               "[[hooks.PreCompact]]\nhooks = [{type = 'command', command = 'agent-history hook pre-compact'}]\n",
	})
	r := m.run(Request{})
	if r.Failed() || m.action(r, ".claude/commands/history-init.md") != Keep || m.action(r, ".cursor/mcp.json") != Keep {
		t.Errorf("got %+v", r.Files)
	}
	if strings.Count(m.read(".claude/settings.json"), "session-start") != 1 || strings.Contains(m.read(".codex/hooks.json"), "pre-compact") {
		t.Error("a hook that the user wired has a twin")
	}
	if !strings.Contains(m.read(".claude.json"), `"command":"npx"`) {
		t.Error("someone else's server was taken for ours")
	}

	m.write(".claude.json", strings.Replace(m.read(".claude.json"), `"serve"`, `"serve","--toolsets","core"`, 1))
	m.write(".claude/settings.json", strings.Replace(m.read(".claude/settings.json"), "--source claude", "--source claude --sessions 3", 1))
	m.write(".claude/commands/history-copy.md", m.read(".claude/commands/history-copy.md")+"And more.\n")
	if m.run(Request{}).Files.Changes() {
		t.Error("the user's additions would be undone")
	}
	m.run(Request{Remove: true})
	if m.read(".claude/settings.json") != wrapped || m.read(".claude/commands/history-init.md") != "mine" ||
		!strings.HasSuffix(m.read(".claude/commands/history-copy.md"), "And more.\n") {
		t.Error("removal took the user's work")
	}
}

func TestABadFileStopsNothingElse(t *testing.T) {
	t.Parallel()
	bad := map[string]string{
		".claude.json":       `{"mcpServers": `,
		".codex/config.toml": "mcp_servers = { other = { command = 'x' }\n",
		".codex/hooks.json":  `{"hooks": {"SessionStart": "x"}}`,
		".codeium/windsurf/memories/global_rules.md": strings.Repeat("x", 5900),
	}
	m := newMachine(t, bad)
	r := m.run(Request{})
	for name, text := range bad {
		if m.action(r, name) != Refuse || m.read(name) != text {
			t.Errorf("%s: %s", name, m.action(r, name))
		}
	}
	if !r.Failed() || m.action(r, ".claude/settings.json") != Create {
		t.Errorf("got %+v", r.Files)
	}
}

func TestAnInlineTableOfServers(t *testing.T) {
	t.Parallel()
	const head, tail = "mcp_servers = { other = {command='x', timeout=1_0}", " } # mine\n[tui]\n"
	m := newMachine(t, map[string]string{".codex/config.toml": head + tail})
	r, got := m.run(Request{}), m.read(".codex/config.toml")
	if r.Failed() || !strings.HasPrefix(got, head+", agent-history = { command = ") || !strings.HasSuffix(got, " }"+tail) {
		t.Fatalf("got %q", got)
	}
	if m.run(Request{}).Files.Changes() {
		t.Error("a second run changes it")
	}
	m.write(".codex/config.toml", got+"later = 1\n")
	m.run(Request{Remove: true})
	if got := m.read(".codex/config.toml"); got != head+tail+"later = 1\n" {
		t.Errorf("removal left %q", got)
	}
}

func TestLinksAndModesStay(t *testing.T) {
	t.Parallel()
	m := newMachine(t, map[string]string{"dotfiles/AGENTS.md": "- Mine.\n", ".junie/": "", ".config/zed/settings.json": "{}"})
	m.check(os.Chmod(m.path(".config/zed/settings.json"), 0o640))
	m.check(os.Symlink(m.path("dotfiles/AGENTS.md"), m.path(".junie/AGENTS.md")))
	m.check(os.Symlink(m.path("dotfiles/AGENTS.md"), m.path(".config/zed/AGENTS.md")))
	before := m.snapshot()
	if m.run(Request{}).Failed() || strings.Count(m.read("dotfiles/AGENTS.md"), ":begin") != 1 {
		t.Errorf("got %q", m.read("dotfiles/AGENTS.md"))
	}
	if m.run(Request{Remove: true}, "junie"); !strings.Contains(m.read("dotfiles/AGENTS.md"), ":begin") {
		t.Error("Zed lost its instruction")
	}
	m.run(Request{Remove: true})
	m.mustBe(before)
}

func TestCopilotAndVSCodeShareTheirHooks(t *testing.T) {
	t.Parallel()
	const hooks = ".copilot/hooks/agent-history.json"
	m := newMachine(t, map[string]string{".config/Code/User/": ""})
	m.run(Request{})
	if got := Names(m.installer().Found()); !slices.Equal(got, []string{"vscode"}) {
		t.Errorf("found %v", got)
	}
	m.run(Request{}, "copilot")
	if m.run(Request{}, "vscode").Files.Changes() || strings.Count(m.read(hooks), `"bash": `) != 4 {
		t.Errorf("got %s", m.read(hooks))
	}
	if m.run(Request{Remove: true}, "copilot"); !strings.Contains(m.read(hooks), "session-start --source vscode") {
		t.Errorf("got %s", m.read(hooks))
	}
}

func TestFound(t *testing.T) {
	for want, c := range map[string]struct{ files, vars []string }{
		"":                   {files: []string{".config/"}},
		"gemini":             {files: []string{".gemini/"}},
		"antigravity":        {files: []string{".gemini/antigravity/"}},
		"gemini antigravity": {files: []string{".gemini/antigravity/", ".gemini/settings.json"}},
		"codex":              {files: []string{"work/", ".claude/"}, vars: []string{"CODEX_HOME=~/work", "CLAUDE_CONFIG_DIR=~/none"}},
		"opencode fish":      {files: []string{".local/share/opencode/", ".zshrc"}, vars: []string{"SHELL=/bin/fish"}},
	} {
		m := newMachine(t, nil)
		m.env = m.env.With(c.vars...)
		for _, name := range c.files {
			m.write(name, "")
		}
		if got := strings.Join(Names(m.installer().Found()), " "); got != want {
			t.Errorf("%v: found %q, want %q", c, got, want)
		}
	}
}

func TestOtherProfiles(t *testing.T) {
	t.Parallel()
	m := newMachine(t, map[string]string{".claude/": "", "work/": ""})
	before, plain := m.snapshot(), m.env
	m.env = plain.With("CLAUDE_CONFIG_DIR=" + m.path("work"))
	if r := m.run(Request{}); m.action(r, "work/.claude.json") != Create || m.action(r, ".claude.json") != "" {
		t.Errorf("got %+v", r.Files)
	}
	m.env = plain
	m.run(Request{})
	m.run(Request{Remove: true})
	m.mustBe(before)
}

func TestALinkOnThePathIsPreferred(t *testing.T) {
	m := newMachine(t, map[string]string{".claude/": "", "bin/": ""})
	m.check(os.Symlink(m.env.Executable, m.path("bin/agent-history")))
	plain := m.env
	m.env = plain.With("PATH=" + m.path("bin"))
	if r := m.run(Request{}); r.Program != m.path("bin/agent-history") {
		t.Errorf("clients start %s", r.Program)
	}
	if m.env = plain; m.run(Request{}).Files.Changes() {
		t.Error("another PATH changes the settings")
	}
}

func TestWindowsQuoting(t *testing.T) {
	for program, want := range map[string]map[agent.Dialect]string{
		`C:\bin\agent-history.exe`: {agent.GitBash: `C:/bin/agent-history.exe`, agent.PowerShell: `C:/bin/agent-history.exe`, agent.CmdExe: `C:\bin\agent-history.exe`},
		`C:\R & D's\agent-history.exe`: {
			agent.GitBash:    `'C:/R & D'\''s/agent-history.exe'`,
			agent.PowerShell: `& 'C:\R & D''s\agent-history.exe'`,
			agent.CmdExe:     `"C:\R & D's\agent-history.exe"`,
		},
	} {
		for _, d := range slices.Sorted(maps.Keys(want)) {
			if got := quoteProgram(d, program); got != want[d] {
				t.Errorf("got %s, want %s", got, want[d])
			}
			call, ok := parseHookCall(want[d]+" hook stop --source claude", "/another")
			if !ok || call.wrapped || call.hook != agent.Stop || !samePath(call.program, program) {
				t.Errorf("%s is read as %+v", want[d], call)
			}
		}
	}
}

func TestTrustHashIsCodexs(t *testing.T) {
	// Codex 0.177.3 noted this one when the hook was approved.
	const want = "sha256:a0e5a0b942d9c254b7e6b0b585bc91584a83b8fd7ae8e7ee3f3074d3dd547073"
	if got := trustHash(agent.Event{Name: "PostToolUse"}, wired{handler: handler{Matcher: "Bash", Command: "true d", Timeout: 10}}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestTrustEndsWhenTheHookChanges(t *testing.T) {
	t.Parallel()
	m := newMachine(t, map[string]string{".codex/": ""})
	codex := Clients()[1]
	if r := m.run(Request{}); !strings.Contains(r.Next[0], "trust") || strings.Contains(m.read(".codex/config.toml"), "trust") {
		t.Errorf("got %v", r.Next)
	}
	e := codex.Hooks.Events[0]
	found, err := m.installer().hookEntries(codex).find([]byte(m.read(".codex/hooks.json")), e)
	m.check(err)
	m.write(".codex/config.toml", "[hooks.state.'/h/hooks.json:session_start:0:0']\ntrusted_hash = '"+trustHash(e, found[0])+"'\n")
	if got := m.installer().Inspect(codex).Untrusted; !slices.Equal(got, []agent.Hook{agent.PreCompact, agent.SessionEnd}) {
		t.Errorf("untrusted: %v", got)
	}
	m.move("elsewhere")
	m.run(Request{})
	if got := m.installer().Inspect(codex).Untrusted; len(got) != 3 {
		t.Errorf("untrusted: %v", got)
	}
}

func TestAProgramOfGoRunIsRefused(t *testing.T) {
	m := newMachine(t, map[string]string{".claude/": ""})
	m.move("go-build123/exe")
	if _, err := m.installer().Run(t.Context(), Request{}); err == nil || !strings.Contains(err.Error(), "go run") {
		t.Errorf("got %v", err)
	}
}

func TestAnEntryIsUpdatedWhereALaterReleaseKeepsIt(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		".config/opencode/opencode.json":               `{"mcp":{"servers":{"agent-history":{"type":"local","command":["/old/agent-history"]}}}}`,
		".cline/data/settings/cline_mcp_settings.json": `{"mcpServers":{"agent-history":{"transport":{"command":"/old/agent-history"}}}}`,
	} {
		m := newMachine(t, map[string]string{name: text})
		m.run(Request{})
		if got := m.read(name); strings.Contains(got, "/old") || strings.Count(got, m.env.Executable) != 1 {
			t.Errorf("got %s", got)
		}
		m.run(Request{Remove: true})
		if got := m.read(name); got != text {
			t.Errorf("after removal: %s", got)
		}
	}
}

func TestNoShellReadsAPathWithASpaceOnWindows(t *testing.T) {
	t.Parallel()
	m := newMachine(t, map[string]string{".claude/": ""})
	m.env.OS = "windows"
	m.run(Request{})
	m.move("Program Files")
	m.run(Request{AllHooks: true})
	if got := m.read(".claude/settings.json"); strings.Contains(got, " hook ") || strings.Count(got, `"args"`) != 8 {
		t.Errorf("got %s", got)
	}
	if m.run(Request{}).Files.Changes() || len(m.installer().Inspect(Clients()[0]).Hooks) != len(agent.AllHooks()) {
		t.Error("the hooks are not recognised")
	}
}

func TestHooksInTablesSurviveARewrite(t *testing.T) {
	t.Parallel()
	const name = ".kimi-code/config.toml"
	m := newMachine(t, map[string]string{name: "hooks = []\n"})
	m.run(Request{})
	m.write(name, "theme = 'dark'\n"+strings.ReplaceAll(m.read(name), "'", `"`))
	if m.run(Request{}).Files.Changes() {
		t.Error("a second run plans changes")
	}
	m.move("elsewhere")
	m.run(Request{})
	if got := m.read(name); strings.Count(got, "[[hooks]]") != 3 || strings.Count(got, "elsewhere") != 3 {
		t.Errorf("got %s", got)
	}
	m.run(Request{Remove: true})
	if got := m.read(name); got != "theme = 'dark'\n" {
		t.Errorf("after removal: %q", got)
	}
}
