package claim_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/testing/gittest"
	"github.com/agent-history/agent-history/model"
)

func TestSplit(t *testing.T) {
	const text = "## State\nDone:\n- [V] One, e.g. this. Two; three (a; b)\n  goes on\n2) `go test ./...` passes [?]\n```\ncode. here\n```\n好了。完成"
	want := []string{"One, e.g. this.", "Two", "three (a; b) goes on", "`go test ./...` passes", "好了。", "完成"}
	if got := claim.Split(text); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// expect checks that a statement's mark and evidence start with want.
func expect(t *testing.T, c claim.Checker, statement, want string) {
	t.Helper()
	got := c.Check(t.Context(), statement)
	if verdict := got.Mark() + " " + got.Evidence + "$"; !strings.HasPrefix(verdict, want) {
		t.Errorf("%q is %q, want %q", statement, verdict, want)
	}
}

func TestFilesAndCommits(t *testing.T) {
	dir, outside := gittest.Init(t, t.TempDir()), t.TempDir()
	gittest.Write(t, dir, "pay/refund.go", "a\nb\nc")
	gittest.Write(t, dir, "old.go", "x\n")
	gittest.Write(t, outside, "private.txt", "x\n")
	id := gittest.Commit(t, dir, "Add refunds")
	gittest.Run(t, dir, "rm", "-q", "old.go")
	_ = os.Symlink(outside, filepath.Join(dir, "link")) // where that fails, the file is missing all the same
	c := claim.Checker{Project: project.Of(dir, ""), Env: gittest.Env(t)}

	for statement, want := range map[string]string{
		"Fixed `pay/refund.go:3`.":                  "[V] pay/refund.go has line 3$",
		"See (refund.go:2-3)":                       "[V] pay/refund.go has line 3$",
		"See [it](pay/refund.go#L4)":                "[?] pay/refund.go has no line 4$",
		"In " + c.Project.Root + "/pay/refund.go":   "[V] pay/refund.go exists$",
		"Changed refund.go and pay/tax.go":          "[?] pay/tax.go does not exist$",
		"Removed old.go":                            "[V] old.go was deleted$",
		"Removed never.go":                          "[?] never.go does not exist$",
		"The logic is in old.go":                    "[?] old.go does not exist$",
		"See link/private.txt":                      "[?] link/private.txt does not exist$",
		"Landed as commit " + id[:9]:                "[V] commit " + id[:7],
		"Landed as 4be1c07":                         "[?] commit 4be1c07 is not",
		"Builds on handoff b41f09c2, order 1234567": "[?] $",

		"Node.js, fmt.Println, and/or https://example.com/a.js, v1.2, *.go, ../up.go": "[?] $",
	} {
		expect(t, c, statement, want)
	}
}

func TestRuns(t *testing.T) {
	dir := gittest.Init(t, t.TempDir())
	p, start := project.Of(dir, ""), time.Now().Add(-time.Hour)
	// A step is "edit FILE", or an outcome and a command.
	after := func(steps ...string) claim.Checker {
		thread := &model.Thread{}
		for n, step := range steps {
			how, what, _ := strings.Cut(step, " ")
			call := &model.Call{Action: model.Edit, Paths: []string{what}, Ending: model.Ending{Outcome: model.Passed}}
			if how != "edit" {
				script := shell.Parse(what)
				call = &model.Call{Action: model.Shell, Command: what, Steps: script.Steps(), Check: script.Check(), Ending: model.Ending{Outcome: model.Outcome(how)}}
			}
			thread.Events = append(thread.Events, model.Event{N: n, Kind: model.Tool, Time: start.Add(time.Duration(n) * time.Second), Call: call})
		}
		session := &model.Transcript{Session: model.Session{ID: "s", Root: p.Root}, Threads: []*model.Thread{thread}}
		return claim.Checker{Project: p, Env: gittest.Env(t), Fresh: []*model.Transcript{session}}
	}
	green := after("edit a.go", "passed go test ./... 2>&1 | tail", "edit README.md")
	for _, statement := range []string{"All tests pass.", "`go test ./pay` is green", "Now go test ./... passes"} {
		expect(t, green, statement, "[V] `go test ./...` passed after the last edit, at [m1]")
	}
	expect(t, green, "`npm test` passes", "[?] no recent transcript")
	expect(t, green, "Tests and lint pass", "[?] no recent transcript shows a lint run")
	expect(t, green, "The tests fail", "[?] `go test ./...` passed when")
	expect(t, green, "The tests do not pass", "[?] $")
	expect(t, green, "Rewrote the failing test", "[?] $")

	expect(t, after("passed go test ./...", "edit a.go"), "Tests pass", "[?] `go test ./...` passed, but before the last edit of a.go")
	expect(t, after("passed go test ./pay"), "`go test ./...` passes", "[?] no recent")
	expect(t, after("failed go test ./...", "passed go test ./pay"), "Tests pass", "[?] `go test ./...` failed")
	expect(t, after("failed go test ./pay", "passed go test ./..."), "Tests pass", "[V]")
	expect(t, after("failed go test ./pay"), "The tests still fail", "[V]")
	expect(t, after("unknown go test ./pay"), "Tests pass", "[?] the last")

	gittest.Write(t, dir, "by_hand.go", "x\n")
	expect(t, green, "Tests pass", "[?] `go test ./...` passed, but before the last edit of by_hand.go")
}
