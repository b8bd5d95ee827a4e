package analytics

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/model"
)

// daily returns a script of n sessions with the same steps, on the days from the first on.
func daily(first, n int, steps string) string {
	var script strings.Builder
	for i := first; i < first+n; i++ {
		fmt.Fprintf(&script, "session s%d\nstart -%dd\n%s%s%s", i, 300-i, ask, steps, done)
	}
	return script.String()
}

func failing(command, cause string) string {
	return "run " + command + "\n  " + cause + "\nexit 1\n"
}

const noPython = "run python gen.py\n  zsh:1: command not found: python\nexit 127\nrun python3 gen.py\n"

func TestRemedies(t *testing.T) {
	const linted = "run golangci-lint run\n  0 issues.\n"
	for _, c := range []struct{ name, steps, summary, remedy string }{
		{
			"another command worked", noPython,
			"`python` fails: command not found: python", "Add to CLAUDE.md: Run `python3`, not `python`",
		},
		{
			"a program is missing", failing("shellcheck a.sh", "bash: shellcheck: command not found") + commit,
			"`shellcheck` is not on the agent's PATH", "Install it, or add to CLAUDE.md",
		},
		{
			"in another language", "run jq . a.json\n  bash: jq: Befehl nicht gefunden\nexit 127\n",
			"`jq` is not on the agent's PATH", "Install it",
		},
		{
			"a task is missing", failing("make dev", "make: *** No rule to make target 'dev'.  Stop."),
			"`make dev` fails: make: *** No rule to make target 'dev'. Stop", "Do not run `make dev`",
		},
		{
			"a wrapper was needed", failing("pytest", "ModuleNotFoundError: No module named 'httpx'") + "run uv run pytest\n  3 passed in 0.1s\n",
			"`pytest` fails: ModuleNotFoundError: No module named 'httpx'", "use `uv run pytest`",
		},
		{
			"a service was down", failing("make test", "Error: connect ECONNREFUSED") + "run docker compose up -d\nrun make test\n",
			"`make test` fails: connect ECONNREFUSED", "with `docker compose up -d`",
		},
		{
			"the wrong folder", failing("cd api && make", "bash: line 1: cd: api: No such file or directory") + "run make\n",
			"Commands fail because they run in the wrong folder", "`cd` to an absolute path",
		},
		{
			"a pattern in zsh", failing("curl x.test/?a=1", "zsh:1: no matches found: x.test/?a=1"),
			"zsh refuses commands with a `?`, `*` or `[` that matches no file", "setopt no_nomatch",
		},
		{
			"a lint rule", edit + failing("golangci-lint run", "a.go:3:2: Error return value is not checked (errcheck)") + edit + linted,
			"The lint rule `errcheck` is broken again and again", "A typical finding: Error return value is not checked.",
		},
		{
			"formatting", edit + failing("npm run lint", "Found 1 error.") + "run npm run lint:fix\nrun npm run lint\n",
			"Checks fail on what a formatter puts right by itself", "Run `npm run lint:fix` after editing",
		},
		{
			"an old fault", edit + failing("go vet ./...", "old/map.go:9:1: possible misuse of unsafe.Pointer") + commit,
			"`go vet` fails on old/map.go: possible misuse of unsafe.Pointer", "Fix it once",
		},
		{name: "a bug of the session's own", steps: edit + failing("go build", "./a.go:3:2: undefined: retry") + edit + "run go build\n"},
		{name: "a compiler's code", steps: edit + failing("tsc", "a.go(3,2): error TS2322: Wrong type.") + edit + "run tsc\n"},
		{name: "a runner's summary", steps: edit + failing("npm run lint", "Found 2 errors.") + edit + "run npm run lint\n"},
		{name: "what a test logged", steps: edit + failing("npm test", "error: Item 3 failed") + commit},
		{name: "a guess at a path", steps: failing("rg retry lib", "rg: lib: No such file or directory") + "run rg retry src\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := must(FindFriction(t.Context(), indexed(t, daily(0, 3, c.steps)), Options{}, 2))
			if c.summary == "" && len(got) == 0 {
				return
			}
			if len(got) != 1 || got[0].Summary != c.summary || !strings.Contains(got[0].Remedy, c.remedy) || got[0].Minor != "" {
				t.Errorf("want %q, with %q:\n%+v", c.summary, c.remedy, got)
			}
		})
	}
}

func TestWorthActingOn(t *testing.T) {
	agents := func(text string) Options {
		return Options{Instructions: func(string, model.Source) (InstructionFile, bool) { return InstructionFile{"AGENTS.md", text}, true }}
	}
	line := "Run `python3`, not `python`, which fails with `command not found: python`."
	for _, c := range []struct {
		name, script  string
		options       Options
		minor, remedy string
	}{
		{"the project's own file", daily(0, 3, noPython), agents(""), "", "Add to AGENTS.md: " + line},
		{"written down", daily(0, 3, noPython), agents("- " + line), "the instructions have the remedy", line},
		{"stopped", daily(0, 3, noPython) + daily(3, 6, ""), Options{}, "not seen in the last 6 sessions", line},
		{"rare", daily(0, 10, "") + daily(10, 2, noPython), Options{}, "little would be saved", line},
		{"unexplained", daily(0, 3, failing("./deploy.sh", "error: the key was refused")), Options{}, "the history shows no remedy", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := must(FindFriction(t.Context(), indexed(t, c.script), c.options, 2))
			if len(got) != 1 || got[0].Minor != c.minor || !strings.HasSuffix(got[0].Remedy, c.remedy) {
				t.Errorf("want %q and %q:\n%+v", c.minor, c.remedy, got)
			}
		})
	}
}

func TestPatternsRankBySaving(t *testing.T) {
	slow := failing("cargo test --lib", "error: no library targets found") + "took 4m\nrun cargo test\n"
	other := strings.ReplaceAll(daily(5, 1, slow), "start", "cwd /home/dev/src/api\nstart")
	got := must(FindFriction(t.Context(), indexed(t, daily(0, 2, noPython)+daily(2, 3, noPython+slow)+other), Options{}, 2))
	if len(got) != 2 || got[0].Sessions != 3 || got[1].Sessions != 5 {
		t.Errorf("want the slow mistake of three sessions of one project, then the quick one of five:\n%+v", got)
	}
}

func TestAnalyzeFindsFrictionInEverySession(t *testing.T) {
	a := must(Analyze(t.Context(), indexed(t, daily(0, 120, noPython)), Options{}, ByDay, 1))
	if len(a.Friction) != 1 || a.Friction[0].Sessions != 120 {
		t.Errorf("friction: %+v", a.Friction)
	}
}
