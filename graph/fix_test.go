package graph_test

import (
	"strings"
	"testing"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/index"
)

const failures = `
session solved
start -9d
user The build is broken.
run go build ./store
  store/client.go:41:9: undefined: retryBudget
  store/client.go:77:2: declared and not used: backoff
exit 1
run grep -rn retryBudget .
  nothing
edit store/declined.go
  +x
reject
edit store/client.go
  -budget
  +const retryBudget = 3
run go generate ./store
run go build ./store
edit store/later.go
  +y

session stuck
agent codex
start -2d
user Build it.
run go build ./store
  /home/dev/src/shop/store/put.go:3:1: undefined: retryBudget
exit 1
edit store/put.go
  +z
run go build ./cache

session flaky
start -3d
user Build it again.
run make
  dial tcp 10.0.0.7:5000: lookup of build 8f3a9c21 timed out
exit 2
run make

session reader
start -1d
user What does this print?
read docs/errors.md
  store/client.go:41:9: undefined: retryBudget
run cat old.log
  store/client.go:41:9: undefined: retryBudget
mcp agent-history find_fix {"error":"undefined: retryBudget"}
  store/client.go:41:9: undefined: retryBudget

session pasted
start -4d
user In production I get
  KeyError: 'shipping_zone'
edit cart/totals.py
  +zone = order.get("shipping_zone")

session vague
user Test it.
run go test ./cart | tail -2
  FAIL	example.com/shop/cart	1.7s
  FAIL
edit cart/cart.go
  +x
run go test ./cart

session chinese
user 运行一下
run ./migrate
  错误：数据库连接超时，请重试
exit 1
edit db.toml
  +timeout = 9
run ./migrate
`

func TestFix(t *testing.T) {
	m := newMachine(t, failures)
	const solved = "solved solved store/client.go go generate ./store"
	for text, want := range map[string][]string{
		"undefined: retryBudget":                                   {solved, "stuck unresolved"},
		"/srv/other/x.go:900:1: undefined: retryBudget":            {solved, "stuck unresolved"},
		"# shop/store\n./a.go:1:1: undefined: retryBudget\nFAIL\n": {solved, "stuck unresolved"},
		"b.go:1:1: declared and not used: backoff":                 {solved}, // second in its output
		"dial tcp 10.9.9.1:81: lookup of build 77c0ffee timed out": {"flaky retried"},
		"FAIL example.com/shop/cart 9s":                            {"vague solved cart/cart.go"},
		"KeyError: 'shipping_zone'":                                {"pasted reported cart/totals.py"},
		"数据库连接超时":                                                  {"chinese solved db.toml"},

		"undefined: retryLimit":    nil,
		"undefined: retry":         nil,
		"retryBudget undefined":    nil,
		"KeyError: 'billing_zone'": nil,
		"exit status 1":            nil,
		`" OR * NEAR(`:             nil,
	} {
		equal(t, text, m.fixes(text), want...)
	}
}

const remedies = `
session wrapped
user Test it.
run cargo test --lib cart
  error: no library targets found in package shop
exit 101
edit src/unrelated.rs
  +fn other() {}
run cargo test cart
  test result: FAILED. 0 passed; 1 failed
exit 101

session typed
user Check the types.
run npx tsc
  src/cart.ts(3,1): error TS2304: Cannot find name 'taxRate'.
exit 2
edit README.md
  +Taxes
edit src/menu.ts
  +export const open = true
edit src/cart.ts
  +}
  +import { taxRate } from "./tax"
run npx tsc
`

func TestFixKnowsTheCommandThatWorkedInstead(t *testing.T) {
	m := newMachine(t, remedies)
	got := must(graph.Fix(t.Context(), m.ix, graph.FixRequest{Error: "error: no library targets found in package shop"})).Results
	if len(got) != 1 || got[0].Status != graph.Solved || !got[0].Instead || len(got[0].Steps) > 0 {
		t.Fatalf("got %+v", got)
	}
	equal(t, "remedy", []string{got[0].Pass.Text, got[0].Difference}, "cargo test cart", "without --lib")
}

