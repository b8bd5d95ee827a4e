package app

import (
	"context"
	"errors"
	"time"

	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/handoff/resume"
	"github.com/agent-history/agent-history/model"
)

const (
	// gitPatience is what a brief waits for git. A status of a very large
	// repository with a cold cache takes about that.
	gitPatience = 3 * time.Second
	// briefSessions is how many sessions the usual brief covers.
	BriefSessions = 2
)

// Brief gathers a brief from history up to its last line, and checks it against
// the repository. It is not yet composed.
func (a *App) Brief(ctx context.Context, q handoff.Query) (handoff.Brief, error) {
	if _, err := a.FreshIndex(ctx); err != nil {
		return handoff.Brief{}, err
	}
	ix, filter, err := a.Filter(ctx, q.Sources, "")
	if err != nil {
		return handoff.Brief{}, err
	}
	q.Sources, filter.Projects = filter.Sources, []string{q.Project.Key}
	a.ImportFiles(ctx, q.Project)
	brief, err := handoff.Gather(ctx, ix, a.Memory(), q)
	if err != nil {
		return brief, err
	}
	if brief.Empty() {
		a.NoteEmpty(ctx, ix, filter)
	}
	a.verify(ctx, &brief)
	return brief, nil
}

// verify leaves a note where git should have had an answer and had none.
func (a *App) verify(ctx context.Context, brief *handoff.Brief) {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	err := brief.Verify(ctx, a.Env.Vars)
	if err != nil && !errors.Is(err, gitstate.ErrNoRepository) && !errors.Is(err, gitstate.ErrNoFolder) {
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
	return resume.With(in, s, brief), err
}

// SessionBrief says where one session's work stands.
func (a *App) SessionBrief(ctx context.Context, s model.Session) (string, error) {
	ix, err := a.StoredIndex(ctx)
	if err != nil {
		return "", err
	}
	t, err := handoff.Load(ctx, ix, s)
	if err != nil {
		return "", err
	}
	facts := handoff.Of(t)
	brief := handoff.Brief{Project: project.Project{Key: s.ProjectKey, Name: s.Project, Root: facts.Root}, Sessions: []handoff.Facts{facts}}
	a.verify(ctx, &brief)
	a.Compose(&brief, handoff.DefaultBudget)
	return a.Mask(brief.Text), nil
}
