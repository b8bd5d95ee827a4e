package work_test

import (
	"testing"

	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

func TestRewording(t *testing.T) {
	for _, c := range []struct{ failed, cause, worked, want string }{
		{"python gen.py", "zsh:1: command not found: python", "python3 gen.py", "Run `python3`, not `python`, which fails with `command not found: python`"},
		{"git pull && tox -e py", "tox: command not found", "git pull && uv run tox -e py", "Run `uv run tox`, not `tox`, which fails with `tox: command not found`"},
		{"cargo test cart --lib", "error: no library targets", "cargo test cart", "Run `cargo test` without `--lib`, which fails with `no library targets`"},
		{"make tests", "No rule to make target 'tests'", "make test", "Run `make test`, not `make tests`, which fails with `No rule to make target 'tests'`"},
		{"go vet ./...", "cannot find main module", "cd api && go vet ./...", "Run `go` commands in the right folder, usually `api`; elsewhere they fail with `cannot find main module`"},
		{"rg -n cart src lib", "rg: lib: No such file or directory", "rg cart src", ""},
		{"go test ./a -race", "FAIL TestCart", "go test ./a", ""},
	} {
		list := events("fail "+c.failed, "pass "+c.worked)
		list[0].Call.Cause = c.cause
		s, got := work.OfEvents(&model.Session{CWD: "/src/shop"}, "", list), ""
		if r, found := s.RewordingOf(&s.Steps[0]); found {
			got = r.Instruction(c.cause)
		}
		if got != c.want {
			t.Errorf("%s, then %s:\n got %q\nwant %q", c.failed, c.worked, got, c.want)
		}
	}
}
