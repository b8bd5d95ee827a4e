package skills_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/skills"
)

func skillText(name, body string) string {
	return "---\nname: " + name + "\ndescription: Does one thing.\n---\n" + body + "\n"
}

func TestInstallRefusesWhatIsNoSkill(t *testing.T) {
	home := t.TempDir()
	texts := []string{"", "# Title", "---\nname: a\n---\n", "---\nname: a\ndescription: b: c\n---\n"}
	for _, name := range []string{"../up", "/abs", `a\b`, "..", "Upper", "a--b", "-a", `""`, strings.Repeat("a", 65)} {
		texts = append(texts, skillText(name, ""))
	}
	for _, text := range texts {
		_, err := skills.Install(text, skills.InstallOptions{Folders: []string{filepath.Join(home, "skills")}, Apply: true})
		if fail.KindOf(err) != fail.Usage {
			t.Errorf("%q gives %v", text, err)
		}
	}
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("wrote %v", left)
	}
}

func TestInstallWritesAllOrNothing(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	_, err := skills.Install(skillText("tidy", "mine"), skills.InstallOptions{Folders: []string{second}, Apply: true})
	must(t, err)

	o := skills.InstallOptions{Folders: []string{first, second}, Apply: true, Backups: t.TempDir()}
	if _, err := skills.Install(skillText("tidy", "new"), o); fail.KindOf(err) != fail.Refused {
		t.Fatalf("over another skill: %v", err)
	}
	if left, _ := os.ReadDir(first); len(left) > 0 {
		t.Errorf("a refusal wrote %v", left)
	}

	o.Overwrite = true
	done, err := skills.Install(skillText("tidy", "new"), o)
	must(t, err)
	if old, _ := os.ReadFile(done.Files[1].Backup); string(old) != skillText("tidy", "mine") || done.Files[0].State != skills.New {
		t.Errorf("got %+v with the backup %q", done, old)
	}
}

func TestInstallFollowsNoLinkOutOfAProject(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(root, ".claude")); err != nil {
		t.Skip(err)
	}
	_, err := skills.Install(skillText("tidy", ""), skills.InstallOptions{Root: root, Folders: []string{filepath.Join(root, ".claude", "skills")}, Apply: true})
	if left, _ := os.ReadDir(outside); err == nil || len(left) > 0 {
		t.Errorf("error %v, and wrote %v", err, left)
	}
}

func TestInstallWarnsOfWhatMakesAPoorSkill(t *testing.T) {
	for body, want := range map[string]string{
		"Run `make tidy`. <!-- 7f3a91c2 [m3] -->": "",
		"":                          "no instructions",
		"Run `git reset --hard`.":   "deletes or overrides",
		"Open /home/dev/shop/a.go.": "home folder",
		"Do as in 7f3a91c2 [m3].":   "cites a message",
		"```sh\nmake tidy":          "never closed",
	} {
		text := "---\nname: tidy\ndescription: Use when asked to tidy.\n---\n" + body
		done, err := skills.Install(text, skills.InstallOptions{Folders: []string{t.TempDir()}})
		must(t, err)
		if got := strings.Join(done.Warnings, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %q, want %q", body, got, want)
		}
	}
}
