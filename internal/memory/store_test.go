package memory_test

import (
	"bytes"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

func TestReadingCreatesNothing(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	equal(t, b.latest(shop), "")
	must(b.LatestCheckpoint(ctx, shop))
	must(b.Notes(ctx, shop, memory.NoteQuery{}))
	must(b.Search(ctx, memory.Query{Text: "x"}))
	must(b.Overviews(ctx))
	must(b.Records(ctx, "x"))
	must(b.SetPaused(ctx, shop, false))
	must(b.Purge(ctx, shop))
	must(b.Merge(ctx, nil))
	if _, err := os.Stat(b.dir); err == nil {
		t.Fatal("reading created our home")
	}

	other := memory.Open(memory.Options{Dir: b.dir, Now: time.Now})
	defer other.Close()
	must(other.SaveHandoff(ctx, shop, memory.Handoff{Summary: "saved by another process"}))
	equal(t, b.latest(shop), "saved by another process")
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	b := newBench(t)
	b.handoff(shop, "s", "")
	for path, mode := range map[string]fs.FileMode{b.dir: 0o700, b.Path(): 0o600, b.Path() + "-wal": 0o600, b.Path() + "-shm": 0o600} {
		equal(t, must(os.Stat(path)).Mode().Perm(), mode)
	}
}

func TestNewerOrDamagedStoreIsLeftAlone(t *testing.T) {
	newer := filepath.Join(t.TempDir(), "newer.db")
	db := must(sql.Open("sqlite3", newer))
	must(db.ExecContext(t.Context(), "CREATE TABLE future (x); PRAGMA user_version = 99"))
	check(t, db.Close())

	for mention, content := range map[string][]byte{
		"newer release": must(os.ReadFile(newer)),
		"is damaged":    bytes.Repeat([]byte("not a database "), 100),
	} {
		b := newBench(t)
		check(t, os.Mkdir(b.dir, 0o700))
		check(t, os.WriteFile(b.Path(), content, 0o600))
		_, err := b.SaveHandoff(t.Context(), shop, memory.Handoff{Summary: "s"})
		refused(t, err, fail.Refused, mention)
		_, err = b.Purge(t.Context(), shop)
		refused(t, err, fail.Refused, mention)
		equal(t, must(os.ReadFile(b.Path())), content)
	}
}

// holds reports whether any file in our home has text in it.
func (b *bench) holds(text string) bool {
	for _, file := range must(os.ReadDir(b.dir)) {
		if !file.IsDir() && bytes.Contains(must(os.ReadFile(filepath.Join(b.dir, file.Name()))), []byte(text)) {
			return true
		}
	}
	return false
}

func TestSecretsAreMaskedBeforeStorage(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	text := "push with " + secret
	must(b.SaveHandoff(ctx, shop, memory.Handoff{Summary: text, NextActions: text, Stack: text}))
	must(b.SaveCheckpoint(ctx, shop, memory.Checkpoint{Note: text, Brief: text}))
	must(b.SaveAutosave(ctx, shop, memory.Autosave{Meta: memory.Meta{Session: "s1"}, Text: text}))
	must(b.ChangeNote(ctx, shop, memory.Change{Note: b.note(memory.Note{Text: text, Task: text}).ID, Action: memory.Archive, Reason: text}))
	check(t, b.Keep(ctx, shop, memory.Record{Topic: "t", Key: text, Value: text}))
	equal(t, []bool{b.holds("push with"), b.holds(secret)}, []bool{true, false})

	unmasked := memory.Open(memory.Options{Dir: t.TempDir(), Now: time.Now, Unmasked: true})
	defer unmasked.Close()
	equal(t, must(unmasked.SaveHandoff(ctx, shop, memory.Handoff{Summary: text})).Summary, text)
}

func TestPurgeWipesTheFiles(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	for i := range 40 {
		b.handoff(shop, strings.Repeat("marmalade ", 1+i*i/2), "")
		b.handoff(blog, "stays", "")
	}
	b.note(memory.Note{Text: "marmalade"})
	b.note(memory.Note{Text: "global", Scope: memory.GlobalScope})
	must(b.SetPaused(ctx, shop, true))

	// While another process has the store open, closing ours removes no log.
	server := memory.Open(memory.Options{Dir: b.dir, Now: time.Now})
	defer server.Close()
	must(server.LatestHandoff(ctx, shop))

	equal(t, must(b.Purge(ctx, shop)), 41)
	equal(t, b.holds("marmalade"), false)
	equal(t, []any{b.latest(blog), b.find(memory.NoteQuery{}), must(b.Paused(ctx, shop))}, []any{"stays", []string{"global"}, true})
}

func TestForgettingASessionDeletesOnlyItsAutosaves(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	must(b.SaveHandoff(ctx, shop, memory.Handoff{Meta: memory.Meta{Session: "s2"}, Summary: "on purpose"}))
	for _, session := range []string{"s1", "s2"} {
		must(b.SaveAutosave(ctx, shop, memory.Autosave{Meta: memory.Meta{Session: session}, Text: "state of " + session}))
	}
	equal(t, must(b.LatestAutosave(ctx, shop, "s1")).Text, "state of s1")
	equal(t, must(b.ForgetSessions(ctx, "s2")), 1)
	equal(t, []any{b.holds("state of s2"), must(b.LatestAutosave(ctx, shop, "")).Text, b.latest(shop)}, []any{false, "state of s1", "on purpose"})
}

func TestPause(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	equal(t, []bool{must(b.SetPaused(ctx, shop, true)), must(b.SetPaused(ctx, shop, true))}, []bool{true, false})
	_, err := b.SaveHandoff(ctx, shop, memory.Handoff{Summary: "s"})
	refused(t, err, fail.Refused, "shop is paused")
	_, err = b.SaveNote(ctx, shop, memory.Note{Text: "t"})
	refused(t, err, fail.Refused, "shop is paused")
	_, err = b.SaveCheckpoint(ctx, shop, memory.Checkpoint{Note: "n"})
	refused(t, err, fail.Refused, "shop is paused")
	paused := must(b.Pauses(ctx)).Cover
	equal(t, []bool{paused(shop), paused(blog)}, []bool{true, false})

	must(b.SetPaused(ctx, shop, false))
	equal(t, must(b.Pauses(ctx)).Cover(shop), false)
	b.handoff(shop, "s", "")
}

func TestNewestRecordStands(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	for _, r := range []memory.Record{
		{Topic: "skills", Key: "release", Value: "1"},
		{Topic: "skills", Key: "deploy", Value: "1"},
		{Topic: "rules", Key: "release"},
		{Topic: "skills", Key: "release", Value: "2"},
		{Topic: "skills", Key: "deploy", Removed: true},
	} {
		check(t, b.Keep(ctx, project.Project{}, r))
	}
	check(t, b.Keep(ctx, shop, memory.Record{Topic: "skills", Key: "release", Value: "3"}))
	var got []string
	for _, r := range must(b.Records(ctx, "skills")) {
		got = append(got, r.Project+"/"+r.Key+"="+r.Value)
	}
	equal(t, got, []string{"/release=2", "shop/release=3"})
}

func TestTeammatesEntriesAreNeverTheUsersOwn(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	mine := b.handoff(shop, "mine", "")
	task := b.note(memory.Note{Text: "my task", Type: memory.Task})
	b.now = b.now.Add(time.Hour)
	theirs := func(id string) memory.Meta {
		return memory.Meta{ID: id, Saved: b.now, ProjectKey: shop.Key, Owner: "teammate"}
	}
	added, _, err := b.Mirror(ctx, shop.Key, []memory.Entry{
		&memory.Handoff{Meta: theirs("a1"), Summary: "their marmalade"},
		&memory.Change{Meta: theirs("a2"), Note: task.ID, Action: memory.Finish},
	})
	check(t, err)
	equal(t, []any{added, b.latest(shop), b.find(memory.NoteQuery{})}, []any{2, "mine", []string{"my task"}})
	equal(t, b.search(memory.Query{Text: "marmalade"}), nil)
	equal(t, b.search(memory.Query{Text: "marmalade", Team: true}), []string{"their marmalade"})
	b.now = b.now.Add(time.Hour)
	equal(t, b.handoff(shop, "mine again", mine.ID).Diverged, false)

	_, removed, err := b.Mirror(ctx, shop.Key, nil)
	check(t, err)
	equal(t, []any{removed, b.holds("marmalade"), len(must(b.Entries(ctx, nil)))}, []any{2, false, 3})
}

func TestCheckpointsOfThePythonTool(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	dir := filepath.Join(b.dir, "checkpoints", "114d5a9a7663") // of "/src/shop"
	check(t, os.MkdirAll(dir, 0o700))
	for name, text := range map[string]string{
		"20260101T080000Z.md": "Saved: 2026-01-01T08:00:00+00:00\nNote: older\n---\nold",
		"20260201T080000Z.md": "# Checkpoint\r\nSaved: 2026-02-01 08:00 UTC\r\nNote: half of\r\nthe cart\r\n\r\n---\r\n\r\nThe brief.\r\n---\r\nMore.\r\n",
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	c := must(b.LatestCheckpoint(ctx, shop))
	equal(t, []any{c.Note, c.Brief, c.Saved}, []any{"half of\nthe cart", "The brief.\n---\nMore.", time.Date(2026, 2, 1, 8, 0, 0, 0, time.UTC)})
	equal(t, must(b.LatestCheckpoint(ctx, blog)), nil)

	must(b.SaveCheckpoint(ctx, shop, memory.Checkpoint{Note: "ours"}))
	equal(t, must(b.LatestCheckpoint(ctx, shop)).Note, "ours")

	equal(t, must(b.Purge(ctx, shop)), 2)
	equal(t, must(b.LatestCheckpoint(ctx, shop)), nil)
	equal(t, len(must(os.ReadDir(dir))), 2)
}
