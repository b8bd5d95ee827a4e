package app

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
)

// SaveHandoff saves h in the project that arg names. agent is the name that the
// caller gave, if any.
func (a *App) SaveHandoff(ctx context.Context, arg, agent string, h memory.Handoff) (view.Saved, error) {
	p, err := a.ProjectToSave(ctx, arg)
	if err != nil {
		return view.Saved{}, err
	}
	a.ImportFiles(ctx, p) // so that this save is told of a file that it has missed
	h.Meta = a.Author(p, agent)
	if h.BasedOn == "" {
		h.BasedOn = a.base(ctx, p)
	}
	saved, err := a.Memory().SaveHandoff(ctx, p, h)
	if err != nil {
		return view.Saved{}, err
	}
	a.Delivered(p, &saved)
	a.RenderSaved(ctx, p)

	given := saved.Handoff
	if a.Surface != CLI {
		given.Agent = agent // the client's name is only a guess at the agent's
	}
	claims := a.checkClaims(ctx, p, saved.Summary)
	return view.Saved{Handoff: saved, Missed: saved.Missed, Warnings: given.Warnings(a.Env.Lang), Claims: claims}, nil
}

// ShowHandoff returns the handoff with this id, or else the latest, checked
// against the repository.
func (a *App) ShowHandoff(ctx context.Context, arg, id string) (view.Shown, error) {
	p, place, err := a.SavedProject(ctx, arg)
	shown := view.Shown{Place: place}
	if err != nil || a.Withholds(place) {
		return shown, err
	}
	a.ImportFiles(ctx, p)
	if shown.Handoff, err = a.handoffOrLatest(ctx, p, id); err != nil {
		return shown, err
	}
	a.Delivered(p, shown.Handoff)
	if shown.Handoff == nil {
		a.NotePredecessors(ctx, p)
	}
	if h := shown.Handoff; h != nil {
		shown.Missed, shown.Drift = h.Missed, memory.DriftOf(ctx, h.Meta, p.Root, a.Env.Vars)
		shown.Claims = a.checkClaims(ctx, p, h.Summary)
	}
	auto, err := a.Memory().LatestAutosave(ctx, p, "")
	if auto == nil || id != "" {
		return shown, err
	}
	if h := shown.Handoff; h == nil || auto.Saved.Sub(h.Saved) > snapshot.SameSitting {
		shown.Autosave = auto
	}
	return shown, err
}

// handoffOrLatest returns the handoff with this id, or without one the latest, if any.
func (a *App) handoffOrLatest(ctx context.Context, p project.Project, id string) (*memory.Revision, error) {
	if id == "" {
		return a.Memory().LatestHandoff(ctx, p)
	}
	h, err := a.Memory().Handoff(ctx, p, id)
	return &h, err
}

// HandoffHistory returns the newest handoffs, with team those of teammates too.
func (a *App) HandoffHistory(ctx context.Context, arg string, limit int, team bool) (view.History, error) {
	p, place, err := a.SavedProject(ctx, arg)
	if err != nil || a.Withholds(place) {
		return view.History{Place: place}, err
	}
	a.ImportFiles(ctx, p)
	if team {
		handoffs, total, err := a.Memory().TeamHandoffs(ctx, p, limit)
		return view.History{Place: place, Handoffs: handoffs, Total: total}, err
	}
	handoffs, err := a.Memory().Handoffs(ctx, p, limit)
	if err != nil {
		return view.History{}, err
	}
	total, err := a.Memory().CountHandoffs(ctx, p)
	return view.History{Place: place, Handoffs: handoffs, Total: total}, err
}

// SaveCheckpoint saves a note with the brief of the project that arg names, and
// with apply writes both into the project.
func (a *App) SaveCheckpoint(ctx context.Context, arg, note string, apply bool) (result view.SavedCheckpoint, err error) {
	p, err := a.Project(ctx, arg)
	if err != nil {
		return result, err
	}
	if err := a.CheckProjectFolder(a.Pick("--project", "project"), p.Root); err != nil && (apply || !a.isGone(p, arg)) {
		return result, err
	}
	brief, err := a.Brief(ctx, handoff.Query{Project: p, Sessions: BriefSessions})
	if err != nil {
		return result, err
	}
	brief.Checkpoint = nil // the new one takes its place
	brief.Compose(handoff.DefaultBudget, a.Env.Now(), a.Env.Zone)
	checkpoint := memory.Checkpoint{Meta: a.Author(p, ""), Note: note, Brief: brief.Text}
	result.Checkpoint, err = a.Memory().SaveCheckpoint(ctx, p, checkpoint)
	result.File = filepath.Join(p.Root, handoff.FileName)
	if err != nil || !apply {
		return result, err
	}

	change, ours, err := handoff.PlanFile(p.Root, result.Checkpoint)
	if err == nil {
		backups := ""
		if !ours {
			backups = a.Env.BackupDir()
		}
		result.Backup, err = change.Apply(backups)
	}
	if err != nil {
		return result, fmt.Errorf("the checkpoint is saved, but its file is not: %w", err)
	}
	result.Applied = true
	return result, nil
}

// Delivered notes that the caller was given the latest handoff of p, or with nil
// told that there is none. Their next handoff is based on it.
func (a *App) Delivered(p project.Project, latest *memory.Revision) {
	id := memory.NoBase
	if latest != nil {
		id = latest.ID
	}
	a.shared.bases.Store(p.Key, id)
}

// base returns what Delivered noted, or "".
func (a *App) base(ctx context.Context, p project.Project) string {
	stored, _ := a.shared.bases.Load(p.Key)
	id, _ := stored.(string)
	if id == "" || id == memory.NoBase {
		return id
	}
	if _, err := a.Memory().Handoff(ctx, p, id); fail.KindOf(err) == fail.NotFound {
		return memory.NoBase // it has been purged since
	}
	return id
}
