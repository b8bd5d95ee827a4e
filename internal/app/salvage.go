package app

import (
	"context"
	"errors"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
)

// WithSalvage calls run. If that meets a damaged store, it replaces the store and
// calls run again.
func (a *App) WithSalvage(ctx context.Context, run func() error) error {
	err := run()
	if errors.Is(err, memory.ErrDamaged) {
		if err = a.SalvageMemory(ctx); err == nil {
			err = run()
		}
	}
	if index.IsDamage(err) {
		if err = a.Salvage(ctx); err == nil {
			err = run()
		}
	}
	return err
}

// Salvage replaces a damaged index and fills the new one. Another process may
// have done so already.
func (a *App) Salvage(ctx context.Context) error {
	done, err := index.Salvage(ctx, a.Env.IndexPath(), a.Env.Now())
	if err != nil {
		return err
	}
	if done.Aside != "" {
		a.Notef("The index was damaged. It is now %s, and %s went from it into a new one.", done.Aside, terminal.Plural(done.Sessions, "session"))
	}
	if err := a.SalvageMemory(ctx); err != nil { // what damaged one file may have reached the other
		return err
	}
	_, err = a.FreshIndex(ctx)
	return err
}

// SalvageMemory replaces the store of saved memory, if it is damaged.
func (a *App) SalvageMemory(ctx context.Context) error {
	done, err := a.Memory().Salvage(ctx)
	if done.Aside != "" {
		a.Notef("Saved memory was damaged. It is now %s, and %s went from it into a new store. Paused projects stay paused.",
			done.Aside, terminal.Plural(done.Entries, "record"))
	}
	return err
}
