package safefile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/agent-history/agent-history/internal/base/fail"
)

const (
	// lockPatience is far longer than a queue of agents needs to edit a few small files.
	lockPatience = 30 * time.Second
	lockRetry    = 5 * time.Millisecond
)

// Exclusively calls change while no other process or goroutine does so with the
// same home, which holds the lock. A writer that plans and applies within change
// sees what the writer before it wrote. Calls do not nest.
func Exclusively(ctx context.Context, home string, change func() error) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	// Opened for reading only, a pipe in the lock's place would block.
	lock := flock.New(filepath.Join(home, "files.lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return fail.New(fail.Busy, "another agent-history is still writing files").Try("run the command again")
	} else if err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	return change()
}
