package ops

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// salvage replaces a damaged index and fills the new one. Another process may
// have done so already.
func (a *App) salvage(ctx context.Context) error {
	done, err := index.Salvage(ctx, a.Env.IndexPath(), a.Env.Now())
	if err != nil {
		return err
	}
	if done.Aside != "" {
		a.Notef("The index was damaged. It is now %s, and %s went from it into a new one.", done.Aside, terminal.Plural(done.Sessions, "session"))
	}
	if err := a.salvageMemory(ctx); err != nil { // what damaged one file may have reached the other
		return err
	}
	_, err = a.FreshIndex(ctx)
	return err
}

// salvageMemory replaces the store of saved memory, if it is damaged.
func (a *App) salvageMemory(ctx context.Context) error {
	done, err := a.Memory().Salvage(ctx)
	if done.Aside != "" {
		a.Notef("Saved memory was damaged. It is now %s, and %s went from it into a new store. Paused projects stay paused.",
			done.Aside, terminal.Plural(done.Entries, "record"))
	}
	return err
}
