package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/testing/gittest"
	"github.com/agent-history/agent-history/model"
)

// lose deletes a store's files.
func (m *machine) lose(pattern string) {
	m.t.Helper()
	files, err := filepath.Glob(filepath.Join(m.Home, ".agent-history-mcp", pattern))
	succeed(m.t, err)
	for _, file := range files {
		succeed(m.t, os.RemoveAll(file))
	}
}

// backedUp returns a machine with one of everything, and its backup.
func backedUp(t *testing.T) (m *machine, backup string) {
	t.Helper()
	m = newMachine(t)
	m.Vars = append(m.Vars, "AGENT_HISTORY_MACHINE=laptop")
	dir, paused, excluded := m.repository("shop", ""), m.repository("paused", diary), m.repository("excluded", vault)
	archived := m.record(dir, "archived")
	m.record(dir, "living")
	m.record(dir, "forgotten")
	m.record(paused, "before-pause")
	m.record(excluded, "before-exclusion")
	m.Run("forget", "forgotten", "--apply")
	succeed(t, os.Remove(archived))
	m.Run("handoff", "save", "--project", dir, "-s", "Refunds fail", "-n", "Fix the rounding")
	m.Run("handoff", "pause", "--project", paused)
	gittest.Write(t, m.Home, ".agent-history-mcp/config.toml", `exclude = ["vault"]`)
	m.record(paused, "paused")
	m.record(excluded, "excluded")
	backup = filepath.Join(m.Home, "backup.zst")
	mentions(t, m.Run("export", "--all", "--sessions", "-o", backup), "4 sessions", "pause of 1 project", "1 forgotten session")
	return m, backup
}

func TestBackupRestoresEverything(t *testing.T) {
	m, backup := backedUp(t)
	want := m.Run("sessions", "--project", m.Home+"/shop", "--json")
	m.lose("*")
	m.Run("import", backup, "--dry-run")
	m.lose("*")
	mentions(t, m.Run("import", backup), "config.toml too")
	expect(t, m.ids(), "archived", "before-exclusion", "before-pause", "living")
	wantSame(t, m.Run("sessions", "--project", m.Home+"/shop", "--json"), want)
	mentions(t, m.Run("import", backup), "Imported nothing")

	// The restored project still knows its repository.
	dir := m.rename(m.Home+"/shop", "store")
	expect(t, m.idsIn(dir), "archived", "living")
	mentions(t, m.Run("handoff", "show", "--project", dir), "Refunds fail")
}

func TestBackupIsMergedWithWhatWasReadSince(t *testing.T) {
	m, backup := backedUp(t)
	m.lose("*")
	m.History(model.Claude, "session living\ncwd "+m.Home+"/shop\nstart -1m\nuser begin anew with marzipan")
	mentions(t, strings.Join(m.ids(), " "), "forgotten")
	m.Run("import", backup)
	mentions(t, strings.Join(m.ids(), " "), "archived", "!forgotten")
	mentions(t, m.Run("show", "living"), "think about living", "marzipan")
}

func TestBackupOnAnotherMachine(t *testing.T) {
	_, backup := backedUp(t)
	visitor, heir := newMachine(t), newMachine(t)
	visitor.Run("import", backup)
	expect(t, visitor.pick("sessions.#.machine", "sessions"), "laptop", "laptop", "laptop")
	mentions(t, heir.Run("import", backup, "--restore"), "4 sessions")
	expect(t, heir.pick("sessions.#.machine", "sessions"))
}

func TestForgottenStaysOutOfAnyIndex(t *testing.T) {
	m := newMachine(t)
	m.record("/src/shop", "kept")
	m.record("/src/shop", "forgotten")
	m.Run("export", "--all", "--sessions", "-o", "older.zst")
	index := m.Data("index.db")
	older := readFile(t, index)
	m.Run("forget", "forgotten", "--apply")
	for _, content := range [][]byte{older, nil} {
		m.lose("index.db-*")
		succeed(t, os.WriteFile(index, content, 0o600))
		expect(t, m.ids(), "kept")
	}
	m.lose("index.db")
	m.Run("import", "older.zst")
	expect(t, m.ids(), "kept")
}

func TestForgetNamesForks(t *testing.T) {
	m := newMachine(t)
	parent := m.record("/src/shop", "parent")
	m.record("/src/shop", "stranger")
	copied := strings.ReplaceAll(string(readFile(t, parent)), `"sessionId":"parent"`, `"sessionId":"fork"`)
	gittest.Write(t, filepath.Dir(parent), "fork.jsonl", copied)
	mentions(t, m.Run("forget", "parent", "fork"), "!stays in")
	mentions(t, m.Run("forget", "parent"), "forget fork --apply", "!stranger")
	expect(t, m.pick("forks.#.session_id", "forget", "parent", "--apply"), "fork")
}

func TestTeamKeepsWhatAMemberHasLost(t *testing.T) {
	c := newCrew(t)
	m := c.join("first", allowsAll)
	dir := m.repository("shop", shop)
	transcripts := []string{m.record(dir, "marzipan"), m.record(dir, "quince")}
	m.record(dir, "living")
	m.Run("handoff", "save", "--project", dir, "-s", "Refunds fail", "-n", "Fix the rounding")
	m.Run("team", "push", dir, "--yes")
	for _, path := range transcripts {
		succeed(t, os.Remove(path))
	}
	m.lose("*.db*")

	mentions(t, m.Run("team", "push"), "!deleted")
	expect(t, m.finds("--team", "think"), "living", "marzipan", "quince")
	mentions(t, m.Run("show", "marzipan"), "think about marzipan")
	mentions(t, m.Run("team", "pull"), "Pulled 1 session and 1 handoff")
	mentions(t, m.Run("team", "pull"), "Nothing changed")
	mentions(t, m.Run("handoff", "show", "--project", dir), "Refunds fail")

	// A purge is meant, and a pull does not undo it.
	m.Run("handoff", "purge", "--project", dir, "--yes")
	mentions(t, m.Run("team", "pull"), "Nothing changed")
	mentions(t, m.Run("team", "push"), "deleted 1 record")
	m.Run("team", "leave")
	expect(t, m.idsIn(dir), "living", "marzipan", "quince")
}

func TestBackupKnowsTheProjectsOfFoldersThatHaveChanged(t *testing.T) {
	m := newMachine(t)
	gone := m.repository("gone", vault)
	m.record(gone, "keys")
	m.record(m.repository("reused", diary), "salary")
	m.Run("export", "--all", "--sessions", "-o", "backup.zst")
	succeed(t, os.RemoveAll(gone))
	reused := m.repository("reused", shop)
	m.lose("*")
	m.Run("import", "backup.zst")
	expect(t, m.idsIn(vault), "keys")
	expect(t, m.idsIn(diary), "salary")
	expect(t, m.idsIn(reused))
}
