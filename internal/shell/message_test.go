package shell

import "testing"

func TestMessage(t *testing.T) {
	for line, want := range map[string][2]string{
		"zsh:1: command not found: python":                {"", "command not found: python"},
		"/bin/bash: line 1: cd: api: No such file":        {"", "cd: api: No such file"},
		`.\cart\total.go:3:2: unused value (ineffassign)`: {"cart/total.go", "unused value (ineffassign)"},
		"src/a.ts(5,2): error TS2322: Wrong type.":        {"src/a.ts", "TS2322: Wrong type."},
		"Error: unknown flag: --short":                    {"", "unknown flag: --short"},
		"error while loading libraries":                   {"", "error while loading libraries"},
	} {
		if file, message := Message(line); [2]string{file, message} != want {
			t.Errorf("%s: %q and %q, want %q", line, file, message, want)
		}
	}
}
