// Package gittest makes real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Env returns an environment in which git sees nothing of the user's settings.
func Env(tb testing.TB) []string {
	tb.Helper()
	return []string{
		"HOME=" + tb.TempDir(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", //nolint:forbidigo // tests need the installed git
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Run runs git in dir and returns its trimmed output.
func Run(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), "git", args...)
	cmd.Dir, cmd.Env = dir, Env(tb)
	out, err := cmd.CombinedOutput()
	if err != nil {
		tb.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Init makes dir a repository with one empty commit on main, and returns dir.
func Init(tb testing.TB, dir string) string {
	tb.Helper()
	Run(tb, tb.TempDir(), "init", "-q", "--template=", "-b", "main", dir)
	Commit(tb, dir, "start")
	return dir
}

// Write writes a file below dir, with its folders.
func Write(tb testing.TB, dir, name, text string) {
	tb.Helper()
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

// Commit commits everything in dir and returns the commit's id.
func Commit(tb testing.TB, dir, subject string) string {
	tb.Helper()
	Run(tb, dir, "add", "-A")
	Run(tb, dir, "commit", "-q", "--allow-empty", "-m", subject)
	return Run(tb, dir, "rev-parse", "HEAD")
}
