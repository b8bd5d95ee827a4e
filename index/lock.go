package index

import (
	"context"
	"path/filepath"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// writePatience is how long a change that the user asked for waits for a
// refresh in another process.
const writePatience = 2 * time.Minute

// exclusively calls change as the only writer, once no other is at work.
func (ix *Index) exclusively(ctx context.Context, change func() error) error {
	lock, err := ix.db.Lock(ctx, writePatience)
	if err != nil {
		return ix.explain(err)
	}
	if lock == nil {
		return fail.New(fail.Busy, "another process has been writing the index for %v", writePatience).
			Try("try again when its refresh has ended")
	}
	defer lock.Close()
	return ix.explain(change())
}

// explain gives the way out of an error that comes from a full or read-only disk.
func (ix *Index) explain(err error) error {
	if !sqlitefile.Unwritable(err) {
		return err
	}
	return fail.New(fail.Internal, "%w", err).Try("nothing is lost; check that %s can be written and has room", filepath.Dir(ix.path))
}
