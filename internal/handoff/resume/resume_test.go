package resume_test

import (
	"testing"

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
