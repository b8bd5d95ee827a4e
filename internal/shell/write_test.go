package shell_test

import (
	"fmt"
	"testing"

	"github.com/agent-history/agent-history/internal/shell"
)

func TestWrites(t *testing.T) {
	for command, want := range map[string]string{
		"cd src && cat > a.py <<'E'\nx = 1\nE":             "[{src/a.py x = 1\n true false}]",
		"echo dist >> .gitignore":                          "[{.gitignore dist false false}]",
		`sed -i '' 's|a\|b|c|g; s/d/e/' x.go`:              "[{x.go c false true} {x.go e false true}]",
		`python3 -c "open('a.md', 'w').write('new text')"`: "[{a.md open('a.md', 'w').write('new text') false false}]",
		`python3 -c "print(open('a.md').read())"`:          "[]",
		"sed -n 1p a.go > $out":                            "[]",
	} {
		if got := fmt.Sprint(shell.Parse(command).Writes()); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}
