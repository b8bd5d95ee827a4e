package gitstate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/testing/gittest"
)

func open(t *testing.T, dir string) *Repo {
	t.Helper()
	r, err := Open(dir, append(gittest.Env(t), "GIT_DIR="+t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

const odd = "sub/é \"x\".txt"

// workedOn returns a repository with one commit after base, and work in progress.
func workedOn(t *testing.T) (dir, base, head string) {
	t.Helper()
	dir = gittest.Init(t, t.TempDir())
	for _, name := range []string{"old", "gone", "touched", odd} {
		gittest.Write(t, dir, name, "the text of "+name+"\n")
	}
	base = gittest.Commit(t, dir, "base")
	gittest.Run(t, dir, "mv", "old", "moved")
	head = gittest.Commit(t, dir, "move it")
	gittest.Run(t, dir, "mv", "moved", "new")
	gittest.Run(t, dir, "rm", "gone")
	gittest.Write(t, dir, odd, "edited\n")
	gittest.Write(t, dir, "sub/extra", "x\n")
	if err := os.Chtimes(filepath.Join(dir, "touched"), time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	return dir, base, head
}

func TestWorktree(t *testing.T) {
	dir, base, head := workedOn(t)
	r := open(t, filepath.Join(dir, "sub"))
	want := []Change{{"gone", Deleted, ""}, {"new", Renamed, "moved"}, {"sub/extra", Untracked, ""}, {odd, Modified, ""}}
	if s, err := r.Status(t.Context()); err != nil || s.Branch != "main" || s.Head != head || !slices.Equal(s.Changes, want) {
		t.Errorf("Status = %+v, %v", s, err)
	}
	want[1].From = "old"
	if got, err := r.ChangedSince(t.Context(), base); err != nil || !slices.Equal(got, want) {
		t.Errorf("ChangedSince = %+v, %v", got, err)
	}
	patch, cut, err := r.Diff(t.Context(), base, 1<<20)
	if err != nil || cut || !strings.Contains(patch, "\n+edited\n") || strings.Contains(patch, "touched") {
		t.Errorf("Diff = %q, %v, %v", patch, cut, err)
	}
	if short, cut, err := r.Diff(t.Context(), base, 30); err != nil || !cut || short != "diff --git a/gone b/gone\n" {
		t.Errorf("short Diff = %q, %v, %v", short, cut, err)
	}
}

func TestCommits(t *testing.T) {
	dir, base, head := workedOn(t)
	gittest.Run(t, dir, "branch", "side", gittest.Run(t, dir, "commit-tree", "-p", head, "-m", "aside", head+"^{tree}"))
	r := open(t, dir)
	for want, q := range map[string]Query{
		"move it,base,start": {Since: time.Unix(1e9, 0)},
		"move it":            {After: base},
		"base":               {Path: "sub"},
		"aside":              {After: head, AllBranches: true},
		"move it,base":       {Max: 2},
		"":                   {Since: time.Unix(4e9, 0)},
	} {
		commits, err := r.Commits(t.Context(), q)
		var got []string
		for _, c := range commits {
			got = append(got, c.Subject)
			if c.ID == head && !slices.Equal(c.Changes, []Change{{"moved", Renamed, "old"}}) {
				t.Errorf("changes %+v", c.Changes)
			}
		}
		if err != nil || strings.Join(got, ",") != want {
			t.Errorf("Commits(%+v) = %q, %v; want %q", q, got, err, want)
		}
	}
	if ok, err := r.HasCommit(t.Context(), base[:8]); !ok || err != nil {
		t.Errorf("HasCommit = %v, %v", ok, err)
	}
	for _, name := range []string{strings.Repeat("ab", 20), "abcdef0", "--output=x"} {
		ok, err := r.HasCommit(t.Context(), name)
		_, logErr := r.Commits(t.Context(), Query{After: name})
		_, diffErr := r.ChangedSince(t.Context(), name)
		if ok || err != nil || !errors.Is(logErr, ErrNoCommit) || !errors.Is(diffErr, ErrNoCommit) {
			t.Errorf("%s: %v, %v, %v, %v", name, ok, err, logErr, diffErr)
		}
	}
}

func TestNoSideEffects(t *testing.T) {
	dir, base, _ := workedOn(t)
	ran := filepath.ToSlash(filepath.Join(t.TempDir(), "ran"))
	gittest.Write(t, dir, ".gitattributes", "* filter=x diff=x\n")
	for _, name := range []string{"core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.process", "diff.external", "diff.x.textconv"} {
		gittest.Run(t, dir, "config", name, "touch '"+ran+"'; false")
	}
	gittest.Run(t, dir, "config", "filter.x.required", "true")
	index := filepath.Join(dir, ".git", "index")
	before, err := os.ReadFile(index)

	r := open(t, dir)
	_, statusErr := r.Status(t.Context())
	_, changedErr := r.ChangedSince(t.Context(), base)
	_, _, diffErr := r.Diff(t.Context(), base, 1<<20)
	_, logErr := r.Commits(t.Context(), Query{})
	after, readErr := os.ReadFile(index)
	if err := errors.Join(err, statusErr, changedErr, diffErr, logErr, readErr); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(ran); err == nil || !slices.Equal(before, after) {
		t.Errorf("a program ran (%v), or the index changed", err == nil)
	}
}

func TestNothingToAsk(t *testing.T) {
	dir := t.TempDir()
	expect := func(err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	_, err := Open(filepath.Join(dir, "gone"), nil)
	expect(err, ErrNoFolder)
	_, err = Open(dir, nil)
	expect(err, ErrNoRepository)

	gittest.Run(t, dir, "init", "-b", "main")
	r := open(t, dir)
	s, err := r.Status(t.Context())
	commits, logErr := r.Commits(t.Context(), Query{})
	if s.Branch != "main" || s.Head != "" || len(commits) != 0 || err != nil || logErr != nil {
		t.Errorf("before the first commit: %+v, %v, %v, %v", s, commits, err, logErr)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = r.Status(ctx)
	expect(err, context.Canceled)
	t.Setenv("PATH", "")
	_, err = r.Status(t.Context())
	expect(err, ErrNoGit)
}
