package shell

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/model"
)

func TestTableIsSound(t *testing.T) {
	named := map[string]bool{}
	for _, r := range runners {
		for command := range strings.FieldsSeq(string(r.commands)) {
			if named[command] {
				t.Errorf("%s is in the table twice", command)
			}
			named[command] = true
		}
		for _, expression := range slices.Concat(r.passed, r.partly, r.begun, r.exits, r.failed, r.errors, r.findings, r.tests) {
			compiled, err := regexp.Compile(expression)
			needle, leads := needleOf(expression)
			if err != nil || needle == "" {
				t.Errorf("%s is invalid, or has no literal text: %v", expression, err)
			} else if prefix, _ := compiled.LiteralPrefix(); leads && !strings.HasPrefix(prefix, needle) {
				t.Errorf("%s does not always start with %q", expression, needle)
			} else if slices.Contains(r.tests, expression) && compiled.NumSubexp() == 0 {
				t.Errorf("%s does not capture the test's name", expression)
			}
		}
	}
}

// The output alone tells how each of these ended, even through a grep that we can't follow.
func TestRunnersByTheirOutput(t *testing.T) {
	for _, tt := range []struct{ command, passed, failed string }{
		{"gotestsum", "DONE 4 tests in 0.3s", "DONE 4 tests, 1 failure in 0.3s"},
		{"cargo nextest run", "Summary [ 0.1s] 4 tests run: 4 passed, 0 skipped", "Summary [ 0.1s] 4 tests run: 3 passed, 1 failed"},
		{"node --test", "# pass 4\n# fail 0", "ℹ pass 3\nℹ fail 1"},
		{"deno test", "ok | 4 passed | 0 failed (9ms)", "FAILED | 3 passed | 1 failed (9ms)"},
		{"oxlint", "Found 2 warnings and 0 errors.", "Found 0 warnings and 1 error."},
		{"python -m unittest", "Ran 4 tests in 0.1s\n\nOK", "Ran 4 tests in 0.1s\n\nFAILED (errors=1)"},
		{"pyright", "0 errors, 2 warnings, 0 informations", "1 error, 0 warnings, 0 informations"},
		{"./gradlew test", "BUILD SUCCESSFUL in 4s", "4 tests completed, 1 failed"},
		{"sbt test", "[info] Tests: succeeded 4, failed 0, canceled 0", "[info] - sums *** FAILED ***"},
		{"lein test", "Ran 4 tests containing 9 assertions.\n0 failures, 0 errors.", "1 failures, 0 errors."},
		{"dotnet test", "Passed!  - Failed: 0, Passed: 4, Skipped: 0, Total: 4, Duration: 9 ms - Shop.dll (net8.0)", "  Failed Shop.Sums [9 ms]"},
		{"dotnet test", "Bestanden! : Fehler: 0, erfolgreich: 4, übersprungen: 0, gesamt: 4", "Fehler! : Fehler: 1, erfolgreich: 3"},
		{"dotnet build", "    0 个警告\n    0 个错误", "    Предупреждений: 0\n    Ошибок: 1"},
		{"ctest", "100% tests passed, 0 tests failed out of 4", "75% tests passed, 1 tests failed out of 4"},
		{"./build/cart_test", "[  PASSED  ] 4 tests.", "[  PASSED  ] 3 tests.\n[  FAILED  ] 1 test, listed below:"},
		{"swift test", "Executed 4 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds", "Executed 4 tests, with 1 failure (0 unexpected)"},
		{"bin/rails test", "4 runs, 9 assertions, 0 failures, 0 errors, 0 skips", "4 runs, 9 assertions, 0 failures, 1 errors, 0 skips"},
		{"rubocop -a", "4 files inspected, 1 offense detected, 1 offense corrected", "4 files inspected, 2 offenses detected"},
		{"vendor/bin/phpunit", "OK (4 tests, 9 assertions)", "Tests: 4, Assertions: 9, Failures: 1."},
		{"php artisan test", "Tests:    4 passed (9 assertions)", "Tests:    1 failed, 3 passed (9 assertions)"},
		{"mix test", "1 doctest, 4 tests, 0 failures", "4 tests, 1 failure"},
		{"flutter test", "00:02 +4: All tests passed!", "00:02 +3 -1: Some tests failed."},
		{"cabal test", "Test suite spec: PASS", "1 out of 4 tests failed (0.01s)"},
		{"zig test a.zig", "All 4 tests passed.", "3 passed; 0 skipped; 1 failed."},
		{"prove t", "Result: PASS", "Result: FAIL"},
		{"busted", "4 successes / 0 failures / 0 errors / 0 pending : 0.1 seconds", "3 successes / 0 failures / 1 error / 0 pending"},
		{"Rscript -e 'devtools::test()'", "[ FAIL 0 | WARN 0 | SKIP 0 | PASS 4 ]", "[ FAIL 1 | WARN 0 | SKIP 0 | PASS 3 ]"},
		{"julia -e 'Pkg.test()'", "Testing Shop tests passed", "ERROR: LoadError: Some tests did not pass: 3 passed, 1 failed"},
		{"Invoke-Pester", "Tests Passed: 4, Failed: 0, Skipped: 0 NotRun: 0", "Tests Passed: 3, Failed: 1, Skipped: 0 NotRun: 0"},
		{"bazel test //...", "Executed 5 out of 5 tests: 5 tests pass.", "Executed 5 out of 5 tests: 4 tests pass and 1 fails locally."},
		{"bazelisk test //a", "Executed 1 out of 1 test: 1 test passes.", "Executed 1 out of 1 test: 1 fails locally."},
		{"dbt test", "Done. PASS=4 WARN=0 ERROR=0 SKIP=0 TOTAL=4", "Done. PASS=3 WARN=0 ERROR=1 SKIP=0 TOTAL=4"},
		{"karma start", "TOTAL: 9 SUCCESS", "Chrome 140: Executed 9 of 9 (1 FAILED) (0.1 secs)"},
		{"terraform validate", "Success! The configuration is valid.", "│ Error: Unsupported argument"},
		{"make", "Build succeeded.", "a.c:1:2: エラー: 宣言されていません"},
	} {
		script := Parse(tt.command + " | awk NF")
		for output, want := range map[string]model.Outcome{tt.passed: model.Passed, tt.failed: model.Failed} {
			if got, _ := script.Judge(model.Unknown, nil, output); got != want {
				t.Errorf("%s, %q: got %s, want %s", tt.command, output, got, want)
			}
		}
	}
}

func TestLogsAreNoTallies(t *testing.T) {
	for _, line := range []string{"job 2 failed", "error: 3 == 4", `"failed": 2`, "errors: 1,", "✓ reports 2 passed, 1 failed", "Error 1", "4 tests, 3 passed, 1 ERRORING"} {
		if m, ok := readTally(line); ok {
			t.Errorf("%q was read as %+v", line, m)
		}
	}
}
