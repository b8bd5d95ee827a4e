package instructions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/model"
)

// layout writes files into a new home, whose folder "p" is the project.
func layout(t *testing.T, files map[string]string) instructions.Layout {
	t.Helper()
	home := t.TempDir()
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return instructions.Layout{Env: config.Env{Home: home, Dir: home}, Project: project.Project{Root: filepath.Join(home, "p")}}
}

func short(l instructions.Layout, text string) string {
	return strings.ReplaceAll(filepath.ToSlash(text), filepath.ToSlash(l.Env.Home)+"/", "")
}

func TestFilesAndTarget(t *testing.T) {
	type files = map[string]string
	for _, c := range []struct {
		name          string
		files         files
		agent         model.Source
		reads, target string
	}{
		{"nothing yet", nil, model.Claude, "", "p/CLAUDE.md"},
		{"fallback", files{"p/AGENTS.md": ""}, model.Claude, "p/AGENTS.md", "p/AGENTS.md"},
		{"hidden by a local file", files{"p/AGENTS.md": "", "p/CLAUDE.local.md": ""}, model.Claude, "p/CLAUDE.local.md(private)", "p/CLAUDE.md"},
		{
			"imports",
			files{"p/CLAUDE.md": "See @AGENTS.md, `@a.md`\n```\n@a.md\n```\n@~/me.md @.env", "p/AGENTS.md": "@CLAUDE.md", "p/a.md": "", "me.md": "", "p/.env": "x"},
			model.Claude, "p/CLAUDE.md p/AGENTS.md me.md(private) p/.env(problem)", "p/AGENTS.md",
		},
		{
			"rules folders",
			files{".claude/rules/a.md": "", "p/.claude/rules/go/b.md": "---\r\npaths: [x]\r\n---\r\n", "p/.claude/CLAUDE.md": ""},
			model.Claude, ".claude/rules/a.md p/.claude/CLAUDE.md p/.claude/rules/go/b.md(conditional)", "p/.claude/CLAUDE.md",
		},
		{"rules hide nothing", files{"p/AGENTS.md": "", "p/.claude/rules/a.md": ""}, model.Claude, "p/AGENTS.md p/.claude/rules/a.md", "p/AGENTS.md"},
		{"nor does the user's file", files{"p/AGENTS.md": "", ".claude/CLAUDE.md": ""}, model.Claude, ".claude/CLAUDE.md p/AGENTS.md", "p/AGENTS.md"},
		{"hidden from above", files{"p/AGENTS.md": "", "CLAUDE.md": ""}, model.Claude, "CLAUDE.md(private)", "p/CLAUDE.md"},
		{
			"both by choice",
			files{
				"p/AGENTS.md": "", "p/CLAUDE.md": "",
				".claude/settings.json": `{"pluginConfigs": {"cc-plugin-agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}`,
			},
			model.Claude, "p/CLAUDE.md p/AGENTS.md", "p/CLAUDE.md",
		},
		{"release 2", files{"p/CLAUDE.md": "", ".claude/CLAUDE.md": "", ".config/opencode/service.json": ""}, model.OpenCode, "", "p/AGENTS.md"},
		{"all together", files{"p/CLAUDE.md": "", "p/AGENTS.md": ""}, model.Copilot, "p/AGENTS.md p/CLAUDE.md", "p/AGENTS.md"},
		{"override", files{"p/AGENTS.md": "", "p/AGENTS.override.md": "", "p/CLAUDE.md": ""}, model.Codex, "p/AGENTS.override.md", "p/AGENTS.override.md"},
		{"too long", files{"p/AGENTS.md": strings.Repeat("x", 40_000)}, model.Codex, "p/AGENTS.md(problem)", "p/AGENTS.md"},
		{"own name only", files{"p/AGENTS.md": ""}, model.Gemini, "", "p/GEMINI.md"},
		{
			"renamed",
			files{"p/AGENTS.md": "", ".gemini/settings.json": `{/* shared */ "context": {"fileName": "AGENTS.md"}}`},
			model.Gemini, "p/AGENTS.md", "p/AGENTS.md",
		},
		{"both fallbacks", files{"p/CLAUDE.md": "", ".claude/CLAUDE.md": ""}, model.OpenCode, ".claude/CLAUDE.md p/CLAUDE.md", "p/CLAUDE.md"},
		{
			"on request",
			files{"p/.cursor/rules/a.mdc": "---\nalwaysApply: false\n---\n"},
			model.Cursor, "p/.cursor/rules/a.mdc(conditional)", "p/.cursor/rules/agent-history.mdc",
		},
	} {
		l := layout(t, c.files)
		var reads []string
		for _, f := range l.Files(c.agent) {
			switch {
			case f.Problem != "":
				f.Path += "(problem)"
			case f.Private:
				f.Path += "(private)"
			case f.Conditional:
				f.Path += "(conditional)"
			}
			reads = append(reads, f.Path)
		}
		if got := short(l, strings.Join(reads, " ")); got != c.reads {
			t.Errorf("%s: %s reads %q, want %q", c.name, c.agent, got, c.reads)
		}
		if got := short(l, l.Target(c.agent, instructions.Project)); got != c.target {
			t.Errorf("%s: the target is %q, want %q", c.name, got, c.target)
		}
	}
}

func TestHides(t *testing.T) {
	for _, c := range []struct{ have, create, want string }{
		{"p/AGENTS.md", "p/CLAUDE.md", "[{claude p/AGENTS.md p/CLAUDE.md}]"},
		{"p/CLAUDE.md", "p/AGENTS.md", "[{opencode p/CLAUDE.md p/AGENTS.md}]"},
		{".claude/CLAUDE.md", ".config/opencode/AGENTS.md", "[{opencode .claude/CLAUDE.md .config/opencode/AGENTS.md}]"},
		{"p/AGENTS.md", "p/GEMINI.md", "[]"},
	} {
		l := layout(t, map[string]string{c.have: "text"})
		if got := short(l, fmt.Sprint(l.Hides(filepath.Join(l.Env.Home, c.create)))); got != c.want {
			t.Errorf("%s beside %s hides %s, want %s", c.create, c.have, got, c.want)
		}
	}
}

func TestOnlyAgentsInUseAreListed(t *testing.T) {
	l := layout(t, map[string]string{".qwen/settings.json": "{}", "p/kilo.json": "{}"})
	if got, want := fmt.Sprint(l.Agents()), "[claude codex gemini opencode cursor qwen kilo]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSubfolder(t *testing.T) {
	l := layout(t, map[string]string{"p/a/AGENTS.md": "", "p/b/AGENTS.md": ""})
	l.Dir = filepath.Join(l.Project.Root, "a", "deep")
	if got := l.Files(model.Codex); len(got) != 1 || short(l, got[0].Path) != "p/a/AGENTS.md" || !got[0].Conditional {
		t.Errorf("got %+v, want the file above the folder, as conditional", got)
	}
}

func TestEncodings(t *testing.T) {
	for _, text := range []string{"é\n", "\uFEFFé\r\n", "\xe9\r", "\xff\xfe\xe9\x00\n\x00"} {
		if got := layout(t, map[string]string{"p/GEMINI.md": text}).Files(model.Gemini)[0].Text; got != "é\n" {
			t.Errorf("%q is read as %q", text, got)
		}
	}
}
