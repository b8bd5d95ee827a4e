package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/testing/gittest"
	"github.com/agent-history/agent-history/model"
)

const diary = "example.com/dev/diary"

// fileTick is longer than the step in which file systems keep time.
const fileTick = 20 * time.Millisecond

// repository makes a new repository in a folder of the home, whatever was there.
func (m *machine) repository(name, key string) string {
	m.t.Helper()
	dir := project.Resolve(filepath.Join(m.Home, name))
	succeed(m.t, os.RemoveAll(dir))
	time.Sleep(fileTick)
	gittest.Init(m.t, dir)
	if key != "" {
		m.setRemote(dir, key)
	}
	return dir
}

func (m *machine) setRemote(dir, key string) {
	m.t.Helper()
	gittest.Run(m.t, dir, "config", "remote.origin.url", "https://"+key+".git")
}

func (m *machine) rename(dir, name string) string {
	m.t.Helper()
	to := project.Resolve(filepath.Join(m.Home, name))
	succeed(m.t, os.Rename(dir, to))
	return to
}

// record writes a session in dir as of now, and returns its transcript. Claude
// Code's do not name the remote. The id is also what the session is about.
func (m *machine) record(dir, id string) string {
	m.t.Helper()
	path := m.History(model.Claude, fmt.Sprintf("session %s\ncwd %s\nuser think about %[1]s\nassistant Done.", id, dir))[0].Path
	succeed(m.t, os.Chtimes(path, time.Now(), time.Now()))
	return path
}

func (m *machine) idsIn(project string) []string {
	m.t.Helper()
	return m.pick("sessions.#.session_id", "sessions", "--project", project)
}

// tells returns all that a command prints, which must succeed.
func (m *machine) tells(args ...string) string {
	m.t.Helper()
	out, err := m.say("", args...)
	if err != nil {
		m.t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return out
}

func TestSessionsStayWithTheirProjectWhenItsFolderIsReused(t *testing.T) {
	m := newMachine(t)
	dir := m.repository("tmp", diary)
	m.record(dir, "salary")
	m.Run("handoff", "save", "--project", dir, "-s", "Asked for a raise", "-n", "Wait")
	m.Run("refresh")
	m.record(dir, "unread")
	m.record(dir+"/drafts", "below")

	m.repository("tmp", shop)
	m.record(dir, "review")
	brief, err := m.say(fmt.Sprintf(`{"session_id":"new","source":"startup","cwd":%q}`, dir),
		"hook", "session-start", "--sessions", "5", "--exclude-source", "none")
	succeed(t, err)
	mentions(t, brief, "review", "!salary", "!unread", "!below")
	for _, refresh := range [][]string{{"refresh"}, {"refresh", "--rebuild"}} {
		m.Run(refresh...)
		expect(t, m.idsIn(dir), "review")
		expect(t, m.idsIn(diary), "below", "salary", "unread")
	}
	mentions(t, m.tells("handoff", "show", "--project", dir), "!raise", "held another repository, "+diary)
	mentions(t, m.Run("handoff", "show", "--project", diary), "raise")

	m.Spoil("index.db", 0, 100)
	m.Run("doctor", "--fix")
	expect(t, m.idsIn(diary), "below", "salary", "unread")
}

func TestProjectOutlastsItsRemoteAndFolder(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, folder string
	}{
		"a remote is added":         {"", shop, ""},
		"the remote changes":        {diary, shop, ""},
		"the folder is renamed":     {"", "", "store"},
		"both change":               {diary, shop, "store"},
		"a new folder and a remote": {"", shop, "store"},
	} {
		change := func(m *machine, dir string) string {
			if c.after != "" {
				m.setRemote(dir, c.after)
			}
			if c.folder != "" {
				return m.rename(dir, c.folder)
			}
			return dir
		}
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			dir := m.repository("shop", c.before)
			m.record(dir, "first")
			m.record(dir+"/.worktrees/gone", "aside")
			m.Run("handoff", "save", "--project", dir, "-s", "Refunds fail", "-n", "Fix the rounding")
			m.Run("notes", "add", "--project", dir, "Prices are in cents")
			m.Run("refresh")
			m.record(dir, "unread")

			dir = change(m, dir)
			expect(t, m.idsIn(dir), "aside", "first", "unread")
			mentions(t, m.Run("handoff", "show", "--project", dir), "Refunds fail")
			mentions(t, m.Run("notes", "list", "--project", dir), "in cents")
			m.Run("handoff", "save", "--project", dir, "-s", "Refunds work", "-n", "Release")
			expect(t, m.pick("projects.#.handoffs", "handoff", "list"), "2")
		})
		t.Run(name+" during a pause", func(t *testing.T) {
			m := newMachine(t)
			dir := m.repository("shop", c.before)
			m.Run("handoff", "pause", "--project", dir)
			m.record(dir, "before")
			dir = change(m, dir)
			m.record(dir, "after")
			expect(t, m.ids())
			m.Run("handoff", "resume", "--project", dir)
			expect(t, m.ids(), "after", "before")
		})
	}
}

