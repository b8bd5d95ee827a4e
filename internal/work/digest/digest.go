// Package digest works something out from each of many sessions, and has the index
// keep it for the next time.
package digest

import (
	"cmp"
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// batchSize bounds the encoded digests that are in memory, the time for which the
// index is locked, and the work that is lost when a first run is stopped.
const batchSize = 2000

// A Kind is one way of summing up a session, as a T.
type Kind[T any] struct {
	Name, Basis string      // see [index.Index.Digests]
	Parts       index.Parts // that Make needs

	// Decode reports false for data that is missing, damaged or of no use this time.
	Decode func(s *model.Session, data []byte) (T, bool)
	// Make also returns the data to keep, if any. It runs on all cores, and is bound
	// by the rules of [index.Index.Scan]. It may stop short once the context has ended,
	// since nothing is kept then.
	Make func(s *model.Session, t *model.Transcript) (T, []byte)
}

// Of returns the T of each session. It loads only those whose digests will not do.
func (k *Kind[T]) Of(ctx context.Context, ix *index.Index, sessions []index.Version) ([]T, error) {
	all := make([]T, len(sessions))
	for from := 0; from < len(sessions); from += batchSize {
		to := min(from+batchSize, len(sessions))
		if err := k.fill(ctx, ix, sessions[from:to], all[from:to]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (k *Kind[T]) fill(ctx context.Context, ix *index.Index, sessions []index.Version, results []T) error {
	var (
		missing []model.Session
		places  []int // of the missing, in sessions
	)
	for i, data := range ix.Digests(ctx, k.Name, k.Basis, sessions) {
		var ok bool
		if results[i], ok = k.Decode(&sessions[i].Session, data); !ok {
			missing, places = append(missing, sessions[i].Session), append(places, i)
		}
	}
	made := make([][]byte, len(sessions))
	err := ix.Scan(ctx, missing, k.Parts, func(n int, t *model.Transcript) {
		i := places[n]
		results[i], made[i] = k.Make(&sessions[i].Session, t)
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	ix.KeepDigests(ctx, k.Name, k.Basis, sessions, made)
	return nil
}
