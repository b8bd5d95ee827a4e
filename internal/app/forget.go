package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/model"
)

// Erase leaves the index to the last: while it has the sessions, the command can
// be repeated.
func (a *App) Erase(ctx context.Context, ix *index.Index, sessions []model.Session, damaged []string) error {
	for _, file := range damaged {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if len(sessions) == 0 {
		return nil
	}
	if err := a.forgetDerived(ctx, sessions); err != nil {
		return err
	}
	if err := ix.Forget(ctx, sessions); err != nil {
		return err
	}
	a.rewriteFiles(ctx, sessions)
	a.forgetOnServer(ctx, ix, sessions)
	return nil
}

// NoteSetAside warns that deleted text may remain in these files. They are never
// deleted unasked, since they may hold the last copy of what a salvage could not read.
func (a *App) NoteSetAside(files []string) {
	if len(files) > 0 {
		a.Notef("Damaged stores that were set aside may still hold the text: %s. `agent-history forget --damaged --apply` deletes them.",
			strings.Join(files, ", "))
	}
}

// forgetDerived removes what was made from the sessions, and may quote them.
func (a *App) forgetDerived(ctx context.Context, sessions []model.Session) error {
	var ids []string
	for _, s := range sessions {
		if s.Owner == "" {
			ids = append(ids, s.ID)
			left, err := a.Worktree(project.Project{Root: s.Root}).ForgetSession(ctx, s.ID)
			if len(left) > 0 || err != nil {
				a.Notef("Files in %s may still quote the session: %v", s.Root, cmp.Or[any](err, strings.Join(left, ", ")))
			}
		}
		if err := a.Memory().ForgetBriefs(ctx, project.Project{Key: s.ProjectKey, Root: s.Root}, s.Started); err != nil {
			return err
		}
	}
	_, err := a.Memory().ForgetSessions(ctx, ids...)
	return errors.Join(err, hookstate.Forget(a.Env, ids...), a.removeReports())
}

// rewriteFiles writes the memory files anew in the worktrees of sessions that have
// left the index, and names a PROJECT.ftmd that stays as it was, or its backup.
func (a *App) rewriteFiles(ctx context.Context, sessions []model.Session) {
	done := make(map[string]bool)
	for _, s := range sessions {
		if s.Owner != "" || done[s.Root] || !isFolder(s.Root) {
			continue
		}
		done[s.Root] = true
		tree := a.Worktree(project.Of(s.Root, ""))
		var left []string
		var written []files.Written
		if formats, _ := tree.Formats(ctx); len(formats) > 0 {
			written, _ = a.WriteFiles(ctx, tree.Project, formats) // what matters of a failure is named below
		}
		for _, w := range written {
			if w.Backup != "" {
				left = append(left, w.Backup)
			}
		}
		rewritten := slices.ContainsFunc(written, func(w files.Written) bool { return w.File == files.ProjectFile })
		if !rewritten && tree.WroteProjectFile() {
			left = append(left, files.ProjectFile)
		}
		if len(left) > 0 {
			a.Notef("Files in %s may still quote the session: %v", s.Root, strings.Join(left, ", "))
		}
	}
}
