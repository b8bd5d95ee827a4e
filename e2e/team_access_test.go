package e2e

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agent-history/agent-history/internal/testing/pgtest"
	"github.com/agent-history/agent-history/model"
)

func TestTeamAccessHoldsInPlainSQL(t *testing.T) {
	c := newCrew(t)
	first, second := c.join("first", allowsAll), c.join("second", shop, "example.com/acme/v_ult")
	first.History(model.Codex, strings.ReplaceAll("session open\n"+inShop+"user redis here\nsession closed\n"+inVault+"user redis there", "/src/", "~/"))
	for _, name := range []string{"shop", "vault"} {
		first.Run("handoff", "save", "--project", name, "-s", "Worked on the "+name, "-n", "More")
	}
	first.Run("team", "push", "shop", "vault", "--yes")
	second.History(model.Codex, "session open\n"+inShop+"user my own, under the same id\nsession mine\n"+inVault+"user not granted")
	second.Run("team", "push", "shop", "--yes")
	out, _ := second.say("", "team", "push", "vault", "--yes")
	mentions(t, out, "not granted", "team grant "+second.role)
	out, _ = second.say("", "team", "grant", second.role, vault)
	mentions(t, out, "may not change the grants")

	conn, admin := c.sql(second.role), c.sql(c.Admin)
	for _, table := range []string{"sessions", "pages", "handoffs"} {
		expect(t, column(t, conn, "SELECT DISTINCT project FROM agent_history."+table), shop)
	}
	const found = "SELECT cardinality(sessions)::text FROM agent_history.find('{redi}', 100, '{}')"
	expect(t, column(t, conn, found), "1")
	expect(t, column(t, c.sql(first.role), found), "2")

	everything := "SELECT s::text FROM agent_history.sessions s UNION SELECT p::text FROM agent_history.pages p " +
		"UNION SELECT h::text FROM agent_history.handoffs h UNION SELECT g::text FROM agent_history.grants g ORDER BY 1"
	before := column(t, admin, everything)
	const fields, values = "source, session_id, machine, installation, revision, digest, started, ended, head", "'codex', 'x', 'm', 'i', 0, '', now(), now(), ''"
	for _, statement := range []string{
		"UPDATE agent_history.sessions SET machine = 'x' WHERE owner = 'FIRST'",
		"UPDATE agent_history.sessions SET owner = 'FIRST'",
		"UPDATE agent_history.sessions SET project = 'VAULT'",
		"UPDATE agent_history.pages SET data = ''",
		"UPDATE agent_history.handoffs SET data = ''",
		"DELETE FROM agent_history.sessions WHERE owner = 'FIRST'",
		"DELETE FROM agent_history.pages WHERE owner = 'FIRST'",
		"DELETE FROM agent_history.handoffs",
		"TRUNCATE agent_history.pages",
		"INSERT INTO agent_history.sessions (project, " + fields + ") VALUES ('VAULT', " + values + ")",
		"INSERT INTO agent_history.sessions (project, owner, " + fields + ") VALUES ('" + shop + "', 'FIRST', " + values + ")",
		"INSERT INTO agent_history.pages SELECT project, session, 9, owner, digest, 0, 0, 0, 0, '', '', '' FROM agent_history.pages WHERE owner = 'FIRST'",
		"INSERT INTO agent_history.pages SELECT project, session, 9, session_user, digest, 0, 0, 0, 0, '', '', '' FROM agent_history.pages WHERE owner = 'FIRST'",
		"INSERT INTO agent_history.forgotten VALUES ('" + shop + "', 'FIRST', 'codex', 'open')",
		"INSERT INTO agent_history.grants VALUES ('*', session_user)",
	} {
		done, err := conn.Exec(t.Context(), strings.NewReplacer("FIRST", first.role, "VAULT", vault).Replace(statement))
		if err == nil && done.RowsAffected() > 0 || err != nil && !strings.Contains(err.Error(), "42501") && !strings.Contains(err.Error(), "23503") {
			t.Errorf("%s: %v, %v", statement, done, err)
		}
	}
	expect(t, column(t, admin, everything), before...)

	// Two sessions under one id stay two, and a damaged one costs only itself.
	c.admin.Run("team", "pull", "shop")
	mentions(t, c.admin.Run("show", "open@"+first.role), "redis here")
	mentions(t, c.admin.Run("show", "open@"+second.role), "my own")
	c.admin.Run("team", "pull", "shop", "--drop")
	_, err := conn.Exec(t.Context(), "UPDATE agent_history.sessions SET head = 'junk'")
	succeed(t, err)
	expect(t, c.admin.pick("results.#.owner", "search", "own redis", "--team", "--project", "shop"), first.role)
	out, err = c.admin.say("", "team", "pull", "shop")
	succeed(t, err)
	mentions(t, out, "Pulled 1 session", "Left out session")
}

