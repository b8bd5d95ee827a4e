package skills_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/testing/golden"
	"github.com/agent-history/agent-history/model"
	"github.com/agent-history/agent-history/skills"
)

// repeat tells a story n times, a day apart, with its number for each "#N".
func repeat(first, n int, story string) string {
	var b strings.Builder
	for i := first; i < first+n; i++ {
		fmt.Fprintf(&b, "session\nstart -%dd\n%s\n", 50-i, strings.ReplaceAll(story, "#N", strconv.Itoa(i)))
	}
	return b.String()
}

const release = `user Cut a release: v2.#N.0. Always sign the release tag.
run git log --oneline
edit CHANGELOG.md
  +2.#N.0
run git commit -am "Notes for 2.#N.0"
run git tag -s v2.#N.0 -m v2.#N.0
run API_TOKEN={{secret}} /home/dev/bin/shipit publish --config /home/dev/src/shop/ship.toml --build 70#N
  error: not logged in to the registry
exit 1
run docker login registry.example.com
run API_TOKEN={{secret}} /home/dev/bin/shipit publish --config /home/dev/src/shop/ship.toml --build 70#N
mcp tracker close_milestone {"team": "Shop", "title": "2.#N.0"}`

func TestDraft(t *testing.T) {
	m := newMachine(t, repeat(1, 3, release))
	draft, err := m.Draft(t.Context(), "cut-release", skills.Scope{})
	must(t, err)
	golden.Check(t, "testdata/cut-release.md", []byte(draft.Text))
	for _, private := range []string{fixtures.Secret, "/home/dev", "v2.1.0", "v2.3.0"} {
		if strings.Contains(draft.Text, private) {
			t.Errorf("the draft holds %q", private)
		}
	}
	for _, id := range []string{draft.Candidate.ID, draft.Candidate.ID[:7], " Cut-Release"} {
		if again, err := m.Draft(t.Context(), id, skills.Scope{}); err != nil || again.Text != draft.Text {
			t.Errorf("the draft of %q differs; error %v", id, err)
		}
	}
	if _, err := m.Draft(t.Context(), "", skills.Scope{}); fail.KindOf(err) != fail.NotFound {
		t.Errorf("an empty id gives %v", err)
	}
}

func TestDraftOfAwkwardRequestsIsValid(t *testing.T) {
	for _, request := range []string{`sync: "the" <b>mirror</b> --- it's \ stale # now`, "请同步镜像仓库", "true", "обнови зеркало"} {
		m := newMachine(t, repeat(1, 3, "user "+request+"\nrun rclone sync a`date` b:#N\nrun ./bin/reindex.sh\nrun curl -X POST https://example.com/purge/#N"))
		found := m.suggest(t, skills.Query{})
		if len(found) != 1 {
			t.Fatalf("%q: got %d candidates", request, len(found))
		}
		draft, err := m.Draft(t.Context(), found[0].ID, skills.Scope{})
		must(t, err)
		done, err := skills.Install(draft.Text, skills.InstallOptions{Folders: m.Folders})
		if err != nil || done.Name != found[0].Name || done.Candidate != found[0].ID || strings.Count(draft.Text, "---") != 2 {
			t.Errorf("%q: error %v for\n%s", request, err, draft.Text)
		}
	}
}

func TestWhatMakesACandidate(t *testing.T) {
	const deploy = "run docker build .\nrun docker push shop\nrun kubectl apply -f k8s"
	for name, c := range map[string]struct {
		script string
		want   int
	}{
		"two sessions":    {repeat(1, 2, "user go\n"+deploy), 1},
		"over two turns":  {repeat(1, 3, "user go\nrun terraform init\nrun terraform plan\nuser yes\nrun terraform apply"), 1},
		"one session":     {repeat(1, 1, strings.Repeat("user deploy it\n"+deploy+"\n", 5)), 0},
		"routine":         {repeat(1, 6, "user tidy up and commit\nedit a.go\n  +a\nrun gofmt -w .\nrun make lint\nrun go test ./...\nrun git commit -am a\nrun git push"), 0},
		"looking around":  {repeat(1, 6, "user what changed?\nrun git status\nrun git diff\nrun git log"), 0},
		"a habit":         {repeat(1, 12, "user go\n"+deploy), 0},
		"under a skill":   {repeat(1, 4, "user deploy it\nskill deploy\n  Deploy.\n"+deploy), 0},
		"declined":        {repeat(1, 4, "user deploy it\nrun docker push shop && kubectl apply -f k8s && helm test shop\nreject"), 0},
		"our own tools":   {repeat(1, 4, "user catch up\nmcp agent-history handoff_brief\nmcp agent-history search_history\nmcp agent-history save_checkpoint"), 0},
		"two ways to one": {repeat(1, 4, "user fix the conflicts\nrun git fetch\nrun git rebase main") + repeat(5, 3, "user we have conflicts\nrun git fetch\nrun git merge main"), 1},
		"known anyway":    {repeat(1, 6, "user open a PR\nrun git commit -am a\nrun git push\nrun gh pr create --fill"), 0},
		"a remark":        {repeat(1, 4, "user i think it's stuck\nrun pkill worker\nrun rm app.db\nrun docker restart api"), 0},
		"never worked":    {repeat(1, 4, "user deploy it\n"+deploy+"\n  error: forbidden\nexit 1"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			if got := newMachine(t, c.script).suggest(t, skills.Query{}); len(got) != c.want {
				t.Errorf("got %d candidates, want %d: %+v", len(got), c.want, got)
			}
		})
	}
}

