package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
)

func TestRoots(t *testing.T) {
	env := config.Env{Home: t.TempDir(), OS: "linux"}
	in := func(paths ...string) []string {
		for i, path := range paths {
			paths[i] = filepath.Join(env.Home, path)
		}
		return paths
	}
	for _, dir := range in("Library/Application Support/Cursor/User", "a,b", "data/opencode/beta.db") {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	want := config.Roots{
		Claude: in(".claude"), Codex: in(".codex"), Gemini: in(".gemini"), OpenCode: in(".local/share/opencode"),
		CursorEditor: in(".config/Cursor/User", "Library/Application Support/Cursor/User"), CursorCLI: in(".cursor"),
	}
	if diff := cmp.Diff(want, env.With("CLAUDE_PATH=").Roots(config.Roots{})); diff != "" {
		t.Errorf("defaults:\n%s", diff)
	}

	env = env.With("CLAUDE_CONFIG_DIR=~/theirs", "CLAUDE_PATH=~/one, ~/two:~/one", "CODEX_HOME=~/a,b", "GEMINI_CLI_HOME=~/g",
		"XDG_DATA_HOME=~/data", "OPENCODE_DB=beta.db", "CURSOR_PATH=~/editor", "CURSOR_CONFIG_DIR=~/cli")
	want = config.Roots{
		Claude: in("one", "two", "extra"), Codex: in("a,b"), Gemini: in("g/.gemini"), OpenCode: in("data/opencode/beta.db"),
		CursorEditor: in("editor"), CursorCLI: in("cli"),
	}
	if diff := cmp.Diff(want, env.Roots(config.Roots{Claude: []string{"~/extra", "~/two"}})); diff != "" {
		t.Errorf("variables:\n%s", diff)
	}
}

func settingsOf(t *testing.T, file string) (config.Settings, error) {
	t.Helper()
	env := config.Env{Home: "/home/dev", Vars: []string{"AGENT_HISTORY_HOME=" + t.TempDir()}}
	if err := os.WriteFile(env.SettingsPath(), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return env.Settings()
}

func TestBadSettingsNameTheirCause(t *testing.T) {
	for file, want := range map[string]string{
		"# mine\n\nexlude = []":       `config.toml:3: unknown setting "exlude"`,
		"[roots]\r\nvim = []\r\n":     `config.toml:2: unknown setting "roots.vim"`,
		"\nexclude = \"diary\"":       "config.toml:2: the value has the wrong type",
		"\n\nexclude = [diary]":       "config.toml:3: ",
		`exclude = ["~/a["]`:          "not a valid glob",
		`exclude = [""]`:              "empty pattern",
		`exclude = ["../x"]`:          "is relative",
		`exclude = ["$WORK/x"]`:       "variable WORK, which is not set",
		"[roots]\ncodex = [\"here\"]": "is relative",
		"\xff\xfee\x00":               "UTF-16",
	} {
		if _, err := settingsOf(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestExclusions(t *testing.T) {
	const cwd = "/tmp/trees/fix/api"
	shop := project.Project{Key: "github.com/acme/shop", Name: "shop", Root: "/tmp/trees/fix", Main: "/home/dev/clients/shop"}
	for pattern, want := range map[string]bool{
		"shop": true, "SHOP": true, "sh*": true, "~/clients/shop/": true, "~/clients": true, "~/clients/*": true,
		"/tmp/trees/fix/api": true, "**/clients": true, "**/api": true, "github.com/acme/*": true,
		"sho": false, "api": false, "~/clients/sh": false, "~/clients/shop/api": false, "/clients": false,
		"**/web": false, "github.com/other/*": false,
	} {
		// As Windows editors save it.
		settings, err := settingsOf(t, "\uFEFF# private\r\nexclude = [\r\n  '"+pattern+"',\r\n]\r\n")
		if got := settings.Exclude.Match(shop, cwd); err != nil || got != want {
			t.Errorf("%s: got %t, %v", pattern, got, err)
		}
	}
}
