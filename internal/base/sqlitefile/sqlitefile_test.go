package sqlitefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/internal/testing/sqlitetest"
)

// newOwner has one row in the database itself, and one only in its log.
func newOwner(t *testing.T, path string) *sqlitetest.Owner {
	t.Helper()
	return sqlitetest.Open(t, path, `CREATE TABLE t(v); INSERT INTO t VALUES ('a'); PRAGMA wal_checkpoint(truncate); INSERT INTO t VALUES ('b')`)
}

func values(into *string) func(*Tx) error {
	return func(tx *Tx) error {
		*into = tx.Text("SELECT group_concat(v, '') FROM t")
		return nil
	}
}

func TestEveryStateIsReadAndLeftAlone(t *testing.T) {
	states := map[string]func(o *sqlitetest.Owner, path string){
		"at rest":   func(o *sqlitetest.Owner, path string) { o.Close(); o.CopyTo(path) },
		"killed":    func(o *sqlitetest.Owner, path string) { o.CopyTo(path, "-wal", "-shm") },
		"log alone": func(o *sqlitetest.Owner, path string) { o.CopyTo(path, "-wal") },
		"empty log": func(o *sqlitetest.Owner, path string) {
			o.Exec("PRAGMA wal_checkpoint(truncate)")
			o.CopyTo(path, "-wal")
		},
		"killed after a checkpoint": func(o *sqlitetest.Owner, path string) {
			o.Exec("PRAGMA wal_checkpoint(truncate)")
			o.CopyTo(path, "-wal", "-shm")
		},
		"killed in mid-write": func(o *sqlitetest.Owner, path string) {
			o.Exec("PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (hex(zeroblob(99999)))")
			o.CopyTo(path, "-wal", "-shm")
		},
		"rollback journal": func(o *sqlitetest.Owner, path string) { o.Exec("PRAGMA journal_mode = delete"); o.CopyTo(path) },
	}
	folder := "a b#c%41&é"
	if runtime.GOOS != "windows" {
		folder += "?mode=rw"
	}
	for name, leave := range states {
		for _, perm := range []fs.FileMode{0o700, 0o500} {
			t.Run(name+" "+perm.String(), func(t *testing.T) {
				dir, scratch := filepath.Join(t.TempDir(), folder), t.TempDir()
				t.Setenv("TMPDIR", scratch)
				path := filepath.Join(dir, "x.db")
				leave(newOwner(t, filepath.Join(t.TempDir(), "x.db")), path)
				if err := os.Chmod(dir, perm); err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { _ = os.Chmod(dir, 0o700) })

				before := adaptertest.Snapshot(t, dir)
				var got string
				if err := View(t.Context(), path, values(&got)); err != nil || got != "ab" {
					t.Errorf("read %.9q, %v; want ab", got, err)
				}
				if err := View(t.Context(), path, func(tx *Tx) error { tx.Text("DELETE FROM t"); return nil }); err == nil {
					t.Error("a write was accepted")
				}
				if diff := cmp.Diff(before, adaptertest.Snapshot(t, dir)); diff != "" {
					t.Errorf("the files changed:\n%s", diff)
				}
				if left, _ := os.ReadDir(scratch); len(left) > 0 {
					t.Errorf("left %v behind", left)
				}
			})
		}
	}
}

func TestLiveOwner(t *testing.T) {
	o := newOwner(t, filepath.Join(t.TempDir(), "x.db"))
	link := filepath.Join(t.TempDir(), "link.db")
	if err := os.Symlink(o.Path, link); err != nil {
		t.Skip(err)
	}
	var pool Pool
	var got string
	before, _ := Stat(link)
	o.Exec("BEGIN; INSERT INTO t VALUES ('c')")
	err := pool.View(t.Context(), link, func(tx *Tx) error {
		tx.Has("t")
		tx.Empty()
		o.Exec("COMMIT")
		return values(&got)(tx)
	})
	if err != nil || got != "ab" {
		t.Errorf("during the commit: %q, %v; want ab", got, err)
	}
	if after, _ := Stat(link); after.Stamp == before.Stamp {
		t.Error("the stamp missed a commit to the log")
	}
	if err := pool.View(t.Context(), link, values(&got)); err != nil || got != "abc" {
		t.Errorf("after the commit: %q, %v; want abc", got, err)
	}
}

func TestOwnerStartsDuringAView(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	newOwner(t, path).Close()
	var got string
	started := false
	err := View(t.Context(), path, func(tx *Tx) error {
		err := values(&got)(tx)
		if !started {
			started = true
			sqlitetest.Open(t, path, "INSERT INTO t VALUES ('c')")
		}
		return err
	})
	if err != nil || got != "abc" {
		t.Errorf("read %q, %v; want abc", got, err)
	}
}

func TestPoolCopiesOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	newOwner(t, filepath.Join(t.TempDir(), "x.db")).CopyTo(path, "-wal")
	var pool Pool
	var got, first, second string
	for _, file := range []*string{&first, &second} {
		err := pool.View(t.Context(), path, func(tx *Tx) error {
			*file = tx.Text("SELECT file FROM pragma_database_list")
			return values(&got)(tx)
		})
		if err != nil || got != "ab" {
			t.Fatalf("read %q, %v; want ab", got, err)
		}
	}
	if first != second || first == path {
		t.Errorf("read %s and then %s; want one copy", first, second)
	}
	if _, err := os.Stat(first); err == nil && runtime.GOOS != "windows" {
		t.Error("the copy would outlive the process")
	}
}

func TestLocked(t *testing.T) {
	o := newOwner(t, filepath.Join(t.TempDir(), "x.db"))
	o.Lock()
	var pool Pool
	var got string
	for range 2 {
		if err := pool.View(t.Context(), o.Path, values(&got)); !errors.Is(err, errLocked) {
			t.Fatalf("got %v, want %v", err, errLocked)
		}
	}
	o.Exec("COMMIT")
	if err := pool.View(t.Context(), o.Path, values(&got)); err != nil || got != "ab" {
		t.Errorf("once unlocked: %q, %v; want ab", got, err)
	}
}

func TestFailures(t *testing.T) {
	dir := t.TempDir()
	newOwner(t, filepath.Join(dir, "ruined.db")).Ruin("t")
	adaptertest.Append(t, filepath.Join(dir, "text.db"), strings.Repeat("not a database\n", 99))
	adaptertest.Append(t, filepath.Join(dir, "blank.db"), "")
	adaptertest.Append(t, filepath.Join(dir, "blank.db-wal"), "a log")
	adaptertest.Append(t, filepath.Join(dir, "blank.db-shm"), "")
	before := adaptertest.Snapshot(t, dir)
	var got string
	for name, want := range map[string]string{"ruined.db": "malformed", "text.db": "not a database", "blank.db": "no such table", ".": "not a regular file"} {
		if err := View(t.Context(), filepath.Join(dir, name), values(&got)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if err := View(t.Context(), filepath.Join(dir, "absent.db"), values(&got)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("absent: got %v", err)
	}
	if diff := cmp.Diff(before, adaptertest.Snapshot(t, dir)); diff != "" {
		t.Errorf("the files changed:\n%s", diff)
	}
}

func TestCancelledInMidQuery(t *testing.T) {
	o := newOwner(t, filepath.Join(t.TempDir(), "x.db"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := View(ctx, o.Path, func(tx *Tx) error {
		for range tx.Rows("SELECT v FROM t") {
			cancel()
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v; half of the rows must not pass for all", err)
	}
}
