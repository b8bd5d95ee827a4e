package index

import (
	"context"
	"database/sql"
	_ "embed"
	"fmt"

	"github.com/agent-history/agent-history/internal/base/migrate"
)

// applicationID marks a database as ours: "AHIX".
const applicationID = 0x41484958

// pageSize is four times SQLite's usual, because most bytes are in large blobs.
const pageSize = 16 << 10

var (
	//go:embed schema/1.sql
	schema1 string
	//go:embed schema/2.sql
	schema2 string
)

// migrations returns the steps from an empty file to today's format.
func migrations() migrate.Plan[*sql.Conn] {
	return migrate.Plan[*sql.Conn]{{Script: schema1}, {Script: schema2}}
}

// migrate brings the store to the current format, and leaves a newer one alone.
func (ix *Index) migrate(ctx context.Context) error {
	format, err := migrate.UserVersion(ctx, ix.db)
	if err != nil {
		return fmt.Errorf("open the index %s: %w", ix.path, err)
	}
	plan := migrations()
	if format >= plan.Format() {
		return plan.Check(ix.name(), format)
	}
	return ix.exclusively(ctx, func() error { return plan.Run(ctx, ix.name(), migrate.SQLite{DB: ix.db}) })
}

// name is what errors call the store.
func (ix *Index) name() string { return "the index " + ix.path }
