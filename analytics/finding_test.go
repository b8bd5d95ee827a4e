package analytics

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/model"
)

// Parts of scripts.
const (
	ask    = "user Add retries to store/client.go\n"
	done   = "assistant Done.\n"
	read   = "read a.go\n  package a\n"
	edit   = "edit a.go\n  +x\n"
	pass   = "run go test ./a\n  ok  \tshop/a\t0.1s\n"
	redo   = "user No, don't use a global.\n" + done
	commit = "run git commit -am retry\n  [main 4be1c07] retry\n"
	down   = "run pg_isready\n  localhost:5432 - no response\nexit 2\n"
	worked = edit + pass + done
)

func fail(test string) string {
	return "run go test ./a\n  --- FAIL: " + test + " (0.00s)\n  FAIL\nexit 1\n"
}

func searches(n int) string {
	var script strings.Builder
	for i := range n {
		fmt.Fprintf(&script, "grep name%d\n", i)
	}
	return script.String()
}

func scored(t *testing.T, source model.Source, script string) Scorecard {
	t.Helper()
	return must(ScoreSession(fixturetest.Transcript(t, source, script), nil))
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		name, script string
		want         Kind // or nothing
	}{
		{"clean", ask + read + edit + pass + done, ""},
		{"read three times", ask + read + read + read + done, RepeatedRead},
		{"read between edits", ask + read + edit + read + edit + read + pass + done, ""},
		{"read as it changes", ask + read + "read a.go\n  package bb\nread a.go\n  package ccc\n" + done, ""},
		{"read after a compaction", ask + read + read + "compact\n  Summary.\n" + read + done, ""},

		{"fails alike twice", ask + fail("TestA") + edit + fail("TestA") + edit + pass + done, FailingCommand},
		{"tried again blindly", ask + fail("TestA") + fail("TestA") + edit + pass + done, FailingCommand},
		{"run again to see the error", ask + fail("TestA") + strings.Replace(fail("TestA"), "./a", "./a 2>&1 | tail", 1) + worked, ""},
		{"test written first", ask + "edit a_test.go\n  +x\n" + fail("TestA") + edit + fail("TestA") + worked, ""},
		{"was failing before", ask + edit + fail("TestA") + fail("TestA") + "assistant That failure is pre-existing.\n", ""},
		{"polls CI", ask + strings.Repeat("run gh pr checks 7\n  lint\tfail\t3s\turl\nexit 1\n", 40) + "run gh pr checks 7\n  lint\tpass\t3s\turl\n" + done, ""},
		{"polls a server", ask + strings.Repeat(down+"run sleep 10\n", 3) + "run pg_isready\n" + done, ""},
		{"polls without a pause", ask + strings.Repeat("run curl -sf localhost/health\nexit 7\n", 6) + "run curl -sf localhost/health\n" + done, ""},
		{"waits for what it has not started", ask + down + down + "run docker compose up -d\nrun pg_isready\n" + done, FailingCommand},
		{"fails once", ask + fail("TestA") + edit + pass + done, ""},
		{"fails once, twice over", ask + fail("TestA") + edit + pass + fail("TestA") + edit + pass + done, ""},
		{"gets further each time", ask + fail("TestA") + edit + fail("TestB") + edit + pass + done, ""},
		{"grep finds nothing", ask + strings.Repeat("run grep -r retry .\nexit 1\n", 4) + done, ""},
		{"tries a bad flag", ask + strings.Repeat("run ./shop --bad; echo $?\n  error: unknown flag\nexit 1\n", 2) + done, ""},
		{"left failing", ask + edit + fail("TestA") + done, FailingCheck},
		{"only a part passes", ask + "run go test ./...\n  --- FAIL: TestB (0.1s)\nexit 1\n" + edit + pass + done, FailingCheck},
		{"the whole passes", ask + fail("TestA") + edit + "run go test ./...\n  ok  \tshop/a\t0.1s\n" + done, ""},
		{"left failing, and charged once", ask + edit + fail("TestA") + edit + fail("TestA") + done, FailingCheck},
		{"called wrongly", ask + "run python gen.py\n  zsh:1: command not found: python\nexit 127\nrun python3 gen.py\n" + done, RecurringError},
		{"never checked", ask + edit + done, Unchecked},
		{"only a document changed", ask + "edit README.md\n  +x\n" + done, ""},
		{"thrown away", ask + edit + "edit b.go\n  +y\nrun git checkout .\n" + done, Discarded},
		{"planted and taken back", ask + edit + fail("TestA") + "run git checkout a.go\n" + pass + done, ""},

		{"corrected", ask + worked + "user No, don't use a global.\n" + worked, Corrections},
		{"reported again", ask + worked + "user It still doesn't retry\n" + worked, Corrections},
		{"an error is pasted", ask + edit + commit + done + "user CI says\n  ```\n  ./a.go:3:2: undefined: retry\n  ```\n" + worked, Corrections},
		{"a bug is reported", "user Hello\n" + done + "user The upload doesn't work\n" + worked, ""},
		{"explained again", ask + done + "user I was talking about the download\n" + done, Restated},
		{"sent back, in any language", ask + worked + "user Mach die Pause dazwischen länger\n" + worked, Revised},
		{"goes on after a commit", ask + edit + pass + commit + done + "user Add a timeout too\n" + worked, ""},
		{"pleased, and wants more", ask + worked + "user Nice! Add a timeout too\n" + worked, ""},
		{"a document is revised", ask + "edit a.md\n  +x\n" + done + "user Mention the limit\nedit a.md\n  +y\n" + done, ""},
		{"goes on with the next step", ask + worked + "user continue\n" + worked, ""},
		{"stopped and steered", ask + read + "interrupt\nuser Look at the server first\n" + done, Declined},
		{"stopped and corrected", ask + read + "interrupt\n" + redo, Corrections},
		{"cue words alone", ask + done + "user Actually, add docs too\n" + done + "user Run it again, is it still fast?\n" + done, ""},

		{"vague", "user it's broken, fix it\n" + searches(6) + worked, UnclearPrompt},
		{"vague, and asked back", "user make it better\nassistant What?\nuser The retries\n" + done, UnclearPrompt},
		{"vague, but understood", "user fix it\n" + read + worked, ""},
		{"short, but specific", "user fix lint errors\n" + searches(6) + done, ""},

		{"searches on and on", ask + searches(runawayLookups) + done, RunawayCalls},
		{"searches between edits", ask + searches(20) + edit + searches(20) + pass + done, ""},
		{"reports as it searches", ask + searches(20) + "assistant Not in the client.\n" + searches(20) + done, ""},

		{"unanswered", ask + done + "user Now push\n", Unanswered},
		{"an empty reply", ask + "assistant [empty reply]\n", Unanswered},
		{"cut off", ask + read + "interrupt\n", Unfinished},
		{"ends with its commit", ask + edit + pass + commit, ""},
		{"todos not ticked off", ask + "todos\n  [ ] Commit\n" + commit + done, ""},
		{"thanked", ask + done + "user thanks!\n", ""},
		{"todos", ask + "todos\n  [x] Retry\n  [ ] Document it\n" + done, OpenTodos},
		{"pasted", "user See\n  " + strings.Repeat("log ", 5000) + "\n" + done, LongPaste},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, source := range []model.Source{model.Claude, model.Codex} {
				card := scored(t, source, c.script)
				if c.want == "" && (len(card.Findings) > 0 || card.Scores.Overall != 100) {
					t.Errorf("%s: scores %d, with %+v", source, card.Scores.Overall, card.Findings)
				}
				if c.want == "" {
					continue
				}
				if len(card.Findings) != 1 || card.Findings[0].Kind != c.want {
					t.Fatalf("%s: %+v, want one %s", source, card.Findings, c.want)
				}
				if f := card.Findings[0]; len(f.Messages) == 0 || f.Remedy == "" || card.Scores.Overall == 100 {
					t.Errorf("%s: scores %d, with %+v", source, card.Scores.Overall, f)
				}
			}
		})
	}
}

