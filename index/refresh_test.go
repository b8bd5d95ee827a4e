package index_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// sameAsFresh fails unless m holds what a first build of its home would.
func (m *machine) sameAsFresh() {
	m.t.Helper()
	fresh := indexOf(m.t, m.home)
	fresh.refresh()
	if diff := cmp.Diff(fresh.contents(), m.contents(), cmpopts.IgnoreUnexported(model.Thread{})); diff != "" {
		m.t.Fatalf("the index differs from a fresh build (-fresh +refreshed):\n%s", diff)
	}
}

func TestAnySplitEqualsOneBuild(t *testing.T) {
	for seed := range uint64(5) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newMachine(t)
			for _, a := range m.adapters() {
				m.tell(a.Source(), story(t, "everything"))
			}
			adaptertest.Grow(t, m.home, seed, func() { m.refresh() })
			if got, want := len(m.sessions()), len(m.adapters()); got != want {
				t.Fatalf("got %d sessions, want %d", got, want)
			}
			m.sameAsFresh()
		})
	}
}

func TestStoreHoldsWhatAdaptersRead(t *testing.T) {
	m := newMachine(t)
	for _, a := range m.adapters() {
		m.tell(a.Source(), story(t, "everything"))
		m.refresh()
		want := adaptertest.Read(t, a).Threads()
		s, err := m.Session(t.Context(), want[0].Session, a.Source())
		check(t, err)
		got, err := m.Transcript(t.Context(), s, index.Everything)
		check(t, err)
		if diff := cmp.Diff(want, got.Threads, cmpopts.IgnoreUnexported(model.Thread{}), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-read +stored):\n%s", a.Source(), diff)
		}
		if diff := cmp.Diff(index.Summarize(a.Source(), want), s, cmpopts.IgnoreFields(s, "Project", "ProjectKey", "Root")); diff != "" {
			t.Errorf("%s (-summed up at once +stored):\n%s", a.Source(), diff)
		}
	}
}

func TestRefreshChangesNoSource(t *testing.T) {
	m := newMachine(t)
	for _, a := range m.adapters() {
		m.tell(a.Source(), story(t, "everything"))
	}
	before := adaptertest.Snapshot(t, m.home)
	if m.refresh().Read == 0 {
		t.Fatal("nothing was read")
	}
	if read := m.refresh().Read; read != 0 {
		t.Errorf("a second refresh read %d units", read)
	}
	m.refresh(func(o *index.RefreshOptions) { o.Rebuild = true })
	if diff := cmp.Diff(before, adaptertest.Snapshot(t, m.home)); diff != "" {
		t.Errorf("the home changed:\n%s", diff)
	}
}

// longOutput is a script whose one command prints about size bytes.
func longOutput(size int) string {
	line := "  " + strings.Repeat("compiling module ", 6) + "\n"
	return "session long\nuser Build it.\nrun make\n" + strings.Repeat(line, size/len(line)) + "  wallaby\n"
}

func TestLongOutputIsKeptToItsLastLine(t *testing.T) {
	m := newMachine(t)
	m.tell(model.Claude, longOutput(10<<20)+"assistant Built.\nrun ls\n  numbat\n") // more than one chunk
	m.refresh()
	for _, term := range []string{"wallabi", "numbat"} {
		if got := m.where(term); !slices.Equal(got, []string{"long bulk"}) {
			t.Errorf("%s is in %q", term, got)
		}
	}
	page, length, err := m.Page(t.Context(), m.session("long"), index.Page{From: 1, Count: 1}, index.Outputs)
	check(t, err)
	if e := page.Events[0]; length != 4 || len(page.Events) != 1 || len(e.Text) != e.Size || !strings.HasSuffix(strings.TrimSpace(e.Text), "wallaby") {
		t.Errorf("got %d of %d events, with %d of %d bytes", len(page.Events), length, len(e.Text), e.Size)
	}
}

func TestHistoryOutlivesItsSource(t *testing.T) {
	m := newMachine(t)
	path := m.tell(model.Claude, "session a\nuser quokka\nassistant Yes.")[0].Path
	m.refresh()
	want := m.session("a")

	aside := filepath.Join(t.TempDir(), "aside")
	check(t, os.Rename(path, aside))
	m.refresh(func(o *index.RefreshOptions) { o.Rebuild = true })
	want.Archived = true
	if diff := cmp.Diff(want, m.session("a")); diff != "" || len(m.where("quokka")) != 1 {
		t.Errorf("quokka is in %q; session:\n%s", m.where("quokka"), diff)
	}

	moved := filepath.Join(m.home, ".claude", "projects", "-elsewhere", filepath.Base(path))
	check(t, os.MkdirAll(filepath.Dir(moved), 0o700))
	check(t, os.Rename(aside, moved))
	m.refresh()
	m.sameAsFresh()
}

func TestRewrittenFileIsReadAgain(t *testing.T) {
	for name, rewrite := range map[string]func(string) string{
		"same size": func(s string) string { return strings.ReplaceAll(s, "quokka", "wombat") },
		"longer":    func(s string) string { return strings.ReplaceAll(s, "quokka", "a wombat") + "\n" },
		"truncated": func(s string) string { before, _, _ := strings.Cut(s, "quokka"); return before },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			path := m.tell(model.Claude, "user Hello.\nrun ls\n  quokka\nassistant A quokka.")[0].Path
			m.refresh()
			content, err := os.ReadFile(path)
			check(t, err)
			check(t, os.WriteFile(path, []byte(rewrite(string(content))), 0o600))
			check(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
			m.refresh()
			if got := m.where("quokka"); len(got) != 2 {
				t.Errorf("quokka is in %q, want the output and the answer", got)
			}
			m.refresh(func(o *index.RefreshOptions) { o.Follow = m.sessions() })
			m.sameAsFresh()
		})
	}
}

