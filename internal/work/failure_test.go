package work_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// events reads steps such as "fail go test", "pass go test" and "edit a.go".
func events(steps ...string) []model.Event {
	var list []model.Event
	for n, step := range steps {
		verb, rest, _ := strings.Cut(step, " ")
		call := &model.Call{Action: model.Edit, Paths: []string{rest}}
		if verb != "edit" {
			script := shell.Parse(rest)
			call = &model.Call{Action: model.Shell, Command: rest, Steps: script.Steps(), Check: script.Check()}
		}
		call.Outcome = map[string]model.Outcome{"fail": model.Failed, "pass": model.Passed, "edit": model.Passed, "hidden": model.Unknown}[verb]
		list = append(list, model.Event{N: n, Kind: model.Tool, Call: call})
	}
	return list
}

func numbers(events []*work.Step) (ns []int) {
	for _, e := range events {
		ns = append(ns, e.N)
	}
	return ns
}

func TestFailures(t *testing.T) {
	for _, tt := range []struct {
		name  string
		steps []string
		want  string
	}{
		{"fixed by an edit", []string{"fail go test ./a", "pass grep -n x a.go", "edit a.go", "pass go test ./a"}, "[0] passed 3 after [2];"},
		{"fixed by a command", []string{"fail npm test", "pass npm install", "pass npm test"}, "[0] passed 2 after [1];"},
		{"a wider pass", []string{"fail go test ./a -run X", "pass go test ./..."}, "[0] passed 1 after [];"},
		{"another package", []string{"fail go test ./a", "pass go test ./b"}, "[0] open;"},
		{"a run without a verdict", []string{"fail go test ./a", "hidden go test ./a | head -1"}, "[0] open;"},
		{"again through a pipe", []string{"fail go test ./a", "fail go test ./a 2>&1 | tail"}, "[0 1] open;"},
		{"broken anew", []string{"fail make test", "pass make test", "fail make test"}, "[0] passed 1 after [];[2] open;"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var got strings.Builder
			w := work.OfEvents(&model.Session{CWD: "/src/shop"}, "", events(tt.steps...))
			for _, s := range w.Failures() {
				if s.By == nil {
					fmt.Fprintf(&got, "%v open;", numbers(s.Runs))
					continue
				}
				fmt.Fprintf(&got, "%v passed %d after %v;", numbers(s.Runs), s.By.N, numbers(w.Fix(s.Runs[0], s.By)))
			}
			if got.String() != tt.want {
				t.Errorf("got %s, want %s", &got, tt.want)
			}
		})
	}
}

func session(t *testing.T, script string) *work.Session {
	t.Helper()
	return work.Of(fixturetest.Transcript(t, model.Claude, script))
}

func TestEnds(t *testing.T) {
	const (
		test    = "run go test ./cart\n  --- FAIL: TestTotal (0.1s)\nexit 1\n"
		suite   = "run go test ./...\n  --- FAIL: TestTotal (0.1s)\nexit 1\n"
		lint    = "run ruff check .\n  tax/rates.py:3:1: F401 `os` imported but unused\nexit 1\n"
		push    = "run git push\n  error: failed to push some refs\nexit 1\n"
		ok      = "\n  ok  \tshop\t0.1s\n"
		edit    = "edit cart/cart.go\n"
		commit  = "run git commit -am Total\n  [main 4be1c07] Total\n"
		done    = "assistant Fertig.\n" // the structure must tell, in any language
		another = "user Now rename the tax package\n"
	)
	for name, c := range map[string]struct {
		steps string
		end   work.End
		by    string
	}{
		"cut off":                   {steps: test},
		"cut off while fixing":      {steps: test + edit},
		"left as it was":            {steps: edit + test + done},
		"edited, and not rerun":     {test + edit + done, work.LeftBehind, ""},
		"another part passes":       {steps: suite + edit + "run go test ./tax" + ok + done},
		"the failed test passes":    {suite + edit + "run go test ./cart -run TestTotal" + ok + done, work.Superseded, ""},
		"rerun out of sight":        {test + edit + "run go test ./cart | wc -l\n  1\n" + done, work.Superseded, ""},
		"only the other check runs": {"run go vet ./... && go test ./...\n  --- FAIL: TestTotal (0.1s)\nexit 1\n" + edit + "run go vet ./...\n", work.Open, ""},
		"another program":           {"run python gen.py\n  zsh: command not found: python\nexit 127\nrun python3 gen.py\n", work.Corrected, "python3 gen.py"},
		"a quoted argument":         {"run mix test --alle\n  Unbekannte Option '--alle'\nexit 1\nrun mix test\n", work.Corrected, "mix test"},
		"another way":               {"run gh pr edit 7 -b x\n  GraphQL: gone\nexit 1\nrun gh api -X PATCH repos/a/b/pulls/7\n", work.Corrected, "gh api -X PATCH repos/a/b/pulls/7"},
		"a hook ran it":             {lint + edit + "run git commit -am x\n  ruff.......Passed\n  [main 4be1c07] x\n", work.Hooked, "git commit -am x"},
		"committed anyway":          {test + commit + done, work.Shipped, ""},
		"committed, and admitted":   {steps: test + commit + "assistant Committed, but TestTotal still fails.\n"},
		"the address is shown":      {"run gh pr create -b x\n  zsh: command not found: y\n  https://example.com/a/b/pull/7\nexit 127\n", work.Shipped, ""},
		"a push is refused":         {steps: push + "run git branch backup\n" + done},
		"a planted fault":           {"run sed -i s/a/b/ c.go && go test ./...; git restore c.go\n  --- FAIL: TestTotal (0.1s)\n", work.Expected, ""},
		"written to fail":           {test + "assistant The new test fails as expected.\n", work.Expected, ""},
		"it fails when stashed":     {edit + test + "run git stash\n" + test + "run git stash pop\n", work.Preexisting, ""},
		"lint in another file":      {edit + lint + done, work.Preexisting, ""},
		"lint in its own file":      {steps: "edit tax/rates.py\n" + lint + done},
		"disowned":                  {edit + test + "assistant That failure is pre-existing.\n", work.Preexisting, ""},
		"one step of many":          {"run ./deploy.sh\n  Error: no\nexit 1\nrun terraform apply\n" + done, work.LeftBehind, ""},
		"an earlier request":        {push + done + another + edit, work.LeftBehind, ""},
	} {
		t.Run(name, func(t *testing.T) {
			failures := session(t, "user Fix the cart total\n"+c.steps).Failures()
			if len(failures) != 1 {
				t.Fatalf("%d failures", len(failures))
			}
			f, by := failures[0], ""
			if f.By != nil {
				by = f.By.Call.Command
			}
			if f.End != c.end || by != c.by {
				t.Errorf("ended %q by %q, want %q by %q", f.End, by, c.end, c.by)
			}
		})
	}
}

func TestLatestFailures(t *testing.T) {
	w := work.OfEvents(&model.Session{}, "", events("fail make a", "fail make b", "edit a.go", "pass make b", "fail make c", "edit c.go"))
	for runs, want := range []string{"", "[4]", "[1][4]", "[0][1][4]", "[0][1][4]"} {
		var got strings.Builder
		for _, f := range w.LatestFailures(runs) {
			fmt.Fprint(&got, numbers(f.Runs))
		}
		if got.String() != want {
			t.Errorf("of the last %d runs: got %s, want %s", runs, &got, want)
		}
	}
}
