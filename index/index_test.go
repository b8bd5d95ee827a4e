package index_test

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/model"
)

// holds reports whether any of the index's files has these bytes.
func (m *machine) holds(text string) bool {
	m.t.Helper()
	files, err := filepath.Glob(m.Path() + "*")
	check(m.t, err)
	for _, file := range files {
		if filepath.Ext(file) == ".db-shm" {
			continue // closing it would drop SQLite's locks
		}
		content, err := os.ReadFile(file)
		check(m.t, err)
		if bytes.Contains(content, []byte(text)) {
			return true
		}
	}
	return false
}

func execute(t *testing.T, path, script string) {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	check(t, err)
	_, err = db.ExecContext(t.Context(), script)
	check(t, err)
	check(t, db.Close())
}

func TestForgottenTextIsGoneAndStaysOut(t *testing.T) {
	m := newMachine(t)
	script := "session a\nuser zebrafinch\nrun echo zebrafinch\npending\n"
	m.tell(model.Claude, script+"session b\nuser wombat")
	m.refresh()
	if !m.holds("zebrafinch") {
		t.Fatal("the files never held the word")
	}
	check(t, m.Forget(t.Context(), []model.Session{m.session("a")}))
	m.tell(model.Claude, script+"user More on the zebrafinch.")
	m.refresh()
	m.refresh(func(o *index.RefreshOptions) { o.Rebuild = true })
	if m.holds("ebrafinch") || len(m.sessions()) != 1 || len(m.where("wombat")) != 1 {
		t.Errorf("the files hold the word: %v; sessions: %+v", m.holds("ebrafinch"), m.sessions())
	}
}

func TestSessionByPrefix(t *testing.T) {
	m := newMachine(t)
	m.tell(model.Claude, "session 3f\nuser A.\nsession 3f09\nuser B.\nsession 3fb2\nuser C.")
	m.refresh()
	for prefix, want := range map[string]string{"3f": "3f", "3f0": "3f09"} {
		if got := m.session(prefix).ID; got != want {
			t.Errorf("%s gave %s, want %s", prefix, got, want)
		}
	}
	for prefix, want := range map[string]fail.Kind{"3": fail.Ambiguous, "4": fail.NotFound, "%": fail.NotFound, "": fail.Usage} {
		if _, err := m.Session(t.Context(), prefix); fail.KindOf(err) != want {
			t.Errorf("%q gave %v", prefix, err)
		}
	}
}

func TestStoreIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no modes here")
	}
	m := newMachine(t)
	files, err := filepath.Glob(m.Path() + "*")
	check(t, err)
	for _, file := range append(files, filepath.Dir(m.Path())) {
		info, err := os.Stat(file)
		check(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
	}
}

func TestAnotherProgramsDatabaseIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "graph #1?.db")
	execute(t, filepath.Join(filepath.Dir(path), "theirs"), "PRAGMA journal_mode = WAL; CREATE TABLE nodes (id)")
	check(t, os.Rename(filepath.Join(filepath.Dir(path), "theirs"), path))
	before := adaptertest.Snapshot(t, path)
	ix, err := index.Open(t.Context(), path)
	check(t, err)
	check(t, ix.Close())
	if diff := cmp.Diff(before, adaptertest.Snapshot(t, path)); diff != "" || ix.Path() == path {
		t.Errorf("ours is at %s; theirs:\n%s", ix.Path(), diff)
	}
}

func TestNewerStoreIsRefusedUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	ix, err := index.Open(t.Context(), path)
	check(t, err)
	check(t, ix.Close())
	execute(t, path, "PRAGMA user_version = 999")
	before := adaptertest.Snapshot(t, path)
	if _, err := index.Open(t.Context(), path); fail.KindOf(err) != fail.Refused {
		t.Errorf("got %v", err)
	}
	if diff := cmp.Diff(before, adaptertest.Snapshot(t, path)); diff != "" {
		t.Error(diff)
	}
}