func TestDamagedLinesAreNamed(t *testing.T) {
	m := newMachine(t)
	path := m.tell(model.Claude, "session a\nuser One.")[0].Path
	adaptertest.Append(t, path, "{\"type\": \"user\", \"mess\n")
	m.refresh()
	status, err := m.Status(t.Context(), model.Claude)
	check(t, err)
	if want := []string{"skipped 1 (damaged line) in " + path}; status.Sessions != 1 || !slices.Equal(status.Skipped, want) {
		t.Errorf("got %+v, want one session and %q", status, want)
	}
}

func TestExcludedProjectIsNotRead(t *testing.T) {
	m := newMachine(t)
	m.tell(model.Claude, "session a\ncwd /src/client\nuser quokka\nsession b\ncwd /src/shop\nuser wombat")
	exclude := func(o *index.RefreshOptions) {
		o.Exclude = func(_ string, p index.Project) bool { return p.Name == "client" }
	}
	m.refresh(exclude)
	if got := m.sessions(); len(got) != 1 || got[0].ID != "b" || m.holds("quokka") {
		t.Errorf("got %+v; the files hold its text: %v", got, m.holds("quokka"))
	}
	if read := m.refresh(exclude).Read; read != 0 {
		t.Errorf("read %d units again", read)
	}
	m.refresh()
	m.sameAsFresh()
}

func TestOnlyReadsWhatItPicksAndTakesNothingToBeGone(t *testing.T) {
	m := newMachine(t)
	deleted := m.tell(model.Claude, "session deleted\nuser One.")[0]
	m.refresh()
	check(t, os.Remove(deleted.Path))
	m.tell(model.Claude, "session passed\nuser Two.")
	m.tell(model.Codex, "session picked\nuser Three.")
	report := m.refresh(func(o *index.RefreshOptions) {
		o.Only = func(source model.Source, _ adapters.Unit) bool { return source == model.Codex }
	})
	if report.Read != 1 || m.session("picked").Prompts != 1 || m.session("deleted").Archived {
		t.Errorf("read %d transcripts, and got %+v", report.Read, m.sessions())
	}
}

func TestOneProcessRefreshes(t *testing.T) {
	m := newMachine(t)
	m.tell(model.Claude, "session a\nuser One.")
	m.refresh()
	other := flock.New(m.Path() + ".lock")
	check(t, other.Lock())
	if m.refresh().Busy {
		t.Error("busy, although nothing changed")
	}
	m.tell(model.Claude, "session b\nuser Two.")
	if !m.refresh().Busy || len(m.sessions()) != 1 {
		t.Error("wrote beside another writer")
	}
	time.AfterFunc(30*time.Millisecond, func() { _ = other.Close() })
	if m.refresh(func(o *index.RefreshOptions) { o.Patience = time.Minute }).Busy || len(m.sessions()) != 2 {
		t.Error("did not wait for the other writer")
	}
}

func TestInterruptedBuildKeepsItsProgress(t *testing.T) {
	m := newMachine(t)
	for i := range 40 {
		m.tell(model.Claude, fmt.Sprintf("session s%d\nuser Number %[1]d.", i))
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := m.Refresh(ctx, index.RefreshOptions{Adapters: m.adapters(), Progress: func(_, _ int64) { cancel() }})
	built, _ := m.Built(t.Context())
	if !errors.Is(err, context.Canceled) || built || len(m.sessions()) == 0 {
		t.Fatalf("got %v, built %v, %d sessions", err, built, len(m.sessions()))
	}
	m.refresh()
	m.sameAsFresh()
}

func TestDeletedWorktreeKeepsItsProject(t *testing.T) {
	m := newMachine(t)
	told := m.tell(model.Claude, "session a\ncwd ~/shop\nremote git@git.example.com:acme/shop.git\nuser One.")
	m.tell(model.Claude, "session b\ncwd "+told[0].CWD+"/.worktrees/tax\nuser Two.")
	m.refresh()
	check(t, os.RemoveAll(told[0].CWD))
	m.tell(model.Claude, "session c\ncwd "+told[0].CWD+"/api\nuser Three.")
	m.refresh(func(o *index.RefreshOptions) { o.Rebuild = true })
	projects, err := m.Projects(t.Context(), index.Filter{})
	check(t, err)
	if len(projects) != 1 || projects[0].Key != "git.example.com/acme/shop" || projects[0].Sessions != 3 {
		t.Errorf("got %+v", projects)
	}
}

func TestClonesThatAreGoneAreOneProject(t *testing.T) {
	m := newMachine(t)
	const push = "user Push it.\nrun git push\n  To git.example.com:acme/shop.git\n"
	m.tell(model.Claude, "session a\ncwd /src/shop\n"+push+"session b\ncwd /work/shop-2\n"+push+
		"session c\ncwd /src/shop/.worktrees/tax\nuser Hello.\nsession d\ncwd /clients/shop\nuser Hello.")
	m.refresh()
	for id, want := range map[string]string{"a": "git.example.com/acme/shop", "b": "git.example.com/acme/shop", "c": "git.example.com/acme/shop", "d": "/clients/shop"} {
		if got := m.session(id).ProjectKey; got != want {
			t.Errorf("%s is in %s, want %s", id, got, want)
		}
	}
}
