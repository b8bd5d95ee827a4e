// Package pgtest gives tests and benchmarks a database on a real PostgreSQL.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Variable names the environment variable with the URL of a scratch server, for
// a role that may create roles and databases. .ci/postgres starts one.
const Variable = "AGENT_HISTORY_TEST_POSTGRES"

// Password is that of every role.
const Password = "pw-" + "of-a-test"

// A Database is a new database, owned by a role without any special power.
type Database struct {
	Admin string // that role

	server *url.URL
	name   string
	roles  []string
}

// New creates a database on the server at a URL.
func New(ctx context.Context, server string) (*Database, error) {
	u, err := url.Parse(server)
	if err != nil {
		return nil, fmt.Errorf("%s is not a URL", Variable)
	}
	d := &Database{server: u, name: "t" + strings.ToLower(rand.Text()[:8])}
	if d.Admin, err = d.Role(ctx, "admin"); err != nil {
		return nil, err
	}
	return d, d.Exec(ctx, "CREATE DATABASE "+d.name+" OWNER "+d.Admin)
}

// Role creates a role that can log in, and returns its name, which starts with name.
func (d *Database) Role(ctx context.Context, name string) (string, error) {
	role := name + "_" + d.name
	d.roles = append(d.roles, role)
	return role, d.Exec(ctx, "CREATE ROLE "+role+" LOGIN PASSWORD '"+Password+"'")
}

// URL returns the database's URL for a role, with the password.
func (d *Database) URL(role string) string {
	u := *d.server
	u.User, u.Path = url.UserPassword(role, Password), "/"+d.name
	return u.String()
}

// Exec runs statements as the server's own role, outside the database.
func (d *Database) Exec(ctx context.Context, statements ...string) error {
	conn, err := pgx.Connect(ctx, d.server.String())
	if err != nil {
		return err
	}
	for i := 0; i < len(statements) && err == nil; i++ {
		_, err = conn.Exec(ctx, statements[i])
	}
	return errors.Join(err, conn.Close(ctx))
}

// Drop removes the database and its roles.
func (d *Database) Drop(ctx context.Context) error {
	return d.Exec(ctx, "DROP DATABASE "+d.name+" WITH (FORCE)", "DROP ROLE "+strings.Join(d.roles, ", "))
}
