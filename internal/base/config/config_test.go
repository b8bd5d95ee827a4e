package config_test

import (
	"os"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
)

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