func TestScopeNarrowsTheEvidenceAndKeepsTheID(t *testing.T) {
	m := newMachine(t, repeat(1, 2, release)+repeat(3, 3, "agent codex\ncwd /home/dev/src/blog\n"+release))
	all := m.suggest(t, skills.Query{})[0]
	codex := m.suggest(t, skills.Query{Scope: skills.Scope{Sources: []model.Source{model.Codex}}})[0]
	if !all.Global || len(all.Sessions) != 5 || codex.Global || !slices.Equal(codex.Sessions, all.Sessions[:3]) || codex.ID != all.ID {
		t.Errorf("all agents: %+v\nCodex: %+v", all, codex)
	}
	if got := m.suggest(t, skills.Query{MinSessions: 6}); len(got) > 0 {
		t.Errorf("six sessions were asked for: %+v", got)
	}
}

func TestActionFollowsInstalledSkills(t *testing.T) {
	m := newMachine(t, repeat(1, 3, release))
	draft, err := m.Draft(t.Context(), "cut-release", skills.Scope{})
	must(t, err)
	for _, c := range []struct {
		name, text string
		want       skills.Action
	}{
		{"lint", "---\nname: lint\ndescription: Lint the code.\n---\nRun `make lint`, never `git tag`.", skills.Create},
		{"ship", "---\nname: ship\ndescription: Use: to cut a release.\n---\nRun `git tag <version>`.", skills.Update},
		{"cut-release", draft.Text, skills.Skip},
	} {
		m.install(t, c.name, c.text)
		if got := m.suggest(t, skills.Query{})[0]; got.Action != c.want || c.want != skills.Create && got.Installed != c.name {
			t.Errorf("with %s: %s %s for %q, want %s", c.name, got.Action, got.Installed, got.Steps, c.want)
		}
	}
}

func TestAnIDStillDraftsAfterItsTaskHasANewOne(t *testing.T) {
	untagged := strings.Replace(release, "run git tag -s v2.#N.0 -m v2.#N.0\n", "", 1)
	old := newMachine(t, repeat(1, 3, untagged)).suggest(t, skills.Query{})[0].ID
	draft, err := newMachine(t, repeat(1, 3, release)).Draft(t.Context(), old, skills.Scope{})
	if err != nil || draft.Candidate.Name != "cut-release" || draft.Candidate.ID == old {
		t.Errorf("%s drafts %s, %s; error %v", old, draft.Candidate.Name, draft.Candidate.ID, err)
	}
}

func TestTwoLookupsAreNoSkill(t *testing.T) {
	if got := newMachine(t, repeat(1, 5, "user Review PR 4#N\nrun gh pr view 4#N\nrun gh pr diff 4#N")).suggest(t, skills.Query{}); len(got) > 0 {
		t.Errorf("got %s: %v", got[0].Name, got[0].Steps)
	}
}

func TestAWorkflowKeepsTheEditThatOpensIt(t *testing.T) {
	var script strings.Builder
	for i, request := range []string{"Ship it", "Time for a new version", "Get the crate out"} {
		script.WriteString(repeat(i, 1, "user "+request+"\nedit Cargo.toml\n  +#N\nrun git tag v0.#N.0\nrun cargo publish\nrun docker push shop:1#N"))
	}
	draft, err := newMachine(t, script.String()).Draft(t.Context(), "wf-", skills.Scope{})
	must(t, err)
	for _, want := range []string{"1. Update `Cargo.toml`.", "`docker push shop:<tag>`"} {
		if !strings.Contains(draft.Text, want) {
			t.Errorf("%s is missing from:\n%s", want, draft.Text)
		}
	}
}

func TestANameHasNoFlagInIt(t *testing.T) {
	var script strings.Builder
	for i, request := range []string{"Ship it", "Time for a new version", "Get the wheel out"} {
		script.WriteString(repeat(i, 1, "user "+request+"\nrun pytest\nrun python -m build\nrun twine upload dist/*"))
	}
	if got := newMachine(t, script.String()).suggest(t, skills.Query{}); len(got) != 1 || got[0].Name != "build-twine-upload" {
		t.Errorf("got %+v", got)
	}
}

