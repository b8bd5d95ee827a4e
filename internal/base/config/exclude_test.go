package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
)

// linkedHome returns a home with clients/acme, a link to clients, and a folder
// that holds a link to acme.
func linkedHome(t *testing.T) config.Env {
	t.Helper()
	home := project.Resolve(t.TempDir())
	for _, dir := range []string{"clients/acme", "clients/new", "links", ".agent-history-mcp"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"work": "clients", "links/one": "../clients/acme"} {
		if err := os.Symlink(target, filepath.Join(home, link)); err != nil {
			t.Skip(err)
		}
	}
	return config.Env{Home: home, Vars: []string{"CLIENTS=" + home + "/clients"}}
}

func excluding(t *testing.T, env config.Env, patterns ...string) config.Exclusions {
	t.Helper()
	if err := os.WriteFile(env.SettingsPath(), []byte("exclude = ['"+strings.Join(patterns, "', '")+"']"), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := env.Settings()
	if err != nil {
		t.Fatal(err)
	}
	return settings.Exclude
}

func TestExclusionsAsPeopleWriteThem(t *testing.T) {
	env := linkedHome(t)
	acme := project.Of(env.Home+"/clients/acme", "git@github.com:acme/portal.git")
	other := project.Of(env.Home+"/src/acme-site", "git@gitlab.com:acme-site/portals.git")
	for _, pattern := range []string{
		"~/work/acme", "~/work/*", "~/work/", "~/links/*", " ~/clients/acme ", "file://" + env.Home + "/clients",
		"$HOME/clients/acme", "${HOME}/work", `%USERPROFILE%\clients`, "$CLIENTS/acme", "clients/acme", `clients\acme\`,
		"https://github.com/acme/*", "https://github.com/acme/", "https://github.com", "git@github.com:acme/portal.git",
		"ssh://git@ssh.github.com:443/Acme/Portal", "github.com:acme/*", "github.com/acme/portal.git",
		"www.github.com/acme/portal", "acme/portal", "acme/portal.git", "acme/*", "portal.git",
		"~/clients/acme/*", "~/work/acme/*/", "~/clients/acme/**", `clients\acme\*`, "acme", "*cme",
	} {
		x := excluding(t, env, pattern)
		if !x.Match(acme, acme.Root) || x.Match(other, other.Root) {
			t.Errorf("%s: excludes its project: %t; another: %t", pattern, x.Match(acme, acme.Root), x.Match(other, other.Root))
		}
	}
}

func TestUnmatchedExclusions(t *testing.T) {
	env := linkedHome(t)
	gone := project.Of(env.Home+"/old/diary", "")
	x := excluding(t, env, "diary", "dairy", "~/clients/new", "$HOME/cleints/*")
	got := x.Unmatched(map[string][]project.Project{gone.Root: {gone}})
	if want := []string{"dairy", "$HOME/cleints/*"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
