package memory

import (
	"database/sql"
	_ "embed"

	"github.com/agent-history/agent-history/internal/base/migrate"
)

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
