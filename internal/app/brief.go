package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/handoff/resume"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

const (
	// gitPatience is what a brief waits for git. A status of a very large
	// repository with a cold cache takes about that.
	gitPatience = 3 * time.Second
	// hookGitPatience is that for a hook, which an agent waits for.
	hookGitPatience = 300 * time.Millisecond
	// BriefSessions is how many sessions the usual brief covers.
	BriefSessions = 2
)

// Brief gathers a brief from history up to its last line, and checks it against
// the repository. It is not yet composed.
func (a *App) Brief(ctx context.Context, q handoff.Query) (handoff.Brief, error) {
	ix, err := a.FreshIndex(ctx)
	if err != nil {
		return handoff.Brief{}, err
	}
	brief, err := a.gather(ctx, ix, &q)
	if err != nil {
		return brief, err
	}
	if brief.Empty() {
		a.NoteEmpty(ctx, ix, index.Filter{Sources: q.Sources, Projects: []string{q.Project.Key}, Branches: q.Branches, IDs: q.IDs})
	}
	a.verify(ctx, &brief)
	return brief, nil
}

// Brief is [App.Brief] without a refresh. It returns nil if nothing has happened
// after since, and with an error, what it could gather.
func (l *Live) Brief(ctx context.Context, q handoff.Query, since time.Time) (*handoff.Brief, error) {
	q.Project = l.Project
	if l.Index != nil { // only the index knows which sessions were forgotten
		q.Fresh = l.recent(ctx, q.Exclude, q.Sessions)
	}
	// What is left takes milliseconds, and is worth having after a slow read too.
	ctx = context.WithoutCancel(ctx)
	brief, err := l.app.gather(ctx, l.Index, &q)
	if !hasNews(&brief, since) {
		return nil, err
	}
	l.app.verify(ctx, &brief)
	return &brief, err
}

func hasNews(b *handoff.Brief, since time.Time) bool {
	if since.IsZero() {
		return !b.Empty()
	}
	return b.Handoff != nil && b.Handoff.Saved.After(since) || b.Checkpoint != nil && b.Checkpoint.Saved.After(since) ||
		slices.ContainsFunc(b.Decisions, func(n memory.NoteState) bool { return n.Saved.After(since) }) ||
		slices.ContainsFunc(b.Sessions, func(f handoff.Facts) bool { return f.Ended.After(since) })
}

// gather narrows q to the agents that are turned on, and answers it from the
// index, saved memory and the project's memory files.
func (a *App) gather(ctx context.Context, ix *index.Index, q *handoff.Query) (handoff.Brief, error) {
	filter, err := a.sourceFilter(q.Sources)
	if err != nil {
		return handoff.Brief{}, err
	}
	q.Sources, q.Now = filter.Sources, a.Env.Now()
	a.ImportFiles(ctx, q.Project)
	return handoff.Gather(ctx, ix, a.Memory(), *q)
}

// verify leaves a note where git should have had an answer and had none. A hook's
// brief simply goes without.
func (a *App) verify(ctx context.Context, brief *handoff.Brief) {
	patience := gitPatience
	if a.Surface == Hook {
		patience = hookGitPatience
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := brief.Verify(ctx, a.Env.Vars)
	expected := errors.Is(err, gitstate.ErrNoRepository) || errors.Is(err, gitstate.ErrNoFolder)
	if err != nil && !expected && a.Surface != Hook {
		a.Notef("The brief was not checked against the repository: %v", err)
	}
}

// Compose writes the text of a brief, within tokens and the budget of the reply.
func (a *App) Compose(brief *handoff.Brief, tokens int) {
	if a.Budget > 0 {
		tokens = min(tokens, a.Budget-plain.FrameTokens-1)
	}
	brief.Compose(tokens, a.Env.Now(), a.Env.Zone)
}

// BriefText returns the usual brief of a project.
func (a *App) BriefText(ctx context.Context, p project.Project) (string, error) {
	brief, err := a.Brief(ctx, handoff.Query{Project: p, Sessions: BriefSessions})
	if err != nil {
		return "", err
	}
	a.Delivered(p, brief.Handoff)
	a.Compose(&brief, handoff.DefaultBudget)
	return brief.Text, nil
}

// ResumeCommand returns the command that resumes a session: its own agent's, or
// if in is set, one that starts that agent on the session's brief.
func (a *App) ResumeCommand(ctx context.Context, s model.Session, in model.Source) (resume.Command, error) {
	if in == "" {
		return resume.Own(s)
	}
	brief, err := a.SessionBrief(ctx, s)
	if err != nil {
		return resume.Command{}, err
	}
	return resume.With(in, s, brief)
}

// SessionBrief says where one session's work stands.
func (a *App) SessionBrief(ctx context.Context, s model.Session) (string, error) {
	brief, err := a.BriefOf(ctx, s)
	a.Compose(&brief, handoff.DefaultBudget)
	return a.Mask(brief.Text), err
}

// BriefOf is [App.Brief] for one session, as the index has it.
func (a *App) BriefOf(ctx context.Context, s model.Session) (handoff.Brief, error) {
	ix, err := a.StoredIndex(ctx)
	if err != nil {
		return handoff.Brief{}, err
	}
	p := project.Project{Key: s.ProjectKey, Name: s.Project, Root: cmp.Or(s.Root, s.CWD)}
	brief, err := handoff.Gather(ctx, ix, a.Memory(), handoff.Query{Project: p, Session: &s, Now: a.Env.Now()})
	if err == nil && s.Machine == "" { // another machine's folder is not the one of that name here
		a.verify(ctx, &brief)
	}
	return brief, err
}
