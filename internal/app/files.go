package app

import (
	"context"
	"os"
	"slices"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/model"
)

// Worktree returns the memory files of p.
func (a *App) Worktree(p project.Project) files.Worktree {
	return files.Worktree{Env: a.Env, Store: a.Memory(), Project: p}
}

// ImportFiles takes in the memory files that others wrote. Trouble costs only those.
func (a *App) ImportFiles(ctx context.Context, p project.Project) {
	if err := a.Worktree(p).Import(ctx); err != nil {
		a.Notef("The project's memory files were not read: %v", err)
	}
}

// WriteFiles writes the state of the work on p in the given formats.
func (a *App) WriteFiles(ctx context.Context, p project.Project, formats []files.Format) ([]files.Written, error) {
	s, err := a.Snapshot(ctx, p, "")
	if err != nil {
		return nil, err
	}
	return a.Worktree(p).Write(ctx, s, formats)
}

// RenderSaved follows a save, which stands whatever becomes of the files.
func (a *App) RenderSaved(ctx context.Context, p project.Project) {
	formats, err := a.Worktree(p).Formats(ctx)
	if len(formats) > 0 && isFolder(p.Root) {
		var written []files.Written
		written, err = a.WriteFiles(ctx, p, formats)
		for _, w := range written {
			if w.Backup != "" {
				a.Notef("What others wrote in %s was imported, and is kept as %s.", w.File, w.Backup)
			}
		}
	}
	if err != nil {
		a.Notef("It is saved, but not in every file: %v", err)
	}
}

// PlanPointer plans the line for each instruction file that an agent reads. Only
// Codex, which falls back to no other agent's, gets a new one: none that would
// hide a file, now or later, unless Codex is installed.
func (a *App) PlanPointer(p project.Project, line string) (changes []safefile.Change, err error) {
	layout := instructions.Layout{Env: a.Env, Project: p}
	for _, agent := range model.Sources() {
		path := layout.Target(agent, instructions.Project)
		_, err := os.Lstat(path)
		missing := err != nil
		opening, costs := layout.Opening(path) // the diff shows it
		if missing && (agent != model.Codex || len(costs) > 0 && !layout.Installed(agent)) {
			continue
		}
		c, err := safefile.Edit(p.Root, path, func(old []byte) ([]byte, error) {
			if missing {
				old = []byte(opening)
			}
			return safefile.Named("handoff").Replace(old, line)
		})
		if err != nil {
			return nil, err
		}
		if c.Changes() && !slices.ContainsFunc(changes, func(have safefile.Change) bool { return have.Target == c.Target }) {
			changes = append(changes, c)
		}
	}
	return changes, nil
}
