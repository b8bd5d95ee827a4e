package memory

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/salvage"
)

// ErrDamaged is in the chain of an error that [Store.Salvage] can put right.
var ErrDamaged = errors.New("damaged")

// Salvaged says what became of a damaged store.
type Salvaged struct {
	Aside   string // where the damaged file now is; empty if it was not damaged
	Entries int    // that were carried over
}

// Salvage replaces the store, if it is damaged, with one that holds every entry
// that can still be read. The damaged file is set aside and never deleted. A
// paused project stays paused even if nothing can be read.
func (s *Store) Salvage(ctx context.Context) (done Salvaged, err error) {
	if err := s.Check(ctx); !errors.Is(err, ErrDamaged) {
		return done, err
	}
	lock := flock.New(s.Path()+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR))
	defer lock.Close()
	if _, err = lock.TryLockContext(ctx, 10*time.Millisecond); err == nil {
		if err := s.Check(ctx); !errors.Is(err, ErrDamaged) {
			return done, err // replaced while we waited
		}
		done, err = s.replace(ctx)
	}
	if err != nil {
		return Salvaged{}, fail.New(fail.Internal, "%s is damaged, and salvaging it failed: %w", s.Path(), err).
			Try("it was not changed; make room for a second copy beside it, and try again")
	}
	return done, nil
}

func (s *Store) replace(ctx context.Context) (done Salvaged, err error) {
	opts := s.opts
	opts.Dir = s.Path() + ".salvage"
	if err := os.RemoveAll(opts.Dir); err != nil { // of a salvage that was killed
		return done, err
	}
	defer os.RemoveAll(opts.Dir)
	to := Open(opts)
	defer to.Close()
	if err := errors.Join(to.write(ctx, func(*sql.Tx) error { return nil }), to.Close()); err != nil {
		return done, err
	}
	// The mended copy reads past a bad first page; only the file itself has its log.
	mended := to.Path() + ".mended"
	if err := salvage.Mend(mended, s.Path(), to.Path()); err != nil {
		return done, err
	}
	err = to.write(ctx, func(tx *sql.Tx) error {
		if done.Entries, err = carryOver(ctx, tx, uri(s.Path(), "mode=rw")); err == nil && done.Entries == 0 {
			done.Entries, err = carryOver(ctx, tx, uri(mended, "immutable=1"))
		}
		return errors.Join(err, ctx.Err())
	})
	if err == nil {
		err = s.repeatPauses(ctx, to)
	}
	// The copy goes first: once the store is sound, nothing would come back for its text.
	if err := errors.Join(err, to.Close(), s.Close(), os.Remove(mended)); err != nil {
		return done, err
	}
	done.Aside, err = salvage.Replace(s.Path(), to.Path(), s.opts.Now())
	return done, err
}

// carryOver inserts the entries of the database at address that are whole.
func carryOver(ctx context.Context, tx *sql.Tx, address string) (carried int, failed error) {
	db, err := sql.Open("sqlite3", address)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	salvage.Settle(ctx, db)
	var row int64
	var kind Kind
	var data []byte
	salvage.Scan(ctx, db, "entry", "rowid, kind, data", &row, []any{&row, &kind, &data}, func() {
		var m Meta
		if json.Unmarshal(data, &m) == nil && failed == nil {
			var added bool
			if added, failed = insertRow(ctx, tx, kind, &m, data); added {
				carried++
			}
		}
	})
	return carried, failed
}

func unreadable(kind Kind) error { return fmt.Errorf("an entry of kind %.20q is %w", kind, ErrDamaged) }
