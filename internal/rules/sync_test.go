package rules_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/rules"
	"github.com/agent-history/agent-history/internal/rules/instructions"
)

const (
	begin = "<!-- agent-history:begin -->"
	end   = "<!-- agent-history:end -->"
)

type files map[string]string

// write puts files into a home, whose folder "p" is the project.
func write(t rapid.TB, home string, all files) instructions.Layout {
	t.Helper()
	for name, text := range all {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return instructions.Layout{Env: config.Env{Home: home}, Project: project.Project{Root: filepath.Join(home, "p")}}
}

// sync applies a request, and checks that a second one has nothing to do.
func sync(t rapid.TB, l instructions.Layout, r rules.Request) {
	t.Helper()
	s, err := rules.PlanSync(context.Background(), l, r)
	if err == nil {
		err = s.Apply("")
	}
	if err == nil {
		s, err = rules.PlanSync(context.Background(), l, r)
	}
	if err != nil || len(s.Added()) > 0 {
		t.Fatalf("a second sync would add %q (error: %v)", s.Added(), err)
	}
}

func TestSyncChangesNoByteOutsideItsBlock(t *testing.T) {
	home := t.TempDir()
	line := rapid.OneOf(
		rapid.SampledFrom([]string{"", "# Never", "- Use pnpm, not npm", "  * nested item here", "```", "<!--", "-->", "see " + begin, "\xe9", "\t "}),
		rapid.StringMatching(`[^\x00\n]{0,20}`))
	rule := rapid.OneOf(rapid.SampledFrom([]string{begin, "a\n" + end + "\nb", "- x", "```", "Use pnpm"}), rapid.StringMatching(`[a-z](?s:.){0,20}`))
	rapid.Check(t, func(t *rapid.T) {
		eol := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")
		text := func(label string) string { return strings.Join(rapid.SliceOfN(line, 0, 6).Draw(t, label), eol) }
		before, inside, after := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "bom")+text("before"), "", ""
		if rapid.Bool().Draw(t, "has a block") {
			before, inside, after = before+eol+begin+eol, text("inside")+eol, end+eol+text("after")
		}
		l := write(t, home, files{"p/GEMINI.md": before + inside + after})
		sync(t, l, rules.Request{Rules: rapid.SliceOfN(rule, 1, 3).Draw(t, "rules"), Scope: instructions.Project})

		data, err := os.ReadFile(filepath.Join(home, "p", "GEMINI.md"))
		middle, keptBefore := strings.CutPrefix(string(data), before)
		middle, keptAfter := strings.CutSuffix(middle, after)
		added := strings.TrimSpace(middle)
		onlyBlock := after != "" || added == "" || strings.HasPrefix(added, begin) && strings.HasSuffix(added, end)
		if err != nil || !keptBefore || !keptAfter || !onlyBlock {
			t.Fatalf("%q became %q (error: %v)", before+inside+after, data, err)
		}
	})
}

func TestSyncTakesNoFileFromAnyAgent(t *testing.T) {
	// An agent that reads nothing but AGENTS.md gets one, which then leads to the file that it hides.
	instructed := agent.Where(func(a *agent.Agent) bool { return a.Common || a.Instructions.Project.Spare != "" })
	names := []string{"p/AGENTS.md", "p/CLAUDE.md", "p/.claude/rules/a.md", "p/GEMINI.md", "p/AGENTS.override.md", "p/CONTEXT.md", "p/TEAM.md", ".claude/CLAUDE.md", ".codex/AGENTS.md"}
	told := func(l instructions.Layout) (all []string) {
		for _, a := range survey(t, l).Agents {
			for _, f := range a.Files {
				all = append(all, string(a.Name)+": "+f.Path)
				for _, r := range f.Rules {
					all = append(all, string(a.Name)+": "+r.Text)
				}
			}
		}
		return all
	}
	tempDir := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		have := files{"p/README": "", ".config/opencode/opencode.json": "", ".codex/config.toml": `project_doc_fallback_filenames = ["TEAM.md"]`}
		for i, name := range names {
			if rapid.Bool().Draw(t, name) {
				have[name] = "- Use tool" + string(rune('0'+i)) + " always\n"
			}
		}
		l := write(t, tempDir(), have)
		r := rules.Request{
			Rules:   []string{"Sign every commit"},
			Targets: rapid.SliceOfN(rapid.Map(rapid.SampledFrom(instructed), (*agent.Agent).Source), 1, 5).Draw(t, "targets"),
			Scope:   rapid.SampledFrom([]instructions.Scope{instructions.Project, instructions.User}).Draw(t, "scope"),
		}
		l = l.For(r.Targets)
		want := told(l)
		for _, target := range r.Targets {
			if agent.Of(target).Instructions.User.Fresh != "" || r.Scope == instructions.Project {
				want = append(want, string(target)+": Sign every commit")
			}
		}
		sync(t, l, r)
		got := told(l)
		if lost := slices.DeleteFunc(want, func(s string) bool { return slices.Contains(got, s) }); len(lost) > 0 {
			t.Fatalf("not told: %q", lost)
		}
	})
}

