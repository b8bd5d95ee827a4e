package shell_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

func shellCall(command string, reported model.Outcome) *model.Call {
	return &model.Call{Action: model.Shell, Command: command, Ending: model.Ending{Outcome: reported}}
}

func TestJudgingAgainChangesNothing(t *testing.T) {
	for _, tt := range judgeCases {
		for _, reported := range []model.Outcome{model.NoResult, model.Passed, model.Failed, model.Unknown} {
			call := shellCall(tt.command, reported)
			if tt.code != noCode && reported == model.Unknown {
				call.ExitCode = &tt.code
			}
			shell.Checks{}.Judge(call, tt.output)
			once := *call
			if (shell.Checks{}).Judge(call, tt.output); !cmp.Equal(once, *call) {
				t.Errorf("%q, reported %q: %s", tt.command, reported, cmp.Diff(once, *call))
			}
		}
	}
}

func TestDeclaredChecks(t *testing.T) {
	checks := shell.Checks{Test: []string{"./gate.sh fast"}, Lint: []string{"npm run tidy"}}
	for command, want := range map[string]model.Check{
		"bash gate.sh fast -v | tail": model.Test, "./gate.sh deploy": "", "cd web && npm run tidy": model.Lint,
	} {
		call := shellCall(command, model.Passed)
		if checks.Judge(call, ""); call.Check != want || shell.Of(call, "/w").Check() != want {
			t.Errorf("%q: got %q, want %q", command, call.Check, want)
		}
	}
	if checks.Version() == (shell.Checks{}).Version() {
		t.Error("declared checks don't change the version")
	}
}

func TestVerdicts(t *testing.T) {
	for _, tt := range []struct {
		command, output string
		code            int
		want            string
	}{
		{"go test ./... && git push", goPass + "error: failed to push some refs\n", 1, "[passed failed]"},
		{"npx tsc | tail; go test ./... | tail", "a.ts(1,2): error TS2304: No name.\n" + goPass, 0, "[failed passed]"},
		{"go vet ./... && go test ./...", goFail, 1, "[passed failed]"},
	} {
		call := shellCall(tt.command, model.Unknown)
		call.ExitCode = &tt.code
		shell.Checks{}.Judge(call, tt.output)
		if got := fmt.Sprint(shell.Of(call, "").Verdicts(call, tt.output)); got != tt.want {
			t.Errorf("%q: got %s, want %s", tt.command, got, tt.want)
		}
	}
}

func TestJudgeSoFarWaitsForAVerdict(t *testing.T) {
	for output, want := range map[string]model.Outcome{
		"": model.NoResult, "test result: ok. 1 passed\nrunning 2 tests\n": model.NoResult, "test result: ok. 1 passed\n": model.Passed,
	} {
		if got, _ := shell.Parse("cargo test").JudgeSoFar(output); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func TestHookChecks(t *testing.T) {
	const committed = "[main 4be1c07] Retry\n"
	for output, want := range map[string]string{
		"Unit tests.....Passed\ntidy.....Failed\ndocs.....(no files to check)Skipped\n": "[{Unit tests test passed} {tidy lint failed}]",
		"✔️ lint (0.1 seconds)\n🥊 test (2 seconds)\n":                                   "[{lint lint passed} {test test failed}]",
		"$ bun test\nerror: logged\n 0 fail\n$ tsc\n" + committed:                       "[{bun test test passed} {tsc build passed}]",
		"$ bun test\n 0 fail\n$ tsc\na.ts(1,2): error TS2304: No name.\n":               "[{bun test test passed} {tsc build failed}]",
		goPass + committed: "[{ test passed}]",
		committed:          "[]",
	} {
		if got := fmt.Sprint(shell.Parse("git commit -m Retry").HookChecks(output)); got != want {
			t.Errorf("%q: got %s, want %s", output, got, want)
		}
	}
}

func TestSameAim(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"gh pr edit 7 --body a", "gh api -X PATCH repos/a/b/pulls/7 -f body=a"}: true,
		{"cargo test --lib", "cargo test"}:                                       true,
		{"python tools/a.py", "python3 tools/a.py"}:                              true,
		{"cargo test", "pytest"}:                                                 false,
		{"git push", "git commit"}:                                               false,
	} {
		if got := shell.SameAim(shell.Parse(pair[1]), shell.Parse(pair[0])); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}

func TestOpaque(t *testing.T) {
	for command, want := range map[string]bool{"./gate.sh": true, "make all-green": true, "git push && mkdir a": false, "go test": false} {
		if got := shell.Parse(command).Opaque(); got != want {
			t.Errorf("%q: got %v", command, got)
		}
	}
}
