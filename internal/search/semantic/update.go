package semantic

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/agent-history/agent-history/index"
)

// Pending returns the sessions that are new or have changed since the model last
// saw them, newest first, and how many sessions there are.
func (c *Choice) Pending(ctx context.Context, ix *index.Index) (pending []index.Version, all int, _ error) {
	versions, err := ix.Versions(ctx, index.Filter{})
	for i := 0; i < len(versions) && err == nil; i++ {
		var current bool
		if _, current, err = ix.Vectors(ctx, c.Checksum, &versions[i]); !current {
			pending = append(pending, versions[i])
		}
	}
	return pending, len(versions), err
}

// Update embeds the pending sessions on so many goroutines, and tells progress
// how many are done. Each session is stored by itself, so that a kill loses
// little. One process does this at a time; the others wait their turn.
func (m *Model) Update(ctx context.Context, ix *index.Index, workers int, progress func(done, total int)) error {
	const retry = 200 * time.Millisecond
	lock := flock.New(ix.Path() + ".vectors.lock")
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return err
	}
	defer lock.Close()
	pending, _, err := m.Pending(ctx, ix)
	if err != nil {
		return err
	}
	for i := range pending {
		progress(i, len(pending))
		if err := m.embed(ctx, ix, &pending[i], workers); err != nil {
			return fmt.Errorf("embed session %s: %w", pending[i].ID, err)
		}
	}
	return nil
}

// embed makes a session's vectors. It keeps those of the texts that have not changed.
func (m *Model) embed(ctx context.Context, ix *index.Index, v *index.Version, workers int) error {
	before, _, err := ix.Vectors(ctx, m.Checksum, v)
	if err != nil {
		return err
	}
	known := map[uint64]record{}
	for r := range records(before, m.encoder.Dimensions()) {
		known[r.hash()] = r
	}
	transcript, err := ix.Transcript(ctx, v.Session, index.Prose)
	if err != nil {
		return err
	}
	chunks := chunksOf(transcript.Main())
	made := make([][]byte, len(chunks))
	var group errgroup.Group
	group.SetLimit(workers)
	for i, c := range chunks {
		if r, ok := known[c.hash()]; ok {
			made[i] = r.at(c.n)
		} else if ctx.Err() == nil {
			group.Go(func() error {
				made[i] = newRecord(c, m.encoder.Embed(c.text))
				return nil
			})
		}
	}
	_ = group.Wait() // none fails
	if err := ctx.Err(); err != nil {
		return err
	}
	return ix.KeepVectors(ctx, m.Checksum, v, bytes.Join(made, nil))
}
