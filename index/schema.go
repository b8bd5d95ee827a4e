package index

import (
	"database/sql"
	_ "embed"

	"github.com/agent-history/agent-history/internal/base/migrate"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// applicationID marks a database as ours: "AHIX".
const applicationID = 0x41484958

// pageSize is four times SQLite's usual, because most bytes are in large blobs.
const pageSize = 16 << 10

// A reader keeps few pages: reading one again from the system's cache costs a fifth of
// the first use of the memory for it. A writer's changes should fit in its cache.
const readerCache, writerCache = "PRAGMA cache_size = 24", "PRAGMA cache_size = 512"

var (
	//go:embed schema/1.sql
	schema1 string
	//go:embed schema/2.sql
	schema2 string
)

func schema() sqlitefile.Schema {
	return sqlitefile.Schema{
		Plan:          migrate.Plan[*sql.Conn]{{Script: schema1}, {Script: schema2}},
		PageSize:      pageSize,
		ApplicationID: applicationID,
		Options:       "_busy_timeout=10000&_synchronous=NORMAL&_mutex=no&_stmt_cache_size=16",
		Setup:         readerCache,
	}
}
