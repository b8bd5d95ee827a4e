package memory

import (
	"database/sql"
	_ "embed"
	"fmt"

	"github.com/agent-history/agent-history/internal/base/migrate"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

var (
	//go:embed schema/1.sql
	schema1 string
	//go:embed schema/2.sql
	schema2 string
)

// migrations returns the steps from an empty file to today's format.
func migrations() migrate.Plan[*sql.Conn] {
	return migrate.Plan[*sql.Conn]{{Script: schema1}, {Script: schema2, Then: sightEarlierSaves}}
}

// pageSize is SQLite's usual.
const pageSize = 4 << 10

func (s *Store) schema() sqlitefile.Schema {
	return sqlitefile.Schema{
		Plan:     migrations(),
		PageSize: pageSize,
		Options:  fmt.Sprintf("_txlock=immediate&_synchronous=FULL&_secure_delete=on&_busy_timeout=%d", s.opts.Patience.Milliseconds()),
		// Without fullfsync macOS leaves a commit in the drive's cache, and without
		// temp_store a VACUUM copies the text outside our home.
		Setup: "PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY",
	}
}
