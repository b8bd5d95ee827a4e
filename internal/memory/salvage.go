package memory

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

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
	damaged := func() (bool, error) {
		if err := s.Check(ctx); !errors.Is(err, ErrDamaged) {
			return false, err
		}
		return true, s.Close()
	}
	if is, err := damaged(); err != nil || !is {
		return done, err
	}
	done.Aside, err = salvage.Run(ctx, s.Path(), s.schema(), s.opts.Now(), salvage.Job{
		Damaged: damaged,
		Copy: func(old *sql.DB, path string) error {
			opts := s.opts
			opts.Dir = filepath.Dir(path)
			to := Open(opts)
			err := to.write(ctx, func(tx *sql.Tx) (err error) {
				done.Entries, err = carryOver(ctx, tx, old)
				return err
			})
			if err == nil {
				err = s.repeatPauses(ctx, to)
			}
			return errors.Join(err, to.Close(), s.Close())
		},
	})
	if err != nil {
		return Salvaged{}, err
	}
	return done, nil
}

// carryOver inserts the entries of db that are whole.
func carryOver(ctx context.Context, tx *sql.Tx, db *sql.DB) (carried int, failed error) {
	var row int64
	var kind Kind
	var data []byte
	salvage.Scan(ctx, db, "entry", "rowid, kind, data", &row, []any{&row, &kind, &data}, func() {
		var m Meta
		if json.Unmarshal(data, &m) == nil && failed == nil {
			var added bool
			added, failed = insertRow(ctx, tx, kind, &m, data)
			if added {
				carried++
			}
		}
	})
	return carried, failed
}

func unreadable(kind Kind) error { return fmt.Errorf("an entry of kind %.20q is %w", kind, ErrDamaged) }
