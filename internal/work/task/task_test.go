package task_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/adapters/codex"
	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/task"
	"github.com/agent-history/agent-history/model"
)

// A history is a home folder and its index.
type history struct {
	*index.Index
	t    *testing.T
	home string
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newHistory has a session for each story, an hour apart. A story's first word is its id.
func newHistory(t *testing.T, stories ...string) *history {
	t.Helper()
	h := &history{must(index.Open(t.Context(), filepath.Join(t.TempDir(), "index.db"))), t, t.TempDir()}
	t.Cleanup(func() { h.Close() })
	var script strings.Builder
	for i, story := range stories {
		id, steps, _ := strings.Cut(story, "\n")
		fmt.Fprintf(&script, "session %s\nstart -%dh\n%s\n", id, len(stories)-i, steps)
	}
	fixturetest.Write(t, h.home, model.Claude, script.String())
	h.refresh()
	return h
}

func (h *history) refresh() {
	must(h.Refresh(h.t.Context(), index.RefreshOptions{Adapters: []adapters.Adapter{
		claude.New(filepath.Join(h.home, ".claude")), codex.New(filepath.Join(h.home, ".codex")),
	}}))
}

func (h *history) file(id string) string {
	return must(filepath.Glob(filepath.Join(h.home, ".claude", "projects", "*", id+".jsonl")))[0]
}

func (h *history) of(id string) task.Task {
	return must(task.Of(h.t.Context(), h.Index, must(h.Session(h.t.Context(), id))))
}

// links returns all links as "from reason to", and checks that each session leads to the same task.
func (h *history) links() string {
	var links []string
	for _, whole := range must(task.Group(h.t.Context(), h.Index, must(h.Sessions(h.t.Context(), index.Filter{})))) {
		for _, l := range whole.Links {
			links = append(links, fmt.Sprint(l.From, " ", l.Reason, " ", l.To))
		}
		for _, s := range whole.Sessions {
			if own := h.of(s.ID); !reflect.DeepEqual(own, whole) {
				h.t.Errorf("the task of %s is %+v alone, and %+v among all", s.ID, own, whole)
			}
		}
	}
	slices.Sort(links)
	return strings.Join(links, ", ")
}

const (
	plannerID = "0b5e7a11-2222-4333-8444-555566667777"
	plan      = "  # Retry uploads\n  Retry three times on 503."
	brief     = "  shop · main · claude, 2 h ago · session a"
)

func edit(file string) string { return "edit " + file + "\n  -a\n  +b\n" }

func opens(number int) string {
	return fmt.Sprintf("run gh pr create --fill\n  https://github.com/acme/shop/pull/%d\n", number)
}

func TestLinks(t *testing.T) {
	onTopic := "\nbranch fix/upload\nuser Work on uploads.\n" + edit("upload.go")
	for name, c := range map[string]struct {
		stories []string
		want    string
	}{
		"a topic branch, across agents":                     {[]string{"a" + onTopic, "b\nagent codex" + onTopic}, "a branch b"},
		"the same branch name in another project":           {[]string{"a" + onTopic, "b\ncwd /home/dev/src/blog" + onTopic}, ""},
		"a question asked while the branch was checked out": {[]string{"a" + onTopic, "b\nbranch fix/upload\nuser What is a monad?"}, ""},
		"another issue on a branch that was still checked out": {
			[]string{"a" + onTopic, "b\nbranch fix/upload\nuser Look into issue #412.\n" + edit("tax.go")}, "",
		},
		"work that moved on to the trunk": {
			[]string{"a" + onTopic, "b" + onTopic + "branch main\n" + edit("x.go") + edit("y.go")}, "",
		},
		"work that began on the trunk": {
			[]string{
				"a\nuser Fix uploads.\n" + edit("x.go") + edit("y.go") + "run git commit -am Fix\n  [fix/upload 4be1c07] Fix",
				"b" + onTopic,
			}, "a branch b",
		},
		"the trunk":          {[]string{"a\nuser One.\n" + edit("a.go"), "b\nuser Two.\n" + edit("a.go")}, ""},
		"a branch of months": {[]string{"a\nstart -90d" + onTopic, "b" + onTopic}, ""},
		"a pull request":     {[]string{"a\nuser Fix it.\n" + opens(88), "b\nuser Address https://github.com/acme/shop/pull/88/files"}, "a pull_request b"},
		"that number in another repository": {
			[]string{"a\nuser Fix it.\n" + opens(88), "b\nuser Review https://github.com/acme/blog/pull/88"}, "",
		},
		"a pull request read for reference": {[]string{"a\nuser Fix it.\n" + opens(88), "b\nuser Do likewise.\nrun gh pr view 88"}, ""},
		"a pull request cited for work on the trunk": {
			[]string{"a\nuser Fix it.\n" + opens(88), "b\nuser Do it better than PR 88.\n" + edit("a.go")}, "",
		},
		"a session that tends many": {
			[]string{"a\nuser One.\n" + opens(88), "b\nuser Two.\n" + opens(89), "c\nuser Merge all.\nrun gh pr merge 88\nrun gh pr merge 89"}, "",
		},
		"an issue":          {[]string{"a\nuser Why #412?", "b\nuser Fix https://github.com/acme/shop/issues/412."}, "a issue b"},
		"an item of a list": {[]string{"a\nuser Do #2.", "b\nuser Do #2."}, ""},
		"a plan that names its planner": {
			[]string{
				plannerID + "\nuser Plan retries.",
				"b\nuser Implement the following plan:\n" + plan + "\n  If you need specific details from before exiting plan mode, read /p/" + plannerID + ".jsonl",
			}, plannerID + " plan b",
		},
		"a plan known by its text": {
			[]string{
				"a\nuser Plan retries.\nwrite /home/dev/.claude/plans/calm-otter.md\n" + plan,
				"b\nagent codex\nuser PLEASE IMPLEMENT THIS PLAN:\n" + plan,
			}, "a plan b",
		},
		"a plan in a file goes to its last writer": {
			[]string{
				"a\nuser Plan.\nwrite PLAN.md\n  Old.", "b\nuser Plan anew.\nwrite PLAN.md\n  New.",
				"c\nuser Carry out @PLAN.md", "d\nuser Plan more.\nwrite PLAN.md\n  Newer.",
			}, "b plan c",
		},
		"a brief in the prompt": {[]string{"a\nuser Fix it.", "b\nuser Go on.\n  <agent-history>\n" + brief}, "a handoff b"},
		"a brief asked for to continue": {
			[]string{"a\nuser Fix it.", "b\nuser Continue.\nmcp agent-history handoff_brief\n" + brief}, "a handoff b",
		},
		"a brief asked for as JSON": {
			[]string{"a\nuser Fix it.", "b\nuser Continue.\nrun agent-history handoff --json\n  " + `{"text":"shop · session a\nLast request"}`},
			"a handoff b",
		},
		"a brief read before other work": {
			[]string{"a\nuser Fix it.\n" + edit("a.go"), "b\nuser Add tax.\nmcp agent-history handoff_brief\n" + brief + "\n" + edit("tax.go")}, "",
		},
		"a brief read before the same work": {
			[]string{"a\nuser Fix it.\n" + edit("a.go"), "b\nuser Mach weiter.\nmcp agent-history handoff_brief\n" + brief + "\n" + edit("a.go")},
			"a handoff b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := newHistory(t, c.stories...).links(); got != c.want {
				t.Errorf("links are %q, want %q", got, c.want)
			}
		})
	}
}