func TestForkTakesOnlyWhatIsItsOwn(t *testing.T) {
	m := newMachine(t)
	kept, forked := m.repository("kept", shop), m.repository("forked", shop)
	for _, dir := range []string{kept, forked} {
		m.record(dir, filepath.Base(dir))
		m.Run("notes", "add", "--project", dir, "Written in "+filepath.Base(dir))
	}
	m.Run("refresh")
	m.Run("handoff", "pause", "--project", kept)

	m.setRemote(forked, diary)
	expect(t, m.idsIn(forked), "forked")
	expect(t, m.idsIn(kept), "kept")
	m.Run("handoff", "resume", "--project", forked)
	mentions(t, m.Run("notes", "list", "--project", forked), "in forked", "!in kept", "!paused")
	m.Run("handoff", "purge", "--project", forked, "--yes")
	mentions(t, m.Run("notes", "list", "--project", kept), "in kept", "paused")
}

func TestPauseAndExclusionOutlastTheFolder(t *testing.T) {
	m := newMachine(t)
	gittest.Write(t, m.Home, ".agent-history-mcp/config.toml", `exclude = ["https://`+vault+`.git", "dairy"]`)
	paused, excluded := m.repository("paused", diary), m.repository("excluded", vault)
	m.Run("handoff", "pause", "--project", paused)
	m.record(excluded, "keys")
	mentions(t, m.tells("refresh"), `"dairy"`, "!"+vault)
	m.record(paused, "salary")

	succeed(t, os.RemoveAll(excluded))
	m.record(m.repository("paused", shop), "review")
	expect(t, m.ids(), "review")
	mentions(t, m.Run("doctor"), `"dairy"`, "!"+vault)
}

func TestImportMovesTheSessionsOfARenamedPlainFolder(t *testing.T) {
	m := newMachine(t)
	dir := project.Resolve(m.Home + "/essay")
	gittest.Write(t, dir, "draft.md", "")
	m.record(dir, "outline")
	m.Run("refresh")
	dir = m.rename(dir, "book")
	expect(t, m.idsIn(dir))
	m.Run("export", "--project", "essay", "--sessions", "-o", "essay.zst")
	mentions(t, m.Run("import", "essay.zst", "--path", dir), "1 session moved")
	m.Run("refresh", "--rebuild")
	expect(t, m.idsIn(dir), "outline")
}

