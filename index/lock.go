package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// lockRetry is how often a process that waits to write asks again.
const lockRetry = 10 * time.Millisecond

// newLock returns the lock that a writer holds. The system releases it when
// the process dies. Opened for reading only, a pipe in its place would block.
func newLock(path string) *flock.Flock {
	return flock.New(path+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR))
}

// lock takes the writer's lock, waiting for it at most for patience. It
// returns nil if another process still has it then.
func (ix *Index) lock(ctx context.Context, patience time.Duration) (*flock.Flock, error) {
	lock := newLock(ix.path)
	for began := time.Now(); ; time.Sleep(lockRetry) {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("lock the index: %w", err)
		}
		if locked {
			return lock, nil
		}
		if err := ctx.Err(); err != nil || time.Since(began) >= patience {
			return nil, err
		}
	}
}

// writePatience is how long a change that the user asked for waits for a
// refresh in another process.
const writePatience = 2 * time.Minute

// exclusively calls change as the only writer, once no other is at work.
func (ix *Index) exclusively(ctx context.Context, change func() error) error {
	lock, err := ix.lock(ctx, writePatience)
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