func TestABusyBranchIsNoTask(t *testing.T) {
	for _, count := range []int{30, 60} {
		var stories []string
		for i := range count {
			stories = append(stories, fmt.Sprintf("s%02d\nbranch sprint\nuser Work.\n%s", i, edit("a.go")))
		}
		if got := newHistory(t, stories...).of("s07"); len(got.Sessions) != 1 || got.Branch != "" {
			t.Errorf("of %d sessions, the task has %d on the branch %q", count, len(got.Sessions), got.Branch)
		}
	}
}

func TestAnUnmarkedForkIsLinked(t *testing.T) {
	h := newHistory(t, "aaaa\nuser Fix it.\nassistant Done.")
	copied := strings.ReplaceAll(string(must(os.ReadFile(h.file("aaaa")))), `"sessionId":"aaaa"`, `"sessionId":"bbbb"`)
	if err := os.WriteFile(filepath.Join(filepath.Dir(h.file("aaaa")), "bbbb.jsonl"), []byte(copied), 0o600); err != nil {
		t.Fatal(err)
	}
	h.refresh()
	if got := h.links(); got != "aaaa fork bbbb" {
		t.Errorf("links are %q", got)
	}
}

func TestAPlanKnownByItsNameGoesToTheLastSessionWithThatName(t *testing.T) {
	const begins = "\nuser Implement the following plan:\n  # "
	h := newHistory(t, "a\nuser Plan.", "other\nuser Plan.", "b"+begins+"Retries", "c"+begins+"Timeouts")
	for _, id := range []string{"a", "b", "c"} {
		named := strings.ReplaceAll(string(must(os.ReadFile(h.file(id)))), `"sessionId"`, `"slug":"calm-grey-otter","sessionId"`)
		if err := os.WriteFile(h.file(id), []byte(named), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	h.refresh()
	if got := h.links(); got != "a plan b, b plan c" {
		t.Errorf("links are %q", got)
	}
}

func TestAChainOfPlansIsSeveralJobs(t *testing.T) {
	job := func(id, begins, file, plans string) string {
		return id + "\nuser Implement the following plan:\n  # " + begins + "\n" + edit(file) + "write /home/dev/.claude/plans/p.md\n  # " + plans
	}
	h := newHistory(t, job("a", "One", "tax.go", "Two"), job("b", "Two", "tax.go", "Three"), job("c", "Three", "cart.go", "Four"))
	whole := h.of("a")
	var got []string
	for _, s := range whole.Sessions {
		var ids []string
		for _, member := range whole.Around(&s).Sessions {
			ids = append(ids, member.ID)
		}
		got = append(got, fmt.Sprintf("%s:%s+%d", s.ID, strings.Join(ids, ""), len(whole.Planned(&s))))
	}
	if want := []string{"a:ab+0", "b:ab+1", "c:bc+0"}; !slices.Equal(got, want) {
		t.Errorf("each session's job and plans for new work are %q, want %q", got, want)
	}
}

func TestAPullRequestThatTheAgentRecorded(t *testing.T) {
	h := newHistory(t, "a\nuser Fix it.\nassistant Done.")
	line := `{"type":"pr-link","sessionId":"a","prNumber":88,"prUrl":"https://github.com/acme/shop/pull/88"}` + "\n"
	if err := os.WriteFile(h.file("a"), append(must(os.ReadFile(h.file("a"))), line...), 0o600); err != nil {
		t.Fatal(err)
	}
	h.refresh()
	if got := h.of("a").PullRequest; got != 88 {
		t.Errorf("the pull request is %d", got)
	}
}

func TestLastingBranches(t *testing.T) {
	for name := range strings.FieldsSeq("main Master next hotfix release/v1.5 release-2 stable-3.1 1.x v2 gh-pages hotfix/1.5.x") {
		if !task.IsLasting(name) {
			t.Errorf("%s is taken for a topic branch", name)
		}
	}
	for name := range strings.FieldsSeq("fix/upload hotfix/123 hotfix/login dev42 dev/tax release-notes mainframe 412-fix-tax") {
		if task.IsLasting(name) {
			t.Errorf("%s is taken for a lasting branch", name)
		}
	}
}

func TestStatus(t *testing.T) {
	const threads = `run gh api graphql -F number=88 -f query='{pullRequest(number:$number){x}}'` + "\n  " +
		`{"data":{"repository":{"pullRequest":{"reviewThreads":{"nodes":[{"isResolved":false},{"isResolved":true}]}}}}}`
	for steps, want := range map[string]string{
		"": "open",
		"run gh pr checks 88\n  lint\tpass\t3s\turl\n  unit\tfail\t9s\turl\nexit 1":              "open; CI failed (unit)",
		"run gh pr checks\n  lint\tpass\t3s\turl\n  unit\tpending\t0\turl\nexit 8":               "open; CI pending",
		"run gh pr checks 88\n  lint\tpass\t3s\turl\nrun git push":                               "open; CI passed, outdated",
		"run gh pr checks 88 | grep lint\n  lint\tpass\t3s\turl":                                 "open; CI passed in the jobs shown",
		"run gh pr checks 12\n  unit\tfail\t9s\turl\nexit 1":                                     "",
		"run gh pr view 88\n  state:\tDRAFT\n  reviewers:\tkim (Changes requested)":              "draft; changes requested",
		"run gh pr view 88 --json state && gh pr view 12 --json state\n  {\"state\":\"MERGED\"}": "open",
		"run gh pr view --json state,reviewDecision,statusCheckRollup\n  " +
			`{"state":"OPEN","reviewDecision":"APPROVED","statusCheckRollup":[{"name":"unit","conclusion":"SUCCESS"}]}`: "open; approved; CI passed",
		"run gh pr checks 88 --json name,bucket\n  " +
			`[{"name":"lint","bucket":"pass"},{"name":"unit","bucket":"cancel"}]`: "open; CI cancelled",
		threads:                     "open; 1 review thread unresolved",
		"run gh pr merge 88 --auto": "open",
		"run gh pr merge 88\n  not mergeable\nexit 1":                      "open",
		"run gh pr checks 88\n  unit\tpending\t0\turl\nrun gh pr merge 88": "merged",
	} {
		h := newHistory(t, "a\nuser Fix it.\n"+opens(88), "b\nuser See to PR 88.\n"+steps)
		whole := h.of("b")
		status := must(whole.StatusOf(t.Context(), h.Index, 88, must(work.Load(t.Context(), h.Index, whole.Latest()))))
		var got []string
		for _, seen := range status.Sightings() {
			if got = append(got, seen.Text); seen.Pushed {
				got[len(got)-1] += ", outdated"
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("after %q the status is %q, want %q", steps, got, want)
		}
	}
}

func TestEnding(t *testing.T) {
	const commit = "run git commit -am Fix\n  [main 4be1c07] Fix\n"
	for steps, want := range map[string]string{
		edit("a.go") + "assistant Done.":                   "",
		edit("a.go") + commit:                              "committed",
		commit + edit("a.go"):                              "",
		commit + opens(88):                                 "PR #88 opened",
		opens(88) + edit("a.go") + commit + "run git push": "pushed to PR #88",
		opens(88) + "run gh pr merge --squash":             "PR #88 merged",
		commit + "interrupt":                               "committed, then interrupted",
	} {
		h := newHistory(t, "a\nuser Fix it.\n"+steps)
		if got := must(task.EndOf(t.Context(), h.Index, new(h.of("a")))).String(); got != want {
			t.Errorf("%q ends %q, want %q", steps, got, want)
		}
	}
}
