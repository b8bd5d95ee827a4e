// Package migrate brings a database of ours to the format that this release
// writes.
//
// A format is a number, and 0 is an empty database. Steps[n] leads from format n
// to n+1, so a new database and an old one get their tables from the same steps.
// Each step commits together with its number: a migration that is killed resumes
// at the step that it was in, and of two processes that migrate at once only one
// runs each step.
//
// A step that has been released never changes. Steps hold up every command, so
// work that grows with the stored text does not belong in one: the step records
// that the work is owed, and the store does it piece by piece afterwards.
package migrate

import (
	"context"
	"fmt"

	"github.com/agent-history/agent-history/internal/base/fail"
)

// A Database is what a [Plan] runs on. Tx is its kind of transaction.
type Database[Tx any] interface {
	// Update calls change as the only writer, and keeps all that it did or nothing.
	Update(ctx context.Context, change func(Tx) error) error
	// Exec runs several statements.
	Exec(ctx context.Context, tx Tx, script string) error
	// Format returns the number that SetFormat last stored, or 0.
	Format(ctx context.Context, tx Tx) (int, error)
	SetFormat(ctx context.Context, tx Tx, format int) error
}

// A Step leads from one format to the next.
type Step[Tx any] struct {
	Script string
	// Then, if set, runs after Script and does what SQL cannot.
	Then func(context.Context, Tx) error
}

// A Plan is all the steps of one kind of database, in order.
type Plan[Tx any] []Step[Tx]

// Format returns the format that the plan leads to.
func (p Plan[Tx]) Format() int { return len(p) }

// Check refuses a database that a later release has written. Errors call it name.
func (p Plan[Tx]) Check(name string, format int) error {
	if format < 0 {
		return fail.New(fail.Refused, "%s has format %d, which no release writes", name, format).
			Try("move it away; it was not changed")
	}
	if format > p.Format() {
		return fail.New(fail.Refused, "%s is from a newer release (format %d; this one reads up to %d)", name, format, p.Format()).
			Try("upgrade agent-history, and restart the agents that run it; nothing was changed")
	}
	return nil
}

// Run takes the steps that db still lacks.
func (p Plan[Tx]) Run(ctx context.Context, name string, db Database[Tx]) error {
	for format := 0; format < p.Format(); {
		err := db.Update(ctx, func(tx Tx) (err error) {
			if format, err = db.Format(ctx, tx); err != nil {
				return err
			}
			if format < 0 || format >= p.Format() {
				return p.Check(name, format)
			}
			format++
			if err := p.step(ctx, db, tx, format); err != nil {
				return fmt.Errorf("bring %s to format %d: %w", name, format, err)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p Plan[Tx]) step(ctx context.Context, db Database[Tx], tx Tx, to int) error {
	step := p[to-1]
	if err := db.Exec(ctx, tx, step.Script); err != nil {
		return err
	}
	if step.Then != nil {
		if err := step.Then(ctx, tx); err != nil {
			return err
		}
	}
	return db.SetFormat(ctx, tx, to)
}
