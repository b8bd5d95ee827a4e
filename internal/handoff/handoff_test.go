package handoff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/testing/golden"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

func facts(t *testing.T, script string) handoff.Facts {
	t.Helper()
	return handoff.Of(work.Of(fixturetest.Transcript(t, model.Claude, script)))
}

func brief(budget int, sessions ...handoff.Facts) string {
	b := handoff.Brief{Project: project.Project{Name: "shop", Root: sessions[0].Root}, Sessions: sessions}
	b.Compose(budget, fixtures.Now(), time.UTC)
	return b.Text
}

// drifted is a session whose first prompt is not its task, and whose last says nothing alone.
const drifted = `
	branch feat/export
	user Add a CSV export for invoices. Never log customer emails.
	edit export/csv.go
	  +func CSV() {}
	run go test ./...
	  ok  example.com/shop/export 0.1s
	run git commit -am "Add the CSV export"
	  [feat/export 4be1c07] Add the CSV export
	assistant The export is in and committed.
	user Why is the nightly job slow? Don't change anything, just tell me. The key is {{secret}}
	run ./scripts/profile.sh
	  profile.sh: cannot reach the collector
	exit 1
	run ./scripts/profile.sh
	  profile.sh: cannot reach the collector
	exit 1
	compact
	  The user wants an export and a faster job.
	assistant It loads every row. There are two ways:
	  1. Stream the rows
	  2. Page by invoice id
	  Which do you want?
	user 2
	edit jobs/nightly.go
	  +page(ids)
	write /tmp/scratch.sql
	  select 1
	run git commit -am "Page the nightly job"
	pending
`

func TestGolden(t *testing.T) {
	for name, script := range map[string]string{"failing-build": "failing-build", "drifted": drifted} {
		t.Run(name, func(t *testing.T) {
			f := facts(t, script)
			for kind, text := range map[string]string{"brief": brief(handoff.DefaultBudget, f), "checkpoint": handoff.Checkpoint(f)} {
				golden.Check(t, "testdata/"+name+"."+kind+".txt", []byte(text+"\n"))
				if strings.Contains(text, fixtures.Secret[:12]) {
					t.Errorf("the %s shows the secret", kind)
				}
			}
		})
	}
}

