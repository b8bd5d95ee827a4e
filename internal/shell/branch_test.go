package shell_test

import (
	"testing"

	"github.com/agent-history/agent-history/internal/shell"
)

func TestBranch(t *testing.T) {
	const output = "Switched to a new branch 'fix/tax'\n"
	for command, want := range map[string]string{
		"git switch -c fix/tax":                 "fix/tax",
		"cd ../wiki && git checkout -b fix/tax": "",
		"cat notes.txt":                         "",
	} {
		if got := shell.Parse(command).Branch(output); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
