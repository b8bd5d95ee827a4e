package analytics

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/task"
	"github.com/agent-history/agent-history/model"
)

// A Work is one task: the sessions that a plan, a handoff, a pull request, an issue or a
// topic branch holds together. Its totals are those of the period.
type Work struct {
	// Title is that of a pull request that it opened, or else the task's.
	Title   string `json:"title"`
	Project string `json:"project"`
	Branch  string `json:"branch,omitempty"` // empty on the trunk
	Totals
	Commits      int      `json:"commits"`
	PullRequests int      `json:"pull_requests"` // opened
	SessionIDs   []string `json:"session_ids"`   // the costliest first
}

// deliver counts commits and pull requests.
func (c *cell) deliver(made []work.Delivery) {
	const longestTitle = 100
	for _, d := range made {
		switch d.Kind {
		case work.Commit:
			c.commits++
		case work.PullRequest:
			c.pullRequests++
			c.opening = strings.Clone(plain.Line(d.Title, longestTitle))
		case work.Push:
		}
	}
}

// tasks says to which task each session belongs.
type tasks map[*model.Session]*task.Heading

func tasksOf(ctx context.Context, ix *index.Index, versions []index.Version) (tasks, error) {
	sessions := make([]*model.Session, len(versions))
	for i := range versions {
		sessions[i] = &versions[i].Session
	}
	return task.Headings(ctx, ix, sessions)
}

// works returns the n costliest tasks of the cells, and how many there are.
func works(cells []*cell, taskOf tasks, n int) ([]Work, int) {
	piles := sortInto(cells, func(c *cell) *task.Heading { return taskOf[c.session] })
	slices.SortStableFunc(piles, costliest)
	var all []Work
	for _, p := range first(piles, n) {
		all = append(all, workOf(p))
	}
	return all, len(piles)
}

func workOf(p *pile[*task.Heading]) Work {
	w := Work{Project: p.cells[0].session.Project, Branch: p.key.Branch, Totals: p.Totals}
	for _, c := range p.cells {
		w.Commits, w.PullRequests = w.Commits+c.commits, w.PullRequests+c.pullRequests
		w.Title = cmp.Or(w.Title, c.opening)
	}
	w.Title = cmp.Or(w.Title, p.key.Title)
	sessions := sortInto(p.cells, func(c *cell) *model.Session { return c.session })
	slices.SortStableFunc(sessions, costliest)
	for _, s := range sessions {
		w.SessionIDs = append(w.SessionIDs, s.key.ID)
	}
	return w
}