func TestFixShowsWhatBearsOnTheErrorOrItsLike(t *testing.T) {
	m := newMachine(t, remedies)
	for text, match := range map[string]graph.Match{
		"a.ts(9,9): error TS2304: Cannot find name 'taxRate'.":   graph.SameError,
		"a.ts(9,9): error TS2304: Cannot find name 'discount'.":  graph.SameMessage,
		"a.ts(9,9): error TS2304: Der Name wurde nicht gefunden": graph.SameCheck,
	} {
		got := must(graph.Fix(t.Context(), m.ix, graph.FixRequest{Error: text})).Results
		if len(got) != 1 || got[0].Match != match || len(got[0].Steps) != 1 {
			t.Fatalf("%s: got %+v", text, got)
		}
		equal(t, text, got[0].Steps[0].Diff, `+ import { taxRate } from "./tax"`)
	}
}

func TestFixNamesOnlyWhatCanHaveHelped(t *testing.T) {
	const test = "run go test ./cart\n  --- FAIL: TestTotal (0.00s)\n      cart_test.go:9: total is off by a cent\n  FAIL\nexit 1\n"
	const passes = "run go test ./cart\n  ok  \tshop/cart\t0.1s"
	const fetch = "run git fetch origin\n  fatal: total is off by a cent\nexit 128\n"
	for steps, want := range map[string]string{
		test + "edit cart.go\n  +round\nrun go fmt ./...\n" + passes:                                            "s solved cart.go",
		test + "run node -e 'console.log(1)'\nrun deployer status\n" + passes:                                   "s retried",
		test + "run go generate ./cart && go test ./cart\n  ok  \tshop/cart\t0.1s":                              "s solved go generate ./cart",
		"run deployer send cart\n  Error: total is off by a cent\nexit 1\nrun deployer status":                  "s unresolved",
		"run git commit -m Round\n  error: total is off by a cent\nexit 1\nrun git commit --no-verify -m Round": "s unresolved",
		test + strings.Repeat("edit other.go\n  +more\n", 70) + passes:                                          "s unresolved",
		fetch + "run deployer list\nrun git remote set-url origin x && git fetch origin":                        "s solved git remote set-url origin x",
		"run ls cart/\n  ls: total is off by a cent: No such file or directory\nexit 2\nrun ls -l docs/ web/":   "s unresolved",
	} {
		equal(t, steps, newMachine(t, "session s\nuser Go.\n"+steps).fixes("total is off by a cent"), want)
	}
}

func TestFixLeavesOutAttemptsAndTheNextErrorsRemedy(t *testing.T) {
	const fails = `
run pytest
  FAILED tests/test_tax.py::test_rounding - AssertionError: off by a cent
exit 1`
	const other = "\n  FAILED tests/test_fee.py::test_fee - KeyError: 'zone'\nexit 1"
	const first, second, passes = "\nedit a.py\n  +a", "\nedit b.py\n  +b", "\nrun pytest\n  1 passed"
	for steps, want := range map[string]string{
		fails + first + fails + second + passes:                                      "s solved b.py",
		fails + first + fails + passes:                                               "s solved a.py",
		fails + first + "\nrun pytest" + other + second + passes:                     "s solved a.py",
		fails + first + "\nrun ruff . && pytest" + other + second + passes:           "s solved a.py",
		fails + first + "\nrun go test ./cart -run TestTax\n  ok  \tshop/cart\t0.1s": "s unresolved",
	} {
		equal(t, steps, newMachine(t, "session s\nuser Fix the tax."+steps).fixes("AssertionError: off by a cent"), want)
	}

	m := newMachine(t, "session s\nuser Fix the tax."+fails+"\nedit a.py\n  +round(x)\nrun pytest"+other+"\nedit a.py\n  -round(x)\n  +ceil(x)"+passes)
	steps := must(graph.Fix(t.Context(), m.ix, graph.FixRequest{Error: "AssertionError: off by a cent"})).Results[0].Steps
	equal(t, "an edit that was taken back", steps[0].Diff, "- round(x)", "+ ceil(x)")
}

