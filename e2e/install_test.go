//go:build linux || darwin

package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

const archiveName = "agent-history_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"

// release returns a folder with a release whose program is this script.
func release(t *testing.T, script string) string {
	t.Helper()
	var archive bytes.Buffer
	zip := gzip.NewWriter(&archive)
	files := tar.NewWriter(zip)
	text := "#!/bin/sh\n" + script + "\n"
	err := files.WriteHeader(&tar.Header{Name: "agent-history", Mode: 0o755, Size: int64(len(text))})
	_, writeErr := files.Write([]byte(text))
	err = errors.Join(err, writeErr, files.Close(), zip.Close())

	dir := t.TempDir()
	sums := fmt.Appendf(nil, "%x  other.zip\n%x  %s\n", sha256.Sum256(nil), sha256.Sum256(archive.Bytes()), archiveName)
	if err := errors.Join(err,
		os.WriteFile(filepath.Join(dir, archiveName), archive.Bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, "checksums.txt"), sums, 0o644)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestInstallScript(t *testing.T) {
	m := newMachine(t)
	bin := filepath.Join(m.Home, ".local", "bin")
	install := func(from, wantOutput, wantVersion string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "sh", "../install.sh", "--from", from)
		cmd.Env = m.Vars
		out, err := cmd.CombinedOutput()
		if !strings.Contains(string(out), wantOutput) || (err == nil) != strings.HasPrefix(wantOutput, "Installed") {
			t.Errorf("got %v: %s\nwant %q", err, out, wantOutput)
		}
		version, _ := exec.CommandContext(t.Context(), filepath.Join(bin, "agent-history-mcp")).Output()
		if files, _ := os.ReadDir(bin); strings.TrimSpace(string(version)) != wantVersion || len(files) != 2 {
			t.Errorf("version %q is installed as %v, want %q", version, files, wantVersion)
		}
	}
	install(release(t, "echo 1"), "Installed 1", "1")

	tampered := release(t, "echo 2")
	if err := os.Rename(filepath.Join(release(t, "echo evil"), archiveName), filepath.Join(tampered, archiveName)); err != nil {
		t.Fatal(err)
	}
	install(tampered, "does not match its checksum", "1")
	install(release(t, "exit 1"), "does not run on this machine", "1")
	install(t.TempDir(), "cannot get", "1")

	if _, err := exec.LookPath("curl"); err == nil {
		server := httptest.NewServer(http.FileServer(http.Dir(release(t, "echo 3"))))
		defer server.Close()
		install(server.URL+"/v9", "cannot get", "1")
		install(server.URL, "Installed 3", "3")
	}
}

func TestInstallScriptSetsUpAndUninstalls(t *testing.T) {
	m := newMachine(t)
	const profile = "alias l=ls\n"
	m.Write(".zshrc", profile)
	calls := filepath.Join(m.Home, "calls")
	releases := t.TempDir()
	check(t, os.Mkdir(filepath.Join(releases, "download"), 0o755))
	check(t, os.Symlink(release(t, `echo "$*" >>"$HOME/calls"; echo 1.2.0`), filepath.Join(releases, "download", "v1.2.0")))
	for _, step := range []struct {
		variables, flags string
		wantCalls        string
		wantOnPath       bool
	}{
		{"HANDOFF_NO_MODIFY_PATH=1", "", "--version", false},
		{"HANDOFF_SETUP_YES=1 HANDOFF_NO_SETUP=1", "", "--version", true},
		{"HANDOFF_SETUP_YES=1", "", "--version\nsetup --yes", true},
		{"", "--uninstall", "setup --remove --yes", false},
	} {
		check(t, os.RemoveAll(calls))
		cmd := exec.CommandContext(t.Context(), "sh", append([]string{"../install.sh"}, strings.Fields(step.flags)...)...)
		cmd.Env = slices.Concat(m.Vars, strings.Fields(step.variables),
			[]string{"SHELL=/bin/zsh", "HANDOFF_VERSION=v1.2.0", "AGENT_HISTORY_RELEASES=" + releases})
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%+v: %v\n%s", step, err, out)
		}
		got, now := strings.TrimSpace(string(readFile(t, calls))), string(readFile(t, filepath.Join(m.Home, ".zshrc")))
		if got != step.wantCalls || !strings.HasPrefix(now, profile) || (strings.Count(now, "export PATH") == 1) != step.wantOnPath {
			t.Errorf("%+v: the program ran with %q, and the profile is %q", step, got, now)
		}
	}
	if left, _ := os.ReadDir(filepath.Join(m.Home, ".local", "bin")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// The packages are built from a release that runs the program under test.
func TestPackagesSearch(t *testing.T) {
	m := newMachine(t)
	m.History(model.Claude, "user Why does the heron queue stall?")
	dist := release(t, `exec `+shell.Quote(m.Command().Path)+` "$@"`)
	run := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Env, cmd.Dir = m.Vars, m.Home
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
		return string(out)
	}
	build, err := filepath.Abs("../packaging/build")
	check(t, err)
	run(build, dist, "v1.2.0")

	formula := string(readFile(t, filepath.Join(dist, "agent-history.rb")))
	wantIn(t, formula, "v1.2.0/"+archiveName, fmt.Sprintf("%x", sha256.Sum256(readFile(t, filepath.Join(dist, archiveName)))))

	run("tar", "-xzf", filepath.Join(dist, "agent-history-plugin.tar.gz"))
	plugin := filepath.Join(m.Home, "agent-history-plugin")
	manifest := gjson.ParseBytes(readFile(t, filepath.Join(plugin, ".claude-plugin", "plugin.json")))
	command := strings.Replace(manifest.Get("mcpServers.history.command").Str, "${CLAUDE_PLUGIN_ROOT}", plugin, 1)
	wantIn(t, run(command, "search", "heron")+manifest.Get("version").Str, "queue stall", "1.2.0")

	// The plugin has the hooks that setup adds.
	m.Run("setup", "--yes", "--client", "claude")
	hooks := func(file string) (list []string) {
		for event, entries := range gjson.GetBytes(readFile(t, file), "hooks").Map() {
			_, args, _ := strings.Cut(entries.Get("0.hooks.0.command").Str, " hook ")
			list = append(list, event+" "+args)
		}
		return slices.Sorted(slices.Values(list))
	}
	got, want := hooks(filepath.Join(plugin, "hooks", "hooks.json")), hooks(filepath.Join(m.Home, ".claude", "settings.json"))
	if len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("the plugin has %q, and setup adds %q", got, want)
	}

	npx, err := exec.LookPath("npx")
	if err != nil {
		t.Skip("the npm package needs npx")
	}
	m.Vars = append(m.Vars, "PATH="+filepath.Dir(npx)+":/usr/bin:/bin", "npm_config_update_notifier=false")
	wantIn(t, run(npx, "--yes", "--offline", "--package", filepath.Join(dist, "agent-history-npm.tgz"), "agent-history", "search", "heron"), "queue stall")
}
