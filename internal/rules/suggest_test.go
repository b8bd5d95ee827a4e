package rules_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/adapters/codex"
	"github.com/agent-history/agent-history/adapters/gemini"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/rules"
	"github.com/agent-history/agent-history/model"
)

func indexed(t *testing.T, home, script string) *index.Index {
	t.Helper()
	fixturetest.Write(t, home, model.Claude, script)
	ix, err := index.Open(t.Context(), filepath.Join(t.TempDir(), "index.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ix.Close() })
	in := func(name string) string { return filepath.Join(home, name) }
	agents := []adapters.Adapter{claude.New(in(".claude")), codex.New(in(".codex")), gemini.New(in(".gemini"))}
	if _, err := ix.Refresh(t.Context(), index.RefreshOptions{Adapters: agents}); err != nil {
		t.Fatal(err)
	}
	return ix
}

func suggest(t *testing.T, home, script string, synced ...rules.Synced) rules.Suggestions {
	t.Helper()
	found, err := rules.Suggest(t.Context(), indexed(t, home, script), rules.Options{Env: config.Env{Home: home}, MinSessions: 2, Synced: synced})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// days returns a session for each list of steps, a day apart, the last yesterday.
func days(steps ...string) string {
	var script strings.Builder
	for i, s := range steps {
		fmt.Fprintf(&script, "session %s\ncwd ~/p\nstart -%dd\nuser Carry on with the work\nassistant Done.\n%s\n", sessionID(i), len(steps)-i, s)
	}
	return script.String()
}

func TestSuggest(t *testing.T) {
	const (
		swapped  = "run pytest tests\n  bash: pytest: command not found\nexit 127\nrun uv run pytest tests\n  3 passed in 0.1s"
		declined = "run terraform apply\nreject"
		linted   = "run golangci-lint run\n  a.go:3:1: Error return value is not checked (errcheck)\nexit 1"
		halves   = "user No, never use floats for money. Always use integer cents."
	)
	for name, c := range map[string]struct {
		script, written string
		want            []string
	}{
		"the user's words":   {script: days("user no, use pnpm, not npm", "run npm i\nreject can you use pnpm instead of npm?"), want: []string{"Use pnpm, not npm"}},
		"one session":        {script: days("user don't use npm\nassistant Sorry.\nuser don't use npm", "user thanks")},
		"emphatic, once":     {script: days("user never open PRs against stable!!!"), want: []string{"Never open PRs against stable"}},
		"with its reason":    {script: days("user do not squash commits because we bisect"), want: []string{"Do not squash commits because we bisect"}},
		"needs its context":  {script: days("user never do that again", "user always put it in the other one", "user always put it in the other one")},
		"a probe":            {script: strings.Repeat("session\nuser Reply with OK. Do not add markdown.\nassistant OK\n", 3)},
		"two halves":         {script: days(halves, halves), want: []string{"Never use floats for money. Always use integer cents"}},
		"one form, two aims": {script: days("user always run eslint before committing", "user always run gofmt before committing"), want: []string{"Always run gofmt before committing", "Always run eslint before committing"}},
		"opposites":          {script: days("user use tabs, not spaces", "user use spaces, not tabs")},
		"for now":            {script: days("user don't run the linter for now", "user Don't run the linter. Just for now.")},
		"an answer's echo":   {script: days("assistant Never use npm.", "subagent Look\n  user Never use npm.\n  assistant No.")},
		"written":            {script: days("user never use npm, use pnpm", "user use pnpm not npm"), written: "This project uses pnpm rather than npm."},
		"only mentioned": {
			script: days("user never commit to main", "user don't commit to main"), written: "CI runs on each commit that reaches main.",
			want: []string{"Never commit to main"},
		},
		"a substitute":          {script: days(swapped, swapped), want: []string{"Run `uv run pytest`, not `pytest`, which fails with `pytest: command not found`"}},
		"a substitute, written": {script: days(swapped, swapped), written: "Test with `uv run pytest`, not bare pytest."},
		"declined":              {script: days(declined, declined), want: []string{"Do not run `terraform apply` unless asked"}},
		"declined, and why":     {script: days("run npm install\nreject Use pnpm, never npm", "run npm install\nreject no, use pnpm"), want: []string{"Use pnpm, never npm"}},
		"as often allowed":      {script: days(declined, declined, "run terraform apply\nrun terraform apply")},
		"a check, mentioned":    {script: days(linted, linted, linted), written: "- errcheck is enforced"},
		"a check": {
			script: days(linted, linted, linted),
			want:   []string{"Keep to the lint rule `errcheck`, which `golangci-lint run` enforces. A typical finding: Error return value is not checked"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			write(t, home, files{"p/AGENTS.md": c.written})
			var got []string
			for _, r := range suggest(t, home, c.script).Rules {
				got = append(got, r.Text)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestConflictsAreShown(t *testing.T) {
	home := t.TempDir()
	write(t, home, files{"p/CLAUDE.md": "# Style\n- Use spaces, never tabs\n"})
	got := suggest(t, home, days("user use tabs, not spaces", "user no, tabs instead of spaces", "user use spaces, not tabs")).Rules
	want := []rules.Conflict{
		{Text: "use spaces, not tabs", SessionID: sessionID(2), Message: 2},
		{Text: "Use spaces, never tabs", Path: filepath.Join(home, "p", "CLAUDE.md"), Line: 2},
	}
	if len(got) != 1 || len(got[0].Sessions) != 2 || !slices.Equal(got[0].Conflicts, want) {
		t.Errorf("got %+v, want one rule with the conflicts %+v", got, want)
	}
}

func TestEffect(t *testing.T) {
	const again, quiet = "user no, use pnpm instead of npm", "user thanks"
	for want, after := range map[rules.Verdict][]string{
		rules.Helped:    {quiet, quiet, quiet},
		rules.Recurring: {quiet, again, again},
		rules.TooEarly:  {quiet},
	} {
		synced := rules.Synced{Text: "Use pnpm, not npm", Time: fixtures.Now().AddDate(0, 0, -len(after)).Add(-time.Hour)}
		got := suggest(t, t.TempDir(), days(append([]string{again, again}, after...)...), synced).Synced
		if len(got) != 1 || got[0].Verdict != want || got[0].Before != (rules.Rate{Corrected: 2, Sessions: 2}) || got[0].After.Sessions != len(after) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestOneDirectiveInOtherWords(t *testing.T) {
	groups := [][]string{
		{"Don't add Co-Authored-By lines to commits", "drop the co-authored-by trailer, I don't want it"},
		{"never push straight to main", "Don't push to main, open a PR"},
		{"Actually, use pathlib rather than os.path", "pathlib please, not os.path"},
		{"Wrong. Imports go at the top of the file.", "no inline imports, put them at the top of the file"},
		{"quit adding docstrings to every function", "no docstrings on private functions"},
		{"Use single quotes in TypeScript.", "nope, we do single quotes in this codebase"},
		{"Never use `any` in TypeScript", "no `any` types please"},
		{"don't edit old migrations, add a new one", "Never modify an existing migration"},
		{"Use British spelling in the docs", "docs should use British spelling"},
	}
	var steps []string
	for _, text := range slices.Concat(groups...) {
		steps = append(steps, "user "+text)
	}
	got := suggest(t, t.TempDir(), days(steps...)).Rules
	for _, group := range groups {
		foreign := func(q rules.Quote) bool { return !strings.Contains(strings.Join(group, "\n"), q.Text) }
		if !slices.ContainsFunc(got, func(r rules.Rule) bool { return !slices.ContainsFunc(r.Evidence, foreign) }) {
			t.Errorf("no rule for %q alone", group[0])
		}
	}
	if len(got) != len(groups) {
		t.Errorf("%d rules for %d directives", len(got), len(groups))
	}
}

func TestAdviceOnACommandThatDoesNotExist(t *testing.T) {
	home, stuck := t.TempDir(), strings.Repeat("run make dev\n  make: *** No rule to make target 'dev'.  Stop.\nexit 2\n", 3)
	o := rules.Options{Env: config.Env{Home: home, Now: fixtures.Now}, MinSessions: 2}
	got, err := rules.SuggestUpdates(t.Context(), indexed(t, home, days(stuck, stuck)), o, []string{"AGENTS.md"}, 0)
	if err != nil || len(got.Suggestions) != 1 || !strings.HasPrefix(got.Suggestions[0].Text, "Do not run `make dev`") {
		t.Errorf("got %+v, error %v", got, err)
	}
}
