package web

import (
	"cmp"
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/model"
)

// loadProjects lists those with sessions, and those that have only saved memory.
func loadProjects(v *view) {
	v.loadForm()
	v.Data = read(v, func(ctx context.Context, a *app.App) (table[index.Project], error) {
		var all []index.Project
		listed := map[string]bool{"": true}
		add := func(p index.Project) {
			if !listed[p.Key] {
				all, listed[p.Key] = append(all, p), true
			}
		}
		for _, p := range v.projects {
			add(p)
		}
		saved, err := a.Memory().Overviews(ctx)
		for _, o := range saved {
			add(index.Project{Key: o.ProjectKey, Name: o.Project, Ended: o.LastSaved})
		}
		return tabulate(v, all, "-active",
			textColumn("name", "Project", func(p *index.Project) string { return p.Name }),
			numberColumn("sessions", "Sessions", func(p *index.Project) int { return p.Sessions }),
			numberColumn("active", "Active", func(p *index.Project) int64 { return p.Ended.UnixMilli() }),
		), err
	})
}

func loadProject(v *view) {
	project := v.Query.Get("project")
	worktree := project // a brief prefers the work of one worktree: here, that of the newest session
	v.loadForm()
	for _, p := range v.projects {
		if p.Key == project && !p.Elsewhere {
			worktree = cmp.Or(p.Root, project)
		}
	}
	page := struct {
		Memory   *ops.ProjectMemory
		Brief    *handoff.Brief
		Sessions *table[model.Session]
	}{call(v, ops.GetProjectMemory(), "project", project), call(v, ops.Brief(), "project", worktree), v.sessions()}
	v.Data = page
	if v.Problem == nil {
		v.Title = page.Memory.Name
	}
}