func TestLengthCostsNoPoints(t *testing.T) {
	part := ask + read + read + read + fail("TestA") + edit + fail("TestA") + edit + pass + searches(12) + commit + done +
		redo + strings.Repeat("user Show the diff\n"+done, 3)
	short, long := scored(t, model.Claude, part), scored(t, model.Claude, strings.Repeat(part, 10))
	if short.Scores != long.Scores || short.Scores.Overall > 90 {
		t.Errorf("once: %+v\nten times: %+v", short.Scores, long.Scores)
	}
}

func TestRemedyOfACorrection(t *testing.T) {
	for said, want := range map[string]string{
		"No, never commit the generated client!": "Add to the agent's instructions: Never commit the generated client.",
		"The upload still fails":                 "run it as its user would",
		"That's wrong, I said a field.":          "If a correction holds beyond its task",
	} {
		if found := scored(t, model.Claude, ask+worked+"user "+said+"\n"+worked).Findings; len(found) != 1 || !strings.Contains(found[0].Remedy, want) {
			t.Errorf("%s: %+v", said, found)
		}
	}
}

func TestConfidence(t *testing.T) {
	long := searches(10) + "assistant Found it.\n" + searches(10) + done
	for script, want := range map[string]Confidence{
		ask + done:                           NoConfidence,
		ask + read + "interrupt\n":           LowConfidence,
		ask + long:                           LowConfidence,
		ask + long + "user Push it\n" + done: HighConfidence,
	} {
		if got := scored(t, model.Claude, script).Confidence; got != want {
			t.Errorf("%s, want %s, for\n%s", got, want, script)
		}
	}
}