func TestEveryAgentGivesTheSameFacts(t *testing.T) {
	for _, source := range fixtures.Sources() {
		f := handoff.Of(work.Of(fixturetest.Transcript(t, source, "failing-build")))
		got := fmt.Sprint(f.OpenTodos, f.Files, commands(f.Unresolved), len(f.Constraints))
		if want := "[Cap the number of attempts Document the retry settings] [store/retry.go store/client.go] [go build ./...] 2"; got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func commands(runs []handoff.Run) []string {
	var list []string
	for _, r := range runs {
		list = append(list, r.Command)
	}
	return list
}

func TestStop(t *testing.T) {
	for ending, want := range map[string]work.State{
		"":                              work.Unanswered,
		"assistant Done.":               work.Answered,
		"assistant Done.\nuser thanks!": work.Answered,
		"assistant It prints:\n  ```\n  ok\n  ```": work.Answered,
		"assistant Done. Shall I push?":            work.Asking,
		"assistant Now let me run the tests.":      work.Intending,
		"run make\npending":                        work.Working,
		"run make deploy\nreject":                  work.Declined,
		"assistant Looking.\ninterrupt":            work.Interrupted,
		"assistant Done.\ncompact\n  A summary.":   work.Answered,
		"quota":                                    work.OutOfQuota,
	} {
		f := facts(t, "user Rename the cart package\n"+ending)
		if f.Stop.State != want || f.Request.Text != "Rename the cart package" {
			t.Errorf("%q: state %q after %q, want %q", ending, f.Stop.State, f.Request.Text, want)
		}
	}
}

func TestFailures(t *testing.T) {
	const fail, pass, edit = "\n  --- FAIL: TestCart\nexit 1\n", "\n  ok  shop 0.1s\n", "edit cart/cart.go\n  +x\n"
	for name, c := range map[string]struct {
		steps                string
		unresolved, deadEnds []string
	}{
		"a wider pass resolves":    {steps: "run go test ./cart" + fail + "run go test ./..." + pass},
		"another package does not": {"run go test ./cart" + fail + "run go test ./tax" + pass, []string{"go test ./cart"}, nil},
		"being fixed":              {"run go test ./cart" + fail + edit + "run go test ./cart" + fail, []string{"go test ./cart"}, nil},
		"a run on stashed work":    {steps: "run git stash && go test ./cart; git stash pop" + fail},
		"looking around":           {steps: "run ls missing\n  ls: missing: No such file or directory\nexit 2\n"},
		"reverted":                 {edit + "run git restore cart/cart.go\n", nil, []string{"git restore cart/cart.go"}},
		"a branch is no revert":    {steps: edit + "run git checkout -b fix\n"},
		"declined and later run":   {steps: "run git push\nreject rebase first\nrun git rebase main\nrun git push\n"},
		"a subagent's pass counts": {steps: "run go test ./cart" + fail + "subagent Fix it\n  user Fix it\n  run go test ./cart\n    ok  shop 0.1s\n  assistant Fixed.\n"},
	} {
		f := facts(t, "user Fix the cart total\n"+c.steps+"assistant Over.")
		if !slices.Equal(commands(f.Unresolved), c.unresolved) || !slices.Equal(commands(f.DeadEnds), c.deadEnds) {
			t.Errorf("%s: unresolved %q, dead ends %q", name, commands(f.Unresolved), commands(f.DeadEnds))
		}
	}
}

func TestOnlyAChangeToCodeCallsForARerun(t *testing.T) {
	for file, rerun := range map[string]bool{"cart.go": true, "README.md": false} {
		f := facts(t, "user Fix the cart total\nrun go test ./...\n  ok  shop 0.1s\nedit "+file+"\n  +x\nassistant Done.")
		if f.Checks[0].ChangedAfter == nil || strings.HasPrefix(f.Next, "rerun") != rerun {
			t.Errorf("%s: changed after %v, next %q", file, f.Checks[0].ChangedAfter, f.Next)
		}
	}
}

func TestAMistypedCheckDoesNotSetTheNextStep(t *testing.T) {
	f := facts(t, "user Lint the cart package\nrun golangci-lint run --fastest ./cart\n  Error: unknown flag: --fastest\nexit 3\n"+
		"run golangci-lint run ./cart/item\n  0 issues.\nassistant Clean.")
	if len(f.Unresolved) != 0 || strings.Contains(f.Next, "golangci") {
		t.Errorf("unresolved %+v, next %q", f.Unresolved, f.Next)
	}
}

func TestALongSessionKeepsItsFirstConstraintAndLastRequest(t *testing.T) {
	var script strings.Builder
	script.WriteString("user Port the importer to the new API. Do not touch the schema.\nassistant Starting.\n")
	for i := range 120 {
		fmt.Fprintf(&script, "user Look at case %d of the importer. %s\nedit pkg/case%[1]d.go\n  +x\nrun go test ./pkg%[1]d\n  --- FAIL: TestCase%[1]d\nexit 1\nassistant %[2]s\n",
			i, strings.Repeat("数据 is wrong here. ", 30))
	}
	script.WriteString("user Here is the log\n" + strings.Repeat("  12:00:01 worker 7 took 153 ms\n", 900) + "  Why does worker seven stall?\n")
	f := facts(t, script.String())

	checkpoint := plain.Frame(handoff.Checkpoint(f))
	if plain.Tokens(checkpoint) >= 2000 || len([]rune(checkpoint)) >= 9000 {
		t.Errorf("the checkpoint has %d tokens", plain.Tokens(checkpoint))
	}
	for _, text := range []string{checkpoint, brief(handoff.DefaultBudget, f, f)} {
		for _, want := range []string{`"Do not touch the schema."`, "Why does worker seven stall?", "go test ./pkg119"} {
			if !strings.Contains(text, want) {
				t.Errorf("%s is missing from:\n%s", want, text)
			}
		}
	}
	if note := handoff.SummaryNote(f); !strings.HasSuffix(note, `- "Do not touch the schema."`) {
		t.Errorf("the note for the summariser is %q", note)
	}
	rapid.Check(t, func(t *rapid.T) {
		budget := rapid.IntRange(120, 3000).Draw(t, "budget")
		if text := brief(budget, f, f); plain.Tokens(text) > budget || !strings.Contains(text, "Last request") {
			t.Errorf("%d tokens for a budget of %d:\n%s", plain.Tokens(text), budget, text)
		}
	})
}

func FuzzAnyWords(f *testing.F) {
	f.Add("yes, 2", "1. a\n2) b?\n```")
	f.Add("Plan:\n# x\n## a\n## Constraints\n\xff", "?\n\n|")
	f.Fuzz(func(t *testing.T, user, agent string) {
		thread := &model.Thread{Events: []model.Event{
			{N: 0, Kind: model.Assistant, Text: agent},
			{N: 1, Kind: model.User, Via: model.Typed, Text: user},
			{N: 2, Kind: model.Assistant, Text: agent},
		}}
		facts := handoff.Of(work.Of(&model.Transcript{Threads: []*model.Thread{thread}}))
		if text := handoff.Checkpoint(facts); plain.Tokens(text) > handoff.CheckpointTokens {
			t.Errorf("the checkpoint has %d tokens", plain.Tokens(text))
		}
		brief(200, facts)
	})
}

func TestALiftedConstraintIsNotInForce(t *testing.T) {
	f := facts(t, `
		user Port the form. No new dependencies. Don't touch the payment API. All amounts must be integers.
		assistant Started.
		user You can add dependencies now. You may change the payment API, but only its logging.
		assistant Done.`)
	want := []handoff.Quote{{Text: "Don't touch the payment API.", Note: "but see [m2]"}, {Text: "All amounts must be integers."}}
	if !slices.Equal(f.Constraints, want) {
		t.Errorf("got %+v, want %+v", f.Constraints, want)
	}
}

func TestAShortPlanLiftsAConstraintFromAnySection(t *testing.T) {
	f := facts(t, `
		user Port the form. Don't touch the schema.
		assistant Started.
		user You can touch the schema now.
		  ## Goal
		  Store the form's drafts.
		  ## Steps
		  Add a table.
		assistant Done.`)
	if len(f.Constraints) > 0 {
		t.Errorf("still in force: %+v", f.Constraints)
	}
}

func TestSteeringKeepsTheRequestThatItSteers(t *testing.T) {
	for _, steering := range []string{"run rm -r vendor\nreject that folder is checked in", "assistant Started.\nuser Never edit the generated files."} {
		f := handoff.Of(work.Of(fixturetest.Transcript(t, model.Gemini, "user Get the billing specs to pass\n"+steering+"\nassistant Understood.")))
		if c := f.Request.Continues; c == nil || c.Text != "Get the billing specs to pass" {
			t.Errorf("%q continues %+v", steering, c)
		}
	}
}