func TestTeamGetsNothingOfAnotherRepository(t *testing.T) {
	c := newCrew(t)
	onServer := func() []string {
		return column(t, c.sql(c.Admin), "SELECT session_id FROM agent_history.sessions ORDER BY 1")
	}
	m := c.join("first", allowsAll)
	m.record(m.repository("shop", shop), "shared")
	m.Run("team", "push", m.Home+"/shop", "--yes")

	// A folder is reused: once after a refresh, and once before any.
	m.record(m.repository("known", diary), "known")
	m.Run("refresh")
	m.record(m.repository("known", shop), "review")
	m.record(m.repository("unknown", diary+"2"), "unknown")
	m.repository("unknown", shop)
	mentions(t, m.tells("team", "push"), "Pushed 1 session", "Held back", "older than the repository")

	// A private repository is pointed at the team's remote.
	dir := m.repository("private", diary+"3")
	m.record(dir, "private")
	m.Run("refresh")
	m.setRemote(dir, shop)
	mentions(t, m.tells("team", "push", dir, "--yes"), "once was, "+diary+"3")

	// A second clone becomes a fork.
	dir = m.repository("fork", shop)
	m.record(dir, "upstream")
	m.Run("team", "push")
	m.setRemote(dir, vault)
	m.record(dir, "forked")
	m.Run("handoff", "save", "--project", dir, "-s", "Our own way", "-n", "Go on")
	mentions(t, m.tells("team", "status"), "1 session and 1 handoff, because their repository is, or once was, "+vault)
	m.Run("team", "push")
	expect(t, onServer(), "review", "shared", "upstream")

	out, err := m.say("y\n", "team", "push", "--held")
	succeed(t, err)
	mentions(t, out, "think about private", "Pushed 3 sessions and 1 handoff")
	expect(t, onServer(), "forked", "private", "review", "shared", "unknown", "upstream")
}

func TestTeamGetsNothingOfTheRepositoryThatACloneWasMovedOver(t *testing.T) {
	c := newCrew(t)
	m := c.join("first", allowsAll)
	clone := m.repository("shop", shop)
	m.record(clone, "shared")
	dir := m.repository("work", diary)
	m.record(dir, "known")
	m.Run("team", "push", clone, "--yes")

	m.record(dir, "unread")
	m.record(dir+"/drafts", "below")
	m.rename(dir, "elsewhere")
	m.rename(clone, "work")
	mentions(t, m.tells("team", "push"), "Held back", "2 sessions", "older than the repository")
	m.record(dir, "later")
	m.Run("team", "push")
	expect(t, column(t, c.sql(c.Admin), "SELECT session_id FROM agent_history.sessions ORDER BY 1"), "later", "shared")
}

func TestTeamSharingOutlastsARename(t *testing.T) {
	c := newCrew(t)
	onServer := func() []string {
		return column(t, c.sql(c.Admin), "SELECT session_id || ' ' || project FROM agent_history.sessions ORDER BY 1")
	}
	m := c.join("first", shop)
	dir := m.repository("shop", shop)
	m.record(dir, "a")
	m.Run("team", "push", dir, "--yes")

	m.setRemote(dir, "example.com/acme/store")
	m.record(dir, "b")
	m.Run("handoff", "save", "--project", dir, "-s", "Renamed it", "-n", "Tell the others")
	mentions(t, m.tells("team", "push"), "still shared as "+shop, "and 1 handoff")
	expect(t, onServer(), "a "+shop, "b "+shop)

	m.setRemote(dir, diary)
	m.record(dir, "c")
	mentions(t, m.tells("team", "push"), "Held back")
	expect(t, onServer(), "a "+shop, "b "+shop)
	mentions(t, m.Run("team", "withdraw", dir, "--yes"), "Deleted 2 sessions and 1 handoff")
}

func TestTeamSharesAPathOnlyForItsRepository(t *testing.T) {
	c := newCrew(t)
	m := c.join("first", "first-laptop:*")
	dir := m.repository("shop", "")
	m.Run("team", "push", dir, "--yes")
	m.record(dir, "shared")
	m.Run("team", "push")
	m.record(m.rename(dir, "store"), "renamed")
	m.record(m.repository("shop", ""), "other")
	mentions(t, m.tells("team", "push"), "not the one that you shared")
	expect(t, column(t, c.sql(c.Admin), "SELECT session_id FROM agent_history.sessions WHERE session_id = 'other'"))
}