func TestFixOfACommand(t *testing.T) {
	const rejected, missing = "! [rejected] HEAD -> tax (non-fast-forward)", `error: Script not found "lint"`
	const unknown, noProgram = "npm error enoent Could not read package.json", "jq: error: Top-level program not given"
	const unformatted = "Diff in src/tax.rs:7:"
	for _, c := range []struct{ command, line, after, want string }{
		{
			"git push origin HEAD:fix/tax", rejected, "run git fetch origin fix/tax\nrun git rebase FETCH_HEAD\nrun git push origin HEAD:fix/tax",
			"git push origin HEAD:fix/tax, git fetch origin fix/tax, git rebase FETCH_HEAD",
		},
		{
			"bun run lint", missing,
			"run cd /home/dev/src/shop && bun run lint\n  a.ts:1:1: unused (no-unused)\nexit 1\nedit a.ts\n  +x\nrun bun run lint",
			"bun run lint, in /home/dev/src/shop",
		},
		{"npm run build", unknown, "run cd /srv/site && npm run build", "npm run build, in /srv/site"},
		{"gh api user | jq", noProgram, "run gh api user", "gh api user | jq, without jq"},
		{
			"cargo fmt --check && cargo test", unformatted, "edit src/fee.rs\n  +x\nrun cargo fmt\nrun cargo fmt --check && cargo test",
			"cargo fmt --check, cargo fmt",
		},
	} {
		m := newMachine(t, "session s\nuser Go.\nrun "+c.command+"\n  "+c.line+"\nexit 1\n"+c.after)
		s := must(graph.Fix(t.Context(), m.ix, graph.FixRequest{Error: c.line})).Results[0]
		told := []string{s.Command}
		for _, step := range s.Steps {
			told = append(told, step.Command+strings.Join(step.Paths, ""))
		}
		if s.Instead {
			told = append(told, s.Difference)
		}
		equal(t, c.line, []string{strings.Join(told, ", ")}, c.want)
	}
}

func TestFixFindsATestWithAVeryLongName(t *testing.T) {
	const name = "TestCheckoutKeepsTheCartWhenThePaymentGatewayTimesOut_AndRetriesExactlyOnce"
	m := newMachine(t, "session s\nuser Go.\nrun go test\n  --- FAIL: "+name+" (0.00s)\n  FAIL\nexit 1\nedit cart.go\n  +x\nrun go test")
	equal(t, "fix", m.fixes("FAIL "+name), "s solved cart.go")
}

func TestFixKeepsTheRulesOfOneLinterApart(t *testing.T) {
	m := newMachine(t, "session s\nuser Go.\nrun make lint\n  a.go:1:1: exported: name stutters (revive)\nexit 1\nedit a.go\n  +x\nrun make lint")
	equal(t, "its rule", m.fixes("b.go:1:1: exported: comment is missing (revive)"), "s solved a.go")
	equal(t, "another", m.fixes("b.go:1:1: package-comments: comment is missing (revive)"))
}

func TestSolutionIsStrict(t *testing.T) {
	m := newMachine(t, failures)
	for _, c := range []struct{ output, session, want string }{
		{"x.go:1:1: undefined: retryBudget", "new", "solved"},
		{"x.go:1:1: undefined: retryBudget", "solved", ""}, // its own, and the other is unresolved
		{"dial tcp 10.0.0.7:5000: lookup of build 8f3a9c21 timed out", "new", ""},
		{"KeyError: 'shipping_zone'", "new", ""},
		{"x.go:1:1: undefined:", "new", ""},
		{"FAIL\texample.com/shop/cart\t0.2s\nFAIL", "new", ""},
	} {
		got := ""
		if s := must(graph.Solution(t.Context(), m.ix, index.Filter{}, c.output, c.session)); s != nil {
			got = s.SessionID
		}
		if got != c.want {
			t.Errorf("%q in session %s: got %q, want %q", c.output, c.session, got, c.want)
		}
	}
}
