package team

import (
	"context"
	_ "embed"

	"github.com/jackc/pgx/v5"

	"github.com/agent-history/agent-history/internal/base/migrate"
)

//go:embed schema/1.sql
var schema1 string

// migrations returns the steps from an empty database to today's format, which
// covers the tables, the records and the terms. A release refuses a server of a
// later format, so a new step makes the whole team upgrade.
func migrations() migrate.Plan[pgx.Tx] { return migrate.Plan[pgx.Tx]{{Script: schema1}} }

// database implements [migrate.Database].
type database struct {
	conn    *pgx.Conn
	created bool // it had no format before
}

func (d *database) Update(ctx context.Context, change func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, d.conn, func(tx pgx.Tx) error {
		if err := d.Exec(ctx, tx, "SELECT pg_advisory_xact_lock(hashtext('agent_history'))"); err != nil {
			return err
		}
		return change(tx)
	})
}

func (*database) Exec(ctx context.Context, tx pgx.Tx, script string) error {
	_, err := tx.Exec(ctx, script)
	return err
}

func (*database) Format(ctx context.Context, tx pgx.Tx) (format int, _ error) {
	var exists bool
	err := tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'agent_history')").Scan(&exists)
	if err == nil && exists {
		err = tx.QueryRow(ctx, "SELECT version FROM agent_history.format").Scan(&format)
	}
	return format, err
}

func (d *database) SetFormat(ctx context.Context, tx pgx.Tx, format int) error {
	d.created = d.created || format == 1
	_, err := tx.Exec(ctx, "WITH old AS (DELETE FROM agent_history.format) INSERT INTO agent_history.format VALUES ($1)", format)
	return err
}
