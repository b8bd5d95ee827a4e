package index

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// applicationID marks a database as ours: "AHIX".
const applicationID = 0x41484958

// formatVersion covers the schema, the encoding of blocks and the terms.
// Raising it takes a step in migrate that keeps all that an older store holds.
const formatVersion = 1

// pageSize is four times SQLite's usual: most bytes are in large blobs, and the
// whole schema fits the first page.
const pageSize = 16 << 10

//go:embed schema.sql
var schema string

// migrate brings the store to the current format, and leaves a newer one alone.
func (ix *Index) migrate(ctx context.Context) error {
	var version int
	if err := queryRow(ctx, ix.db, "PRAGMA user_version").Scan(&version); err != nil {
		return fmt.Errorf("open the index %s: %w", ix.path, err)
	}
	if version > formatVersion {
		return fail.New(fail.Refused, "the index %s has format %d, and this release reads up to %d", ix.path, version, formatVersion).
			Try("upgrade agent-history; the index was not changed")
	}
	return nil
}
