package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/base/project"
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
			if err := a.Worktree(project.Project{Root: s.Root}).ForgetSession(ctx, s.ID); err != nil {
				a.Notef("Files in %s may still quote the session: %v", s.Root, err)
			}
		}
		if err := a.Memory().ForgetBriefs(ctx, project.Project{Key: s.ProjectKey, Root: s.Root}, s.Started); err != nil {
			return err
		}
	}
	_, err := a.Memory().ForgetSessions(ctx, ids...)
	return errors.Join(err, hookstate.Forget(a.Env, ids...), a.removeReports())
}