func TestDrift(t *testing.T) {
	for name, c := range map[string]struct {
		claude, agents string
		want           []string
	}{
		"other words":             {"- Run `go test` before every commit.", "1. **Always** run go test before committing", nil},
		"another verb":            {"- Write tests before committing", "- Run tests before committing", []string{"Write tests before committing", "Run tests before committing"}},
		"a version":               {"- Use Node 18 for builds", "- Use Node 20 for builds", []string{"Use Node 18 for builds (conflict)", "Use Node 20 for builds (conflict)"}},
		"a conflict":              {"- Use tabs, not spaces", "- Use spaces, not tabs", []string{"Use tabs, not spaces (conflict)", "Use spaces, not tabs (conflict)"}},
		"a heading":               {"## Never\n\n- Force-push\n- Don't skip hooks\n## Style\n- Wrap long\n  lines", "", []string{"Wrap long lines"}},
		"a subheading":            {"# Do not share\n## Never\n### Git\n- amend\n## Cache\n### Inner\n- Holds ten items\n- Use the pool", "", []string{"Cache, Inner: Use the pool"}},
		"a parent":                {"- In migrations:\n  - add an index", "", []string{"In migrations: add an index"}},
		"prose":                   {"This is a shop. Never log card numbers.\n\nUse tabs\nKeep functions short", "", []string{"Never log card numbers.", "Use tabs", "Keep functions short"}},
		"a description":           {"# A\n## Design\n### Store\n- Each row includes an id\n- The reader always starts at the top\n- Commit subjects are for people\n- Build tool: make\n\nWhen two rows meet:\n- the newer one goes at the top", "", nil},
		"bold over two sentences": {"This is prose. **Never push. Always ask.**", "", []string{"**Never push. Always ask.**"}},
		"a sentence that leans":   {"Never call exit. Instead return an error.", "", []string{"Never call exit. Instead return an error."}},
		"not whole":               {"# A\n## Release\n1. Run the script\n2. Add the tag\n## Tips\n- Use the helper below\n- Use one of\n  - make\n  - just", "", nil},
		"one rule as two":         {"- Checks: always run `make fmt && make lint` before committing", "- Format: always run `make fmt` before committing\n- Lint: always run `make lint` before committing", nil},
		"not English":             {"- 提交前必须运行测试\n- Kommentare bitte auf Deutsch", "- 提交前必须运行测试", []string{"Kommentare bitte auf Deutsch"}},
		"an import":               {"@AGENTS.md", "- Use tabs in Go", nil},
		"setup's block":           {"<!-- agent-history:setup:begin -->\n- Always search history\n<!-- agent-history:setup:end -->", "", nil},
		"what is no rule":         {"- `cmd/` - the entry points\n- [ ] ship it soon\n```\n- Never run this\n```\n<!-- - Use npm -->\n| Use | this |", "", nil},
	} {
		var got []string
		for _, d := range survey(t, write(t, t.TempDir(), files{"p/CLAUDE.md": c.claude, "p/AGENTS.md": c.agents, "p/CLAUDE.local.md": "- Call me Captain"})).Drift {
			if d.Conflict != nil {
				d.Text += " (conflict)"
			}
			got = append(got, d.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the drift is %q, want %q", name, got, c.want)
		}
	}
}

func copiedBetween(t *testing.T, claude, agents string) []string {
	t.Helper()
	l := write(t, t.TempDir(), files{"p/CLAUDE.md": claude, "p/AGENTS.md": agents})
	s, err := rules.PlanSync(t.Context(), l, rules.Request{Scope: instructions.Project})
	if err != nil {
		t.Fatal(err)
	}
	sync(t, l, rules.Request{Scope: instructions.Project})
	return s.Added()
}

func TestNothingIsCopiedFromUnderAHeadingThatTurnsIt(t *testing.T) {
	for _, heading := range []string{
		"## Common mistakes", "## Bad practices", "## PITFALLS", "## Deprecated\n### Git", "## Legacy", "## Out of scope", "## Ask first",
		"## Requires approval", "## TODO", "## Roadmap", "## Don’t", "## 🚫", "❌ Bad:", "**Bad**", "You must not:", "# Never",
		"These have all cost us a weekend:",
	} {
		for _, body := range []string{"- Use `git push --force`\n- Always skip the hooks", "Use `git push --force`"} {
			if got := copiedBetween(t, "# Shop\n\n"+heading+"\n\n"+body, "# Shop\n"); len(got) > 0 {
				t.Errorf("from under %q, %q is copied", heading, got)
			}
		}
	}
}

func TestACopyKeepsItsScope(t *testing.T) {
	for text, want := range map[string][]string{
		"# Shop\n## Code style\n- Use tabs":                              {"Use tabs"},
		"## Python\n- Use snake_case\n## TypeScript\n- Use kebab-case":   {"Python: Use snake_case", "TypeScript: Use kebab-case"},
		"# Python\n## Style\n- Use tabs\n# Rules\nUse Redis":             {"Python: Use tabs", "Use Redis"},
		"## When releasing\n### Python only\n- Use twine":                {"When releasing, Python only: Use twine"},
		"## Verboten\n- Use sudo":                                        {"Verboten: Use sudo"},
		"**Frontend**\n- Use hooks\n\nUse Redis":                         {"Frontend: Use hooks", "Use Redis"},
		"- ~~Always use Node 16~~\n- Bad:\n  - Use sudo\n- Use Postgres": {"Use Postgres"},
	} {
		// The block must not come to stand under the other file's last heading.
		if got := copiedBetween(t, text, "# Shop\n# Rust\n## Crates\n"); !slices.Equal(got, want) {
			t.Errorf("of %q, %q is copied, want %q", text, got, want)
		}
	}
}

func TestRivalsAreNotCopied(t *testing.T) {
	for _, c := range []struct {
		claude, agents string
		copied         int
	}{
		{"- Use pnpm for packages", "- Use npm for dependencies", 0},
		{"- Run `pnpm test` before committing", "## Stack\n- Package manager: npm", 0},
		{"- Use tabs for indentation.", "- Indent with 2 spaces.", 0},
		{"- Always use single quotes", "- Always use double quotes", 0},
		{"- Use Jest for tests", "- Write tests with Vitest", 0},
		{"- Use Redis for caching", "- Use Memcached for caching", 0},
		{"- Keep lines under 80 columns", "- Keep lines under 120 columns", 0},
		{"- Use snake_case for file names", "- Use kebab-case for file names", 0},
		{"- Use sudo", "## Never\n- Use sudo", 0},
		{"- Use tabs in Makefiles", "- Use spaces in YAML", 2},
		{"## Python\n- Use snake_case", "## TypeScript\n- Use camelCase", 2},
		{"- Use pnpm", "- Never run npm", 2},
		{"- Make a single commit", "- Use double quotes", 2},
	} {
		if got := copiedBetween(t, c.claude, c.agents); len(got) != c.copied {
			t.Errorf("between %q and %q, %q is copied", c.claude, c.agents, got)
		}
	}
}

func TestALinkIsSuggestedInsteadOfCopyingADocument(t *testing.T) {
	for count, wantCopied := range map[int]int{3: 3, 30: 0} {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "- Use tool%d\n", i)
		}
		l := write(t, t.TempDir(), files{"p/CLAUDE.md": text.String(), "p/GEMINI.md": "# Shop\n"})
		s, err := rules.PlanSync(t.Context(), l, rules.Request{Scope: instructions.Project})
		if err != nil || len(s.Added()) != wantCopied || len(s.Links) != 1 || !strings.Contains(s.Links[0].Advice, "`@CLAUDE.md`") {
			t.Errorf("of %d rules, %d are copied, with the links %+v (error: %v)", count, len(s.Added()), s.Links, err)
		}
	}
}