func TestAStepThatFewRunsNeedMakesNoSkillOfTwoLookups(t *testing.T) {
	const review = "user review PR #N\nrun gh pr view #N\nrun gh pr diff #N"
	if got := newMachine(t, repeat(1, 4, review)+repeat(5, 2, review+"\nrun git fetch")).suggest(t, skills.Query{}); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestASymptomIsNamedForItsFix(t *testing.T) {
	got := newMachine(t, repeat(1, 4, "user the build is failing\nrun gh run view #N\nedit a.go\n  +x\nrun gh run rerun #N")).suggest(t, skills.Query{})
	if len(got) != 1 || got[0].Name != "fix-failing-build" {
		t.Errorf("got %+v", got)
	}
}

func TestARequestKeepsItsVerbBesideASymptom(t *testing.T) {
	got := newMachine(t, repeat(1, 4, "user restart failed jobs\nrun kubectl delete job #N\nrun helm upgrade shop")).suggest(t, skills.Query{})
	if len(got) != 1 || got[0].Name != "restart-failed-jobs" {
		t.Errorf("got %+v", got)
	}
}

func TestStepsThatNobodyAsksForAreAVariantOfTheTaskThatHasThem(t *testing.T) {
	const unasked = "user ok\nrun gh repo view\nrun gh pr view\nrun helm upgrade shop"
	got := newMachine(t, repeat(1, 5, "user deploy to staging\nrun docker push shop\nrun helm upgrade shop")+repeat(6, 4, unasked)).suggest(t, skills.Query{})
	if len(got) != 1 || got[0].Name != "deploy-staging" {
		t.Errorf("got %+v", got)
	}
}

func draftOf(t *testing.T, m machine, name string) string {
	t.Helper()
	draft, err := m.Draft(t.Context(), name, skills.Scope{})
	must(t, err)
	return draft.Text
}

// holds checks a text for pieces, and for the absence of those that begin with "!".
func holds(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if unwanted, negated := strings.CutPrefix(piece, "!"); strings.Contains(text, unwanted) == negated {
			t.Errorf("want %q in:\n%s", piece, text)
		}
	}
}

func TestAJobMayBeOneDocument(t *testing.T) {
	const story = "run git log --oneline\nedit NEWS.md\n  +### Fixes\n  +- Bug #N\nassistant Done.\n"
	m := newMachine(t, repeat(1, 2, "user Update the news file\n"+story)+repeat(3, 2, "user please update NEWS.md, and keep the old entries\n"+story))
	holds(t, draftOf(t, m, "update-news"), "git log", "Update `NEWS.md`", "`### Fixes`", "!Bug 1")
}

func TestADraftHasTheJudgementAndNoDestructiveStep(t *testing.T) {
	const story = `user Refresh the fixtures
run rm -rf testdata/old#N
run dropdb shop
run python scripts/dump.py
  zsh:1: command not found: python
exit 127
run python3 scripts/dump.py
run go test ./... --fast
  flag provided but not defined: --fast
exit 2
run go test ./...
run git commit --no-verify -am Fixtures
assistant Done.
`
	m := newMachine(t, repeat(1, 3, story)+repeat(4, 1, story+"user never refresh fixtures from production!\nassistant Noted.\nuser don't do that again"))
	holds(t, draftOf(t, m, "refresh-fixtures"), "`python3 scripts/dump.py`", "- Never refresh fixtures from production.",
		"!`python scripts", "Run `go test` without `--fast`", "The checks above pass", "!rm -rf", "!dropdb", "!--no-verify", "!do that")
}

func TestTwoJobsInOneRequestKeepTheirOwnSteps(t *testing.T) {
	const (
		deploy   = "run helm upgrade shop\nrun ./smoke.sh\n"
		announce = "mcp chat create_thread\nmcp chat post_announcement\n"
	)
	m := newMachine(t, repeat(1, 4, "user deploy staging\n"+deploy)+repeat(5, 4, "user deploy staging, then post the announcement\n"+deploy+announce)+
		repeat(9, 2, "user post an announcement\n"+announce))
	holds(t, draftOf(t, m, "deploy-staging"), "helm upgrade", "!post_announcement")
	holds(t, draftOf(t, m, "post-announcement"), "post_announcement", "!helm")
}

func TestRequestsWithNoWordInCommonAreGroupedByMeaning(t *testing.T) {
	var script strings.Builder
	for i, request := range []string{"rotate the keys", "renew our credentials", "regenerate those secrets for me please now"} {
		script.WriteString(repeat(i, 1, "user "+request+"\nrun vault write rotate\nrun make test"))
	}
	m := newMachine(t, script.String())
	if got := m.suggest(t, skills.Query{}); len(got) != 0 {
		t.Errorf("by words: %+v", got)
	}
	m.Embed = func(string) []float32 { return []float32{1} }
	if got := m.suggest(t, skills.Query{}); len(got) != 1 || len(got[0].Sessions) != 3 {
		t.Errorf("by meaning: %+v", got)
	}
}

func TestADraftSaysWhatItsTextsHaveInCommonAndAssumesNoBase(t *testing.T) {
	m := newMachine(t, repeat(1, 3, `user refresh the branch
run git rebase origin/main
run gh pr comment 4#N --body 'Rebased past change #N.\n\nThis note was written by an agent.'`))
	holds(t, draftOf(t, m, "refresh-branch"), "`git rebase origin/<base>`", "`git rebase --continue`", "`<pr>` is the number",
		"`This note was written by an agent.`", "!Rebased past")
}
