package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
)

// HandoffOrLatest returns the handoff with this id, or without one the latest, if any.
func (a *App) HandoffOrLatest(ctx context.Context, p project.Project, id string) (*memory.Revision, error) {
	if id == "" {
		return a.Memory().LatestHandoff(ctx, p)
	}
	h, err := a.Memory().Handoff(ctx, p, id)
	return &h, err
}

// Author returns the start of an entry that the caller saves in p: who they
// are, and what is checked out. agent is the name that they gave, if any.
func (a *App) Author(p project.Project, agent string) memory.Meta {
	if strings.TrimSpace(agent) == "" {
		agent = a.Pick(memory.Person, a.Client)
	}
	head := project.HeadOf(p.Root)
	return memory.Meta{Agent: agent, Branch: head.Branch, Commit: head.Commit}
}

// savedProjects returns the projects with saved memory that an argument names: by
// key, by name, or by the folder that they were last saved from.
func (a *App) savedProjects(ctx context.Context, arg string) (found []index.Project) {
	overviews, _ := a.Memory().Overviews(ctx) // a damaged store is reported by what reads it
	for _, o := range overviews {
		if o.ProjectKey == arg || strings.EqualFold(o.Project, arg) || !IsWord(arg) && o.Root == project.Clean(a.Env.Abs(arg)) {
			found = append(found, index.Project{Key: o.ProjectKey, Name: o.Project, Root: o.Root})
		}
	}
	return found
}

// IsWord reports whether a project argument could be a name.
func IsWord(arg string) bool { return strings.Trim(arg, ".~") != "" && !strings.ContainsAny(arg, `/\`) }

// Withholds reports whether the caller is to get nothing of a paused project.
func (a *App) Withholds(place view.Place) bool { return place.Paused && a.Surface == MCP }

// CheckProjectFolder refuses what cannot be a project. A client that starts its
// servers in the home folder would otherwise pool all projects' memory there.
func (a *App) CheckProjectFolder(argument, dir string) error {
	const hint = "give the absolute path of the project's own folder"
	if !filepath.IsAbs(dir) {
		return fail.New(fail.Usage, "%s: %.200q is not an absolute path", argument, dir).Try(hint)
	}
	folder, err := os.Stat(dir)
	if err != nil || !folder.IsDir() {
		return fail.New(fail.Usage, "%s: %.200q is not an existing folder", argument, dir).Try(hint)
	}
	resolved, _ := filepath.EvalSymlinks(a.Env.Home) // without a home, nothing is above it
	for _, home := range []string{a.Env.Home, resolved} {
		for last := ""; filepath.IsAbs(home) && home != last; last, home = home, filepath.Dir(home) {
			if above, err := os.Stat(home); err == nil && os.SameFile(folder, above) {
				return fail.New(fail.Usage, "%s: %.200q is the home folder or above it, not a project", argument, dir).Try(hint)
			}
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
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

// Base returns what Delivered noted, or "".
func (a *App) Base(ctx context.Context, p project.Project) string {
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

// CloseTasks finishes the open tasks that have this id or this very text.
func (a *App) CloseTasks(ctx context.Context, p project.Project, task string) (closed []memory.NoteState, err error) {
	const shortestID = 4
	open, err := a.Memory().Notes(ctx, p, memory.NoteQuery{Types: []memory.NoteType{memory.Task}, Branch: project.HeadOf(p.Root).Branch})
	open = slices.DeleteFunc(open, func(n memory.NoteState) bool {
		return !strings.EqualFold(n.Text, task) && (len(task) < shortestID || !strings.HasPrefix(n.ID, task))
	})
	for _, n := range open {
		if n, err = a.Memory().ChangeNote(ctx, p, memory.Change{Meta: a.Author(p, ""), Note: n.ID, Action: memory.Finish}); err != nil {
			break
		}
		closed = append(closed, n)
	}
	return closed, err
}
