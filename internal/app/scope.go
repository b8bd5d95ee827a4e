package app

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/work/task"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// A Work names a branch, a pull request or both, as a person typed them.
type Work struct {
	Branch      string `json:"branch" help:"only this branch: its name, or some words of it" toolhelp:"-"`
	PullRequest string `json:"pr" help:"only this pull request's work: 123, #123 or its address" toolhelp:"number or URL"`
}

// IsZero reports whether w names nothing.
func (w Work) IsZero() bool { return strings.TrimSpace(w.Branch+w.PullRequest) == "" }

// Narrow returns f for the sessions of that work alone.
func (a *App) Narrow(ctx context.Context, ix *index.Index, f index.Filter, w Work) (index.Filter, error) {
	return a.narrow(ctx, ix, f, w, true)
}

// narrow takes the sessions that merely mention a pull request if mentions is set, or if
// there are no others.
func (a *App) narrow(ctx context.Context, ix *index.Index, f index.Filter, w Work, mentions bool) (_ index.Filter, err error) {
	anyTime := index.Filter{Projects: f.Projects}
	if strings.TrimSpace(w.Branch) != "" {
		if f.Branches, err = a.branches(ctx, ix, anyTime, w.Branch); err != nil {
			return f, err
		}
	}
	if strings.TrimSpace(w.PullRequest) == "" {
		return f, nil
	}
	pr, ok := ref.ParsePullRequest(w.PullRequest)
	if !ok {
		return f, fail.New(fail.Usage, "%s: %.100q is not a pull request", a.Pick("--pr", "pr"), w.PullRequest).
			Try("give its number, as 123 or '#123', or its address")
	}
	sessions, mentioning, err := task.OnPullRequest(ctx, ix, anyTime, pr)
	if mentions || len(sessions) == 0 {
		sessions = append(sessions, mentioning...)
	}
	if len(sessions) == 0 && err == nil {
		a.Notef("No session names pull request #%d. If it was opened outside an agent, give its branch.", pr.Number())
	}
	f.IDs = []string{}
	for _, s := range sessions {
		f.IDs = append(f.IDs, s.ID)
	}
	return f, err
}

// branches returns the few branches that a name means, or the name itself if none.
func (a *App) branches(ctx context.Context, ix *index.Index, f index.Filter, typed string) ([]string, error) {
	const few = 3
	typed = strings.TrimSpace(typed)
	meant, err := task.Branches(ctx, ix, f, typed)
	switch {
	case err != nil, len(meant) == 0:
		return []string{typed}, err
	case len(meant) > few:
		return nil, fail.New(fail.Ambiguous, "%.100q matches %d branches", typed, len(meant)).
			Try("give more of its name, as in: %s", strings.Join(meant[:few], ", "))
	case meant[0] != typed:
		a.Notef("Read %q as the branch %s.", typed, strings.Join(meant, " or "))
	}
	return meant, nil
}

// AimBrief turns q to some work. If no project was named and the caller's has none of that
// work, it is about the one project that has.
func (a *App) AimBrief(ctx context.Context, q *handoff.Query, w Work, projectNamed bool) error {
	ix, err := a.FreshIndex(ctx)
	if err != nil {
		return err
	}
	if !projectNamed {
		key, err := a.projectOfWork(ctx, ix, q.Project.Key, w)
		if err == nil && key != q.Project.Key {
			q.Project, err = a.Project(ctx, key)
		}
		if err != nil {
			return err
		}
	}
	f, err := a.narrow(ctx, ix, index.Filter{Projects: []string{q.Project.Key}}, w, false)
	q.Branches, q.IDs, q.PullRequest = f.Branches, f.IDs, w.number()
	return err
}

func (w Work) number() int {
	pr, _ := ref.ParsePullRequest(w.PullRequest)
	return pr.Number()
}

// projectOfWork returns own, unless that project has no session of some work and another has.
func (a *App) projectOfWork(ctx context.Context, ix *index.Index, own string, w Work) (string, error) {
	quiet := a.ForCall()
	var sessions []model.Session
	for _, projects := range [][]string{{own}, nil} {
		f, err := quiet.narrow(ctx, ix, index.Filter{Projects: projects, Own: true}, w, false)
		if err != nil {
			return "", err
		}
		if sessions, err = ix.Sessions(ctx, f); err != nil {
			return "", err
		}
		if len(sessions) > 0 {
			break
		}
	}
	var keys []string
	for _, s := range sessions {
		if !slices.Contains(keys, s.ProjectKey) {
			keys = append(keys, s.ProjectKey)
		}
	}
	switch len(keys) {
	case 0:
		return own, nil
	case 1:
		return keys[0], nil
	}
	return "", fail.New(fail.Ambiguous, "%d projects have such work", len(keys)).
		Try("pass %s with one of: %s", a.Pick("--project", "project"), strings.Join(keys, ", "))
}
