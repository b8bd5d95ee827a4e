package project_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/project"
)

func TestHeadOfAReftable(t *testing.T) {
	dir := t.TempDir()
	git := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + t.TempDir()}
		out, err := cmd.Output()
		return strings.TrimSpace(string(out)), err
	}
	if _, err := git("init", "--ref-format=reftable", "--initial-branch=fix/tax"); err != nil {
		t.Skip("needs git 2.45")
	}
	if got := project.HeadOf(dir); got != (project.Head{Branch: "fix/tax"}) {
		t.Errorf("before the first commit: %+v", got)
	}
	if _, err := git("commit", "--allow-empty", "-m", "Start"); err != nil {
		t.Fatal(err)
	}
	commit, err := git("rev-parse", "HEAD")
	if got := project.HeadOf(dir); err != nil || got != (project.Head{Branch: "fix/tax", Commit: commit}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
