package safefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/fail"
)

func put(t *testing.T, root, name, text string) {
	t.Helper()
	must[string](t)(must[Change](t)(Write(root, name, []byte(text))).Apply(""))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, path string) string {
	t.Helper()
	return string(must[[]byte](t)(os.ReadFile(path)))
}

func TestWriteThroughLink(t *testing.T) {
	root := t.TempDir()
	link, target := filepath.Join(root, "CLAUDE.md"), filepath.Join(root, "docs", "AGENTS.md")
	check(t, os.Symlink("docs/AGENTS.md", link))
	put(t, root, link, "old\n")
	check(t, os.Chmod(target, 0o660))

	c := must[Change](t)(Write(root, "CLAUDE.md", []byte("new\n")))
	if !strings.HasSuffix(c.Diff(), "-old\n+new\n") || content(t, target) != "old\n" {
		t.Fatalf("planned %q", c.Diff())
	}
	backup := must[string](t)(c.Apply(filepath.Join(t.TempDir(), "backups")))
	if content(t, target) != "new\n" || content(t, backup) != "old\n" {
		t.Error("wrong content or backup")
	}
	if mode := must[os.FileInfo](t)(os.Stat(target)).Mode(); mode != 0o660 {
		t.Errorf("mode %v", mode)
	}
	if must[Change](t)(Write(root, link, c.New)).Changes() {
		t.Error("a second write changes the file")
	}

	backup = must[string](t)(must[Change](t)(Remove(root, link)).Apply(t.TempDir()))
	left := must[[]os.DirEntry](t)(os.ReadDir(filepath.Dir(target)))
	if len(left) != 0 || content(t, backup) != "new\n" || must[string](t)(os.Readlink(link)) != "docs/AGENTS.md" {
		t.Errorf("removal left %v", left)
	}
}

func TestPlansStayInTheRoot(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	for name, target := range map[string]string{"dir": outside, "dangling": outside + "/new", "loop": "loop", "hook": ".git/hooks/x"} {
		check(t, os.Symlink(target, filepath.Join(root, name)))
	}
	for _, name := range []string{"dir/a/b", "dangling", "loop", "hook", "../x", outside + "/x", "."} {
		if _, err := Write(root, name, []byte("x")); fail.KindOf(err) != fail.Refused {
			t.Errorf("Write(%q): %v", name, err)
		}
	}
	put(t, "", filepath.Join(root, "dangling"), "allowed")
	if content(t, outside+"/new") != "allowed" {
		t.Error("without a root, the link was not followed")
	}
}

func TestApplyRefusesWhatChanged(t *testing.T) {
	for name, meddle := range map[string]func(path string) error{
		"edited":    func(path string) error { return os.WriteFile(path, []byte("theirs"), 0o600) },
		"deleted":   os.Remove,
		"read-only": func(path string) error { return os.Chmod(path, 0o400) },
	} {
		root := t.TempDir()
		put(t, root, "a", "old")
		c := must[Change](t)(Write(root, "a", []byte("ours")))
		check(t, meddle(c.Path))
		_, err := c.Apply("")
		if now, _ := os.ReadFile(c.Path); fail.KindOf(err) != fail.Refused || string(now) == "ours" {
			t.Errorf("%s: %v, and the file holds %q", name, err, now)
		}
	}
}
