package shell_test

import (
	"fmt"
	"testing"

	"github.com/agent-history/agent-history/internal/shell"
)

func TestWrites(t *testing.T) {
	for command, want := range map[string]string{
		"cd src && cat > a.py <<'E'\nx = 1\nE":              "[{src/a.py x = 1\n true false}]",
		"cat > a <<'E'\n\\.\\$\nE":                          "[{a \\.\\$\n true false}]",
		"cat > a <<E\n\\.\\$\nE":                            "[{a \\.$\n true false}]",
		"echo dist >> .gitignore":                           "[{.gitignore dist false false}]",
		`sed -i '' 's|a\|b|c|g; s/d/e/' x.go`:               "[{x.go c false true} {x.go e false true}]",
		`python3 -c "open('a.md', 'w').write('new text')"`:  "[{a.md open('a.md', 'w').write('new text') false false}]",
		`python3 -c "print(open('a.md').read())"`:           "[]",
		"@'\n$a = 1\n'@ | Set-Content -Encoding utf8 w.ps1": "[{w.ps1 $a = 1 true false}]",
		"@\"\nb\n\"@ | Out-File -FilePath w.txt -Append":    "[{w.txt b false false}]",
		"sed -n 1p a.go > $out":                             "[]",
	} {
		if got := fmt.Sprint(shell.Parse(command).Writes()); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestAScriptsReplacementsBelongToItsOnlyFile(t *testing.T) {
	const script = "python3 - <<'E'\np = Path('a.kt')\np.write_text(p.read_text().replace('f(\\'a\\')', \"g(1)\\n\").replace(x, y))\n"
	if got := fmt.Sprint(shell.Parse(script + "E").Writes()[1:]); got != "[{a.kt g(1)\n false true}]" {
		t.Errorf("got %q", got)
	}
	for _, w := range shell.Parse(script + "open('b.kt')\nE").Writes() {
		if w.Partial {
			t.Errorf("%s is said to get %q", w.Path, w.Text)
		}
	}
}

func TestWritesOfAFailedRun(t *testing.T) {
	const write = "cat > a.sh <<E\nx\nE\n"
	for _, c := range []struct {
		command, output string
		code, want      int
	}{
		{write, "bash: a.sh: Keine Berechtigung", 1, 0},
		{"make && " + write, "make: *** Error 2", 2, 0},
		{write + "make", "bash: line 1: a.sh: Permission denied\nmake: *** Error 2", 2, 0},
		{write + "make", "cc: data.sh: No such file or directory", 2, 1},
		{write + "./a.sh", "bash: ./a.sh: Permission denied", 126, 1},
		{write + "sh a.sh", "a.sh: line 1: x: No such file or directory", 1, 1},
		{"make test | tail; " + write, "FAIL", 0, 1},
	} {
		if got := shell.Parse(c.command).WritesDespite(&c.code, c.output); len(got) != c.want {
			t.Errorf("%q with %q: got %v", c.command, c.output, got)
		}
	}
}
