package ops

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/salvage"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func upkeepOps() []op.Op {
	return []op.Op{
		op.Define(op.Spec{
			Command: "handoff stats",
			Summary: "Chart the saved handoffs by day, agent and branch.",
			Example: "agent-history handoff stats",
			Effect:  op.ReadOnly,
		}, handoffStats),
		op.Define(op.Spec{
			Command: "handoff list",
			Summary: "List the projects that have saved memory.",
			Details: "A project is idle when nothing was saved in it for 14 days.",
			Example: "agent-history handoff list",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, _ struct{}) (view.Projects, error) {
			overviews, err := a.Memory().Overviews(ctx)
			return view.Projects{Projects: overviews, Store: a.Memory().Path()}, err
		}),
		op.Define(op.Spec{
			Command: "handoff where",
			Summary: "Show the key that this project's memory is kept under, and why.",
			Example: "agent-history handoff where",
			Effect:  op.ReadOnly,
		}, whereIsMemory),
		op.Define(op.Spec{
			Command: "handoff pause",
			Summary: "Stop indexing this project, saving to it and handing it to agents.",
			Example: "agent-history handoff pause --project ~/clients/acme",
			Effect:  op.Saves,
		}, setPaused(true)),
		op.Define(op.Spec{
			Command: "handoff resume",
			Summary: "End a pause.",
			Example: "agent-history handoff resume",
			Effect:  op.Saves,
		}, setPaused(false)),
		op.Define(op.Spec{
			Command: "handoff purge",
			Summary: "Delete this project's handoffs, checkpoints and notes for good.",
			Details: "It asks first. The text is wiped from the store's files. Indexed sessions stay: see forget.",
			Example: "agent-history handoff purge --project shop",
			Effect:  op.Deletes,
		}, purgeMemory),
	}
}

func handoffStats(ctx context.Context, a *app.App, in handoffProject) (view.Stats, error) {
	history, err := a.HandoffHistory(ctx, in.Project, 0, false)
	return view.Stats{Place: history.Place, Stats: memory.StatsOf(history.Handoffs, a.Env.Now().In(a.Env.Zone))}, err
}

func whereIsMemory(ctx context.Context, a *app.App, in handoffProject) (view.Where, error) {
	p, _, err := a.SavedProject(ctx, in.Project)
	if err != nil {
		return view.Where{}, err
	}
	a.NotePredecessors(ctx, p)
	overview, err := a.Memory().Overview(ctx, p)
	return view.Where{Overview: overview, Reason: whyThisKey(a.Env.Lang, p), Store: a.Memory().Path()}, err
}

func whyThisKey(l lang.Language, p project.Project) string {
	switch {
	case p.Key != p.Main:
		return l.Text("it is the repository's origin remote, which all its clones and worktrees share")
	case p.Seen:
		return l.Text("the repository has no origin remote on a host, so the key is the path of its main worktree")
	}
	return l.Text("no git repository is here, so the key is the folder's path")
}

func setPaused(paused bool) func(context.Context, *app.App, handoffProject) (view.Switched, error) {
	return func(ctx context.Context, a *app.App, in handoffProject) (view.Switched, error) {
		p, place, err := a.SavedProject(ctx, in.Project)
		if err == nil && paused {
			p, err = a.ProjectToSave(ctx, in.Project) // a mistyped path must not look like a pause
		}
		if err != nil {
			return view.Switched{}, err
		}
		place.Paused = paused
		changed, err := a.Memory().SetPaused(ctx, p, paused, a.FormerKeys(ctx, p)...)
		return view.Switched{Place: place, Changed: changed}, err
	}
}

type purgeMemoryArgs struct {
	handoffProject
	Key *string `json:"key" help:"the project's key, as handoff where shows it; for one whose folder is gone"`
	Yes bool    `json:"yes" short:"y" help:"do not ask"`
}

func purgeMemory(ctx context.Context, a *app.App, in purgeMemoryArgs) (view.Purged, error) {
	if in.Key != nil && (in.Project != "" || isBlank(in.Key)) { // a blank one must not purge the working folder's
		return view.Purged{}, fail.New(fail.Usage, "name one project").Try("pass either --key or --project")
	}
	p, place, err := a.SavedProject(ctx, cmp.Or(op.Value(in.Key), in.Project))
	purged := view.Purged{Place: place}
	if err != nil {
		return purged, err
	}
	overview, err := a.Memory().Overview(ctx, p)
	if err != nil {
		return purged, err
	}
	if !in.Yes {
		if overview.LastSaved.IsZero() {
			return purged, nil
		}
		question := a.Env.Lang.Sprintf("Delete %s of %s (%s) for good?", view.Holdings(a.Env.Lang, overview), p.Name, p.Key)
		if yes, err := a.Confirm(ctx, question); err != nil || !yes {
			return purged, err
		}
	}
	if purged.Deleted, err = a.Memory().Purge(ctx, p); err != nil {
		return purged, err
	}
	a.NoteSetAside(salvage.Asides(a.Memory().Path()))
	if _, err := os.Lstat(filepath.Join(p.Root, files.ProjectFile)); err == nil {
		a.Notef("%s is never deleted, and still has the project's decisions and failures.", files.ProjectFile)
	}
	return purged, a.Worktree(p).Remove(ctx)
}
