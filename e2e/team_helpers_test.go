package e2e

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/testing/pgtest"
)

// The projects of the tests. Only Codex records a remote.
const (
	shop      = "example.com/acme/shop"
	vault     = "example.com/acme/vault"
	inShop    = "agent codex\ncwd /src/shop\nremote https://" + shop + "\n"
	inVault   = "agent codex\ncwd /src/vault\nremote https://" + vault + "\n"
	allowsAll = "example.com/acme/*"
)

// A crew is a database of its own, set up by an administrator.
type crew struct {
	*pgtest.Database
	t     *testing.T
	admin *machine
}

func newCrew(t *testing.T) *crew {
	t.Helper()
	server := os.Getenv(pgtest.Variable)
	if server == "" {
		t.Skip("no PostgreSQL: run the tests under .ci/postgres, or set " + pgtest.Variable)
	}
	binary(t) // before the home moves away from the build cache
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA"} {
		t.Setenv(name, t.TempDir()) // where the driver looks for passwords
	}
	db, err := pgtest.New(t.Context(), server)
	succeed(t, err)
	t.Cleanup(func() { succeed(t, db.Drop(context.WithoutCancel(t.Context()))) })
	c := &crew{db, t, newMachine(t)}
	c.admin.Run("team", "init", db.URL(db.Admin))
	return c
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A mate is a member at one machine.
type mate struct {
	*machine
	role string
}

func (c *crew) join(name string, grants ...string) mate {
	c.t.Helper()
	role, err := c.Role(c.t.Context(), name)
	succeed(c.t, err)
	for _, key := range grants {
		c.admin.Run("team", "grant", role, key)
	}
	return c.seat(role, name+"-laptop")
}

func (c *crew) seat(role, machineName string) mate {
	c.t.Helper()
	m := newMachine(c.t)
	m.Vars = append(m.Vars, "AGENT_HISTORY_MACHINE="+machineName)
	m.Run("team", "init", c.URL(role))
	return mate{m, role}
}

// sql connects as a role, as psql would.
func (c *crew) sql(role string) *pgx.Conn {
	c.t.Helper()
	conn, err := pgx.Connect(c.t.Context(), c.URL(role))
	succeed(c.t, err)
	c.t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(c.t.Context())) })
	return conn
}

func column(t *testing.T, conn *pgx.Conn, query string) []string {
	t.Helper()
	rows, _ := conn.Query(t.Context(), query) // the rows repeat the error
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	succeed(t, err)
	return values
}

// say runs a command with some input, and returns all that it printed.
func (m *machine) say(input string, args ...string) (string, error) {
	var out bytes.Buffer
	cmd := m.Command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &out
	err := cmd.Run()
	return out.String(), err
}

// pick returns the values at a path in a command's JSON, sorted.
func (m *machine) pick(path string, args ...string) []string {
	m.t.Helper()
	var values []string
	for _, v := range gjson.Get(m.Run(append(args, "--json")...), path).Array() {
		values = append(values, v.String())
	}
	slices.Sort(values)
	return values
}

func (m *machine) ids() []string {
	m.t.Helper()
	return m.pick("sessions.#.session_id", "sessions", "-n", "0")
}

func (m *machine) finds(args ...string) []string {
	m.t.Helper()
	return m.pick("results.#.session_id", append([]string{"search"}, args...)...)
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// mentions checks that text has each part, and none that starts with "!".
func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if rest, absent := strings.CutPrefix(part, "!"); strings.Contains(text, rest) == absent {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