func TestTeamTablesAreFitForScale(t *testing.T) {
	c := newCrew(t)
	first := c.join("first", shop)
	first.History(model.Codex, inShop+poolStory)
	first.Run("team", "push", "shop", "--yes")

	conn := c.sql(first.role)
	_, err := conn.Exec(t.Context(), "BEGIN; SELECT agent_history.find('{redi, pool}', 10, '{}')")
	succeed(t, err)
	expect(t, column(t, conn, "SELECT pg_stat_get_xact_numscans('agent_history.pages_by_term'::regclass)::text"), "2")

	for _, table := range []string{"sessions", "pages", "handoffs", "forgotten", "grants"} {
		_, err := c.sql(c.Admin).Exec(t.Context(), fmt.Sprintf("CREATE TEMP TABLE parted (LIKE agent_history.%s INCLUDING ALL) PARTITION BY HASH (project)", table))
		succeed(t, err)
	}
}

func TestTeamPasswordsAreNeverPrinted(t *testing.T) {
	c := newCrew(t)
	m := c.join("first", shop)
	url := c.URL(m.role)
	for _, args := range [][]string{
		{"team", "init", url},
		{"team", "init", url, "--json"},
		{"team", "init", url + "&sslmode=nonsense"},
		{"team", "init", strings.Replace(url, pgtest.Password, pgtest.Password+"-wrong", 1)},
		{"team", "init", strings.Replace(url, pgtest.Password, "1/"+pgtest.Password, 1)},
		{"team", "init", "password='" + pgtest.Password},
		{"team", "status", url},
		{"team", "status"},
	} {
		out, _ := m.say("", args...)
		mentions(t, out, "!"+pgtest.Password)
	}

	// The password file serves as well.
	other := newMachine(t)
	succeed(t, os.WriteFile(filepath.Join(other.Home, ".pgpass"), []byte("*:*:*:*:"+pgtest.Password+"\n"), 0o600))
	other.Run("team", "init", strings.Replace(url, ":"+pgtest.Password, "", 1))
}

// This needs no PostgreSQL: its server accepts connections and says nothing.
func TestTeamServerIsReachedOnlyWhenAsked(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	succeed(t, err)
	defer server.Close()
	var connections atomic.Int32
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			connections.Add(1)
			context.AfterFunc(t.Context(), func() { _ = conn.Close() })
		}
	}()
	m := newMachine(t)
	m.History(model.Codex, "session pool\n"+inShop+poolStory)
	m.Run("refresh")
	settings := fmt.Sprintf(`{"url":"postgres://u@%s/d?sslmode=disable","machine":"m","installation":"i","push":[%q],"pull":["*"]}`, server.Addr(), shop)
	succeed(t, os.WriteFile(filepath.Join(m.Home, ".agent-history-mcp", "team.json"), []byte(settings), 0o600))

	for _, args := range [][]string{
		{"search", "redis"},
		{"sessions"},
		{"show", "pool"},
		{"analyze", "--team"},
		{"forget", "pool"},
		{"export", "--all", "--sessions"},
		{"hook", "session-start"},
		{"hook", "stop"},
	} {
		_, err := m.say(`{"session_id":"pool","cwd":"/src/shop"}`, args...)
		succeed(t, err)
	}
	if n := connections.Load(); n != 0 {
		t.Fatalf("%d connections that nobody asked for", n)
	}
	for _, state := range []string{"no answer in time", "refused"} {
		out, err := m.say("", "search", "redis", "--team")
		succeed(t, err)
		mentions(t, out, "The cart tests", "only what is on this machine", state)
		_ = server.Close() // twice
	}
}
