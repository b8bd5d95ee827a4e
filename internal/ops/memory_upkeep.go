package ops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/salvage"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
)

func upkeepOps() []Op {
	return []Op{
		Define(Spec{
			Command: "handoff stats",
			Summary: "Chart the saved handoffs by day, agent and branch.",
			Example: "agent-history handoff stats",
			Effect:  ReadOnly,
		}, handoffStats),
		Define(Spec{
			Command: "handoff list",
			Summary: "List the projects that have saved memory.",
			Details: "A project is idle when nothing was saved in it for 14 days.",
			Example: "agent-history handoff list",
			Effect:  ReadOnly,
		}, func(ctx context.Context, app *App, _ struct{}) (view.Projects, error) {
			overviews, err := app.Memory().Overviews(ctx)
			return view.Projects{Projects: overviews, Store: app.Memory().Path()}, err
		}),
		Define(Spec{
			Command: "handoff where",
			Summary: "Show the key that this project's memory is kept under, and why.",
			Example: "agent-history handoff where",
			Effect:  ReadOnly,
		}, whereIsMemory),
		Define(Spec{
			Command: "handoff pause",
			Summary: "Stop indexing this project, saving to it and handing it to agents.",
			Example: "agent-history handoff pause --project ~/clients/acme",
			Effect:  Saves,
		}, setPaused(true)),
		Define(Spec{
			Command: "handoff resume",
			Summary: "End a pause.",
			Example: "agent-history handoff resume",
			Effect:  Saves,
		}, setPaused(false)),
		Define(Spec{
			Command: "handoff purge",
			Summary: "Delete this project's handoffs, checkpoints and notes for good.",
			Details: "It asks first. The text is wiped from the store's files. Indexed sessions stay: see forget.",
			Example: "agent-history handoff purge --project shop",
			Effect:  Deletes,
		}, purgeMemory),
	}
}

func handoffStats(ctx context.Context, app *App, in handoffProject) (view.Stats, error) {
	history, err := app.handoffHistory(ctx, in, 0, false)
	return view.Stats{Place: history.Place, Stats: memory.StatsOf(history.Handoffs, app.Env.Now().In(app.Env.Zone))}, err
}

func whereIsMemory(ctx context.Context, app *App, in handoffProject) (view.Where, error) {
	p, _, err := in.read(ctx, app)
	if err != nil {
		return view.Where{}, err
	}
	overview, err := app.Memory().Overview(ctx, p)
	return view.Where{Overview: overview, Reason: whyThisKey(p), Store: app.Memory().Path()}, err
}

func whyThisKey(p project.Project) string {
	switch {
	case p.Key != p.Main:
		return "it is the repository's origin remote, which all its clones and worktrees share"
	case p.Seen:
		return "the repository has no origin remote on a host, so the key is the path of its main worktree"
	}
	return "no git repository is here, so the key is the folder's path"
}

func setPaused(paused bool) func(context.Context, *App, handoffProject) (view.Switched, error) {
	return func(ctx context.Context, app *App, in handoffProject) (view.Switched, error) {
		p, place, err := in.read(ctx, app)
		if err == nil && paused {
			p, err = in.write(ctx, app) // a mistyped path must not look like a pause
		}
		if err != nil {
			return view.Switched{}, err
		}
		place.Paused = paused
		changed, err := app.Memory().SetPaused(ctx, p, paused)
		return view.Switched{Place: place, Changed: changed}, err
	}
}

type purgeMemoryArgs struct {
	handoffProject
	Yes bool `json:"yes" short:"y" help:"do not ask"`
}

func purgeMemory(ctx context.Context, app *App, in purgeMemoryArgs) (view.Purged, error) {
	p, place, err := in.read(ctx, app)
	purged := view.Purged{Place: place}
	if err != nil {
		return purged, err
	}
	overview, err := app.Memory().Overview(ctx, p)
	if err != nil {
		return purged, err
	}
	if !in.Yes {
		if overview.LastSaved.IsZero() {
			return purged, nil
		}
		question := fmt.Sprintf("Delete %s of %s (%s) for good?", view.Holdings(overview), p.Name, p.Key)
		if yes, err := app.Confirm(ctx, question); err != nil || !yes {
			return purged, err
		}
	}
	if purged.Deleted, err = app.Memory().Purge(ctx, p); err != nil {
		return purged, err
	}
	app.noteSetAside(salvage.Asides(app.Memory().Path()))
	if _, err := os.Lstat(filepath.Join(p.Root, files.ProjectFile)); err == nil {
		app.Notef("%s is never deleted, and still has the project's decisions and failures.", files.ProjectFile)
	}
	return purged, app.worktree(p).Remove(ctx)
}
