package shell_test

import (
	"testing"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

const (
	noCode = -1
	goPass = "ok  \tshop/cart\t0.01s\n"
	goFail = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 3, want 4\nFAIL\nFAIL\tshop/cart\t0.01s\n"
)

var judgeCases = []struct {
	command string
	code    int
	output  string
	want    model.Outcome
}{
	// The exit code speaks for the check.
	{"go test ./...", 0, "Error: logged by a test\n", model.Passed},
	{"go test ./...", 1, goFail, model.Failed},
	{"set -o pipefail; make test | tail", 0, "", model.Passed},
	{"set -e\nmake test\necho done", 0, "done", model.Passed},
	{"make test || exit 1", 0, "", model.Passed},
	{"sleep 99", 130, "", model.Cancelled},

	// Something hid it.
	{"go test ./... | tail", 0, goFail, model.Failed},
	{"go test ./... || true", 0, goFail, model.Failed},
	{"go test ./...; echo done", 0, goFail + "done", model.Failed},
	{"bash -c 'go test ./...' | tail", 0, goFail, model.Failed},
	{"go test ./... >log 2>&1; tail log", 0, goFail, model.Failed},
	{"go test ./... | tail", 0, "Error: logged by a test\n" + goPass, model.Passed},
	{"go test -v | tail", 0, "    a_test.go:3: error: as planned\nlog.go:7: took long (3 s)\n" + goPass, model.Passed},
	{"go test ./... | head -1", 0, goPass, model.Unknown},
	{"go test ./... | head -9", 0, goPass, model.Passed},
	{"go test ./... | grep ok", 0, goPass, model.Unknown},
	{"go test ./... | grep -E 'ok|FAIL'", 0, goPass, model.Passed},
	{"make test | tail -1", 0, "leaving the folder\n", model.Unknown},
	{"npm run lint | tail; npm test | tail", 0, "0 issues.\n", model.Unknown},
	{"go build ./... 2>&1 | head", 0, "", model.Passed},
	{"go build ./... 2>/dev/null | head", 0, "", model.Unknown},
	{`make test >/dev/null; echo "exit=$?"`, 0, "exit=2\n", model.Failed},
	{`make test >/dev/null; echo $?`, 0, "0\n", model.Passed},
	{`npm test | tail; echo $?`, 0, "0\n", model.Unknown},
	{"git push 2>&1 | tail", 0, "fatal: no upstream branch\n", model.Failed},
	{"git branch -D old || true", 0, "error: branch 'old' not found\n", model.Unknown},

	// A summary outranks what tests log, and a failure outranks another check's summary.
	{"bun test | tail", 0, "error: no database\n\n 9 pass\n 0 fail\n", model.Passed},
	{"npm test | head -2", 0, "error: no database\nretrying\n", model.Unknown},
	{"npm test | tail", 0, "Error: Cannot find module 'jest'\n", model.Failed},
	{"npx tsc | tail; npm test | tail", 0, "a.ts(1,2): error TS2304: No name.\nTests: 3 passed, 3 total\n", model.Failed},
	{"npx playwright test | tail", 0, "1) cart › sums\n1 flaky, 3 passed (2s)\n", model.Passed},
	{"./run-tests.sh", 0, "1 failed, 3 passed in 0.1s\n", model.Failed},

	// Nothing is evidence if a failure would have been seen.
	{"npm run typecheck 2>&1 | tail", 0, "> shop@1 typecheck\n> tsc\n", model.Passed},
	{"go vet ./... | head -3; cat a", 0, "a\nb\nc\n", model.Passed},
	{"go build 2>&1 | head", 0, "(Bash completed with no output)", model.Passed},
	{"go build 2>&1 | head", 0, "Command running in background with ID: b1.", model.Unknown},
	{"go test ./... | grep -v '^ok'", 0, "", model.Passed},
	{`bun test | grep '(fail)'`, 0, "", model.Passed},
	{`bun test | grep 'FAIL\|✗'`, 0, "", model.Unknown},
	{"go test ./... | grep -c FAIL", 0, "2\n", model.Failed},
	{"go test ./... | grep -c FAIL", 0, "0\n", model.Unknown},
	{"bun test | grep '(fail)' | wc -l", 0, "      17\n", model.Failed},
	{"bun test | grep fail | wc -l", 0, "1\n", model.Unknown},
	{"bun test | wc -l", 0, "40\n", model.Unknown},
	{"timeout 9 make test | tail", 0, "starting\n", model.Unknown},
	{"cargo fmt --check | tail -3", 0, "+    let x = 1;\n+}\n }\n", model.Unknown},
	{"vale --output line a.md | head; ./lint.sh", 0, "a.md:1:2:House.Words:Too vague.\nSummary: 0 error(s)\n", model.Failed},
	{"gofmt -l .", 0, "cart/a.go\n", model.Failed},

	// What the script echoes.
	{"npm test >log && echo GOOD; ls", 0, "GOOD\nlog\n", model.Passed},
	{"npm test >log || echo BAD", 0, "BAD\n", model.Failed},
	{`npm test | tail -1; echo "rc=${PIPESTATUS[0]}"`, 0, "done\nrc=1\n", model.Failed},
	{`npm run lint >a; echo "rc=$?"; npm test >b; echo "rc=$?"`, 0, "rc=1\nrc=0\n", model.Failed},
	{`npm test | Out-Null; "code $LASTEXITCODE"; $env:A = 1`, 0, "code 1\n", model.Failed},

	// Wrappers, PowerShell and hooks.
	{`wsl -d Ubuntu -e sh -c 'cd ~/a && go test ./...' | grep -E '^(ok|FAIL)'`, 0, "FAIL\tshop\t1s\n", model.Failed},
	{"docker compose -f ci.yml exec -T web pytest | tail", 0, "1 failed in 1s\n", model.Failed},
	{"ssh ci 'cd shop && make test' | tail", 0, "make: *** [test] Fehler 1\n", model.Failed},
	{`Set-Location D:\shop; go test ./... 2>&1 | Select-Object -Last 5`, 0, goPass, model.Passed},
	{`Set-Location D:\shop; go test ./... | select -First 1`, 0, goPass, model.Unknown},
	{"rtk git commit -m a", 0, " 1 fail\nhusky - pre-commit script failed (code 1)\n", model.Failed},
	{"git commit -m a 2>&1 | tail", 0, "error: no database\n[main 4be1c07] a\n", model.Passed},
	{"make serve", 1, "listening\n^C", model.Cancelled},

	// A forge's checks.
	{"gh pr checks 7", 1, "lint\tpass\t2s\nunit\tfail\t9s\n", model.Failed},
	{"gh pr checks 7", 8, "lint\tpass\t2s\nunit\tpending\t0\n", model.Unknown},
	{"gh pr checks 7 --watch", 0, "unit\tpending\t0\nunit\tpass\t9s\n", model.Passed},
	{"gh run watch 9", 0, "X unit in 9s (ID 1)\n", model.Failed},
	{"gh run watch 9", 0, "X unit in 9s (ID 1)\nX Run ci (9) completed with 'cancelled'\n", model.Unknown},
	{
		"gh run watch 9", 0, "X lint in 9s (ID 1)\nX e2e in 2m (ID 2)\nANNOTATIONS\nX Process completed with exit code 1.\nlint: .github#4\n" +
			"X Run ci (9) completed with 'cancelled'\n", model.Failed,
	},
	{"gh run watch 9 --exit-status", 1, "X unit in 9s (ID 1)\nANNOTATIONS\nX The run was canceled by @kim.\nunit: .github#1\n", model.Unknown},
	{"gh run watch 9 --exit-status", 1, "X unit in 6h (ID 1)\nANNOTATIONS\nX The operation was canceled.\nunit: .github#1\n", model.Failed},

	// Other runners.
	{"pytest | tail", 0, "==== 1 failed, 4 passed in 0.2s ====", model.Failed},
	{"pytest -q | tail", 0, "4 passed, 1 xfailed in 0.2s", model.Passed},
	{"npx jest | tail", 0, "Tests:       1 failed, 2 passed, 3 total", model.Failed},
	{"npm test | tail", 0, "      Tests  \x1b[32m3 passed\x1b[0m (3)", model.Passed},
	{"npm test | tail", 0, "  5 passing (9ms)\n  1 failing\n", model.Failed},
	{"npx eslint . | tail", 0, "✖ 2 problems (0 errors, 2 warnings)", model.Passed},
	{"npx eslint . | tail", 0, "✖ 2 problems (1 error, 1 warning)", model.Failed},
	{"cargo test | tail", 0, "test result: ok. 3 passed; 0 failed; 0 ignored", model.Passed},
	{"cargo build 2>&1 | tail", 0, "warning: unused import\n    Finished `dev` profile", model.Passed},
	{"ruff check | tail", 0, "Found 2 errors.", model.Failed},
	{"ruff check --fix | tail", 0, "Found 2 errors (2 fixed, 0 remaining).", model.Passed},
	{"mvn test | tail", 0, "[INFO] Tests run: 4, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS", model.Passed},
	{"dotnet test | tail", 0, "Failed!  - Failed: 1, Passed: 3", model.Failed},
	{"rspec | tail", 0, "4 examples, 0 failures", model.Passed},
	{"rspec | tail", 0, "Finished in 0.1 seconds\n4 examples, 1 failure", model.Failed},
	{"make 2>&1 | tail", 0, "make: *** [Makefile:3: all] Error 1", model.Failed},

	// Finding nothing, and finding errors in files.
	{"grep -r TODO src", 1, "", model.Passed},
	{"cd src && ls | grep cart", 1, "", model.Passed},
	{"diff a b", 1, "1c1\n< error: a\n", model.Passed},
	{"which jq", 1, "jq not found", model.Passed},
	{"[ -f a ] && cat a", 1, "", model.Passed},
	{"grep -q ready a && git push", 1, "", model.Unknown},
	{"grep TODO a", 2, "grep: a: No such file or directory", model.Failed},
	{"cd x && grep TODO a", 1, "bash: line 1: cd: x: No such file or directory", model.Failed},
	{"git push && git log | grep fix", 1, "fatal: no upstream branch", model.Failed},
	{"go test ./... | grep FAIL", 1, "", model.Passed},
	{"go test ./... && grep TODO a", 1, goPass, model.Passed},
	{"go test ./... && grep TODO a", 1, goFail, model.Failed},
	{"cat ci.log | tail", 0, goFail + "fatal: gave up\n", model.Passed},
	{"cat old.log; go test ./... | tail", 0, goFail + goPass, model.Passed},
	{"cat a | head", 0, "cat: a: No such file or directory", model.Failed},

	// No exit code is not 0.
	{"./deploy", noCode, "copied", model.Unknown},
	{"go test ./...", noCode, "", model.Unknown},
	{"go vet ./...", noCode, "", model.Unknown},
	{"go vet ./...", noCode, "(no output)", model.Passed},
	{"cat a.go", noCode, "error: in a string\n", model.Passed},
	{"git push", noCode, "   4be1c07..9f27c41  main -> main\n", model.Passed},
	{"gh pr view --head a", noCode, "unknown flag: --head\n\nUsage: gh pr view\n", model.Failed},
	{"cargo test", noCode, "test result: ok. 1 passed; 0 failed\nrunning 2 tests\nerror: test failed, to rerun\n", model.Failed},
	{"go test ./...", noCode, goPass, model.Passed},
	{"go test ./...", noCode, goFail, model.Failed},
}

func TestJudge(t *testing.T) {
	for _, tt := range judgeCases {
		code := &tt.code
		if tt.code == noCode {
			code = nil
		}
		if got, _ := shell.Parse(tt.command).Judge(model.Unknown, code, tt.output); got != tt.want {
			t.Errorf("%q, exit %d, %q: got %s, want %s", tt.command, tt.code, tt.output, got, tt.want)
		}
	}
}

func TestJudgeByTheAgentsWord(t *testing.T) {
	for _, tt := range []struct {
		command, output string
		said, want      model.Outcome
	}{
		{"make test", "", model.Passed, model.Passed},
		{"make test | tail", goFail, model.Passed, model.Failed},
		{"make test", "", model.Failed, model.Failed},
		{"make test", goFail, model.Rejected, model.Rejected},
		{"rg TODO", "", model.Failed, model.Passed},
		{"rg TODO", "Command timed out", model.Failed, model.Failed},
	} {
		if got, _ := shell.Parse(tt.command).Judge(tt.said, nil, tt.output); got != tt.want {
			t.Errorf("%q, said %s, %q: got %s, want %s", tt.command, tt.said, tt.output, got, tt.want)
		}
	}
}
