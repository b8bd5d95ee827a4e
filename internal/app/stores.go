package app

import (
	"context"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/memory"
)

// Memory returns the store of what people and agents have saved.
func (a *App) Memory() *memory.Store { return a.shared.memory }

// Index returns the index, brought up to date. In a server with a large history
// it may be a moment behind, see [App.FreshIndex]. Where a refresh fails or takes
// too long, it returns what there is and leaves a note.
func (a *App) Index(ctx context.Context) (*index.Index, error) { return a.refreshed(ctx, staleAfter) }

// FreshIndex is [App.Index] for a reader of the running session's last lines.
func (a *App) FreshIndex(ctx context.Context) (*index.Index, error) { return a.refreshed(ctx, 0) }

func (a *App) refreshed(ctx context.Context, maxAge time.Duration) (*index.Index, error) {
	r, err := a.refresher(ctx)
	if err != nil {
		return nil, err
	}
	return r.ix, r.catchUp(ctx, a, maxAge)
}

// StoredIndex returns the index as it is, without a refresh.
func (a *App) StoredIndex(ctx context.Context) (*index.Index, error) {
	r, err := a.refresher(ctx)
	if err != nil {
		return nil, err
	}
	return r.ix, nil
}

// RefreshOptions says what the user wants read: the adapters with their roots,
// less the projects that are excluded or paused. The settings are read each
// time, so that a running server follows them.
func (a *App) RefreshOptions(ctx context.Context) (index.RefreshOptions, error) {
	settings, err := a.Env.Settings()
	if err != nil {
		return index.RefreshOptions{}, err
	}
	readers, err := agent.Adapters(a.Env, settings.Roots)
	if err != nil {
		return index.RefreshOptions{}, err
	}
	pauses, err := a.Memory().Pauses(ctx)
	if err != nil {
		return index.RefreshOptions{}, err
	}
	excludes, err := a.excluder(ctx, settings.Exclude)
	if err != nil {
		return index.RefreshOptions{}, err
	}
	opts := index.RefreshOptions{Adapters: readers, Unmasked: !a.Env.Redact(), Checks: adapters.Checks(settings.Checks)}
	opts.Exclude = func(folder string, known index.Project) bool {
		return pauses.Cover(projectOf(known), known.FormerKeys()...) || excludes(folder, known)
	}
	return opts, nil
}
