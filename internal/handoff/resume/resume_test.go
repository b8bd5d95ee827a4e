package resume_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/handoff/resume"
	"github.com/agent-history/agent-history/model"
)

func TestOwn(t *testing.T) {
	for source, want := range map[model.Source]string{
		model.Claude:   "cd /src/shop && claude --resume s1",
		model.Codex:    "cd /src/shop && codex resume s1",
		model.Gemini:   "cd /src/shop && gemini --resume s1",
		model.OpenCode: "cd /src/shop && opencode --session s1",
		model.Cursor:   "cd /src/shop && cursor-agent --resume s1",
	} {
		c, err := resume.Own(model.Session{ID: "s1", Source: source, CWD: "/src/shop"})
		if got := c.Line("linux"); err != nil || got != want {
			t.Errorf("%s: %q, %v", source, got, err)
		}
	}
}

func TestAnIDIsNeverAFlag(t *testing.T) {
	if _, err := resume.Own(model.Session{ID: "--verbose", Source: model.Codex}); fail.KindOf(err) != fail.Refused {
		t.Errorf("got %v", err)
	}
}

func TestPowerShellLine(t *testing.T) {
	got := resume.Command{Dir: `C:\it’s`, Args: []string{"codex", "a'$b"}}.Line("windows")
	if want := `Set-Location -ErrorAction Stop -LiteralPath 'C:\it’’s'; codex 'a''$b'`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestABatchFileGetsTheBriefInAFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its stand-in for a batch file is a shell script")
	}
	var out strings.Builder
	env := config.Env{Temp: t.TempDir(), Stdout: &out, Vars: []string{"PATH=/usr/bin:/bin"}}
	program := filepath.Join(t.TempDir(), "codex.cmd")
	if err := os.WriteFile(program, []byte("#!/bin/sh\nset -- $1\ncat $4\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	c, err := resume.With(model.Codex, model.Session{}, "100% of \"tests\"\nfail")
	if err == nil {
		c.Args[0] = program
		err = c.Run(t.Context(), env)
	}
	if left, _ := os.ReadDir(env.Temp); err != nil || out.String() != c.Args[1] || len(left) > 0 {
		t.Errorf("got %q, %v, and %d files are left", out.String(), err, len(left))
	}
}
