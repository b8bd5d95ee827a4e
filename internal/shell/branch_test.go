package shell_test

import (
	"testing"

	"github.com/agent-history/agent-history/internal/shell"
)

func TestBranch(t *testing.T) {
	const switched = "Switched to a new branch 'fix/tax'\n"
	for _, c := range []struct{ command, output, want string }{
		{"git switch -c fix/tax", switched, "fix/tax"},
		{"cd ../wiki && git checkout -b fix/tax", switched, ""},
		{"cat notes.txt", switched, ""},
		{"git status -sb", "## fix/v1.2...origin/fix/v1.2 [ahead 1]\n M a.go\n", "fix/v1.2"},
		{"git status", "On branch main\r\nnothing to commit\r\n", "main"},
		{"git -C ../wiki status", "On branch main\n", ""},
		{"git commit -am x", "[next 4be1c07] x\n", "next"},
		{"git commit -am x", "[detached HEAD 4be1c07] x\n", ""},
		{"git status -s; cat notes.txt", "On branch main\n", ""},
	} {
		if got := shell.Parse(c.command).Branch(c.output); got != c.want {
			t.Errorf("%s: got %q, want %q", c.command, got, c.want)
		}
	}
}