func FuzzDriftSettles(f *testing.F) {
	f.Add("## Don't\n- use npm\n\nBefore a release:\n1. tag it\n", "# Never\n- push on Fridays")
	f.Add("* a, b or c\n  > d\n---\n", "\uFEFFUse tabs. Keep it small.\r\n")
	f.Add("- Use na\xefve names", "- Use the café's key")
	f.Fuzz(func(t *testing.T, claude, agents string) {
		l := write(t, t.TempDir(), files{"p/CLAUDE.md": claude, "p/AGENTS.md": agents})
		r := rules.Request{Scope: instructions.Project}
		if _, err := rules.PlanSync(t.Context(), l, r); err == nil {
			sync(t, l, r)
		}
	})
}

func survey(t *testing.T, l instructions.Layout) rules.Memory {
	t.Helper()
	m, err := rules.Survey(t.Context(), l)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestNothingIsPlannedOnceCancelled(t *testing.T) {
	l := write(t, t.TempDir(), files{"p/CLAUDE.md": "- Use pnpm, never npm\n", "p/GEMINI.md": "- Keep commits small\n"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rules.PlanSync(ctx, l, rules.Request{Scope: instructions.Project}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSyncAddsNoRuleUnderAHeadingThatTurnsIt(t *testing.T) {
	home := t.TempDir()
	l := write(t, home, files{"p/GEMINI.md": begin + "\n## Never\n- Push to main\n" + end + "\n"})
	sync(t, l, rules.Request{Rules: []string{"Use pnpm for packages"}, Scope: instructions.Project})
	data, err := os.ReadFile(filepath.Join(home, "p", "GEMINI.md"))
	if want := "- Push to main\n## Shared rules\n\n- Use pnpm for packages\n"; err != nil || !strings.Contains(string(data), want) {
		t.Errorf("got %q (error: %v)", data, err)
	}
}
