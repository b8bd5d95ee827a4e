package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/memory"
)

// Snapshot returns the state of the work on p, masked.
func (a *App) Snapshot(ctx context.Context, p project.Project, task string) (*snapshot.Snapshot, error) {
	quiet := a.ForCall() // a project without transcripts is no cause for a note
	brief, err := quiet.Brief(ctx, handoff.Query{Project: p, Sessions: 1})
	if err != nil {
		return nil, err
	}
	s, err := snapshot.Take(ctx, a.Env, a.Memory(), &brief, task)
	return Tidy(s, a.Scrub), err
}

// Share writes where a session stands to .shared-context/, if the project keeps
// those files. That is how an agent that runs out hands over without a word.
func (l *Live) Share(ctx context.Context, session handoff.Facts) error {
	a, w := l.app, l.app.Worktree(l.Project)
	if formats, err := w.Formats(ctx); !slices.Contains(formats, files.SharedContext) {
		return err
	}
	write := func() error {
		brief, err := a.gather(ctx, l.Index, &handoff.Query{Project: l.Project, Sessions: 1, Fresh: l.fresh})
		if err != nil {
			return err
		}
		brief.Sessions = []handoff.Facts{session}
		a.verify(ctx, &brief)
		s, err := snapshot.Take(ctx, a.Env, a.Memory(), &brief, "")
		if err == nil {
			_, err = w.Write(context.WithoutCancel(ctx), Tidy(s, a.Scrub), []files.Format{files.SharedContext})
		}
		return err
	}
	// As in [App.WriteFiles], the state is read under the lock. An agent cannot wait long for
	// that, and its handover may not come again, so then it is written without.
	const patience = 500 * time.Millisecond
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := safefile.Exclusively(waiting, a.Env.DataDir(), write); fail.KindOf(err) != fail.Busy {
		return err
	}
	return write()
}

// Checkup says whether the project that arg names is ready to be handed over.
func (a *App) Checkup(ctx context.Context, arg string) (files.Checkup, error) {
	p, _, err := a.SavedProject(ctx, arg)
	if err != nil {
		return files.Checkup{}, err
	}
	brief, err := a.ForCall().Brief(ctx, handoff.Query{Project: p, Sessions: 1})
	if err != nil {
		return files.Checkup{}, err
	}
	return a.Worktree(p).Checkup(ctx, &brief)
}

// checkClaims checks a handoff's summary against the worktree and its transcripts.
// Without an index, the claims about tests stay in doubt.
func (a *App) checkClaims(ctx context.Context, p project.Project, summary string) []claim.Claim {
	checker := claim.Checker{Project: p, Env: a.Env.Vars}
	if claim.CitesRuns(summary) {
		ix, err := a.FreshIndex(ctx)
		checker.Index = ix
		if err != nil {
			a.Notef("The claims were not checked against the transcripts: %v", err)
		}
	}
	return checker.All(ctx, summary)
}

// SnapshotOf takes the snapshot that a caller asked for.
func (a *App) SnapshotOf(ctx context.Context, arg, task string) (project.Project, *snapshot.Snapshot, error) {
	p, place, err := a.SavedProject(ctx, arg)
	if err != nil {
		return p, nil, err
	}
	if a.Withholds(place) {
		return p, nil, fail.New(fail.Refused, "the user has paused the memory of %s: nothing is read or saved", p.Name)
	}
	s, err := a.Snapshot(ctx, p, task)
	if err != nil {
		return p, nil, err
	}
	if s.Handoff == nil {
		a.Delivered(p, nil)
	} else {
		a.Delivered(p, &memory.Revision{Handoff: *s.Handoff})
	}
	return p, s, nil
}

// Commit saves finished work as a note, and closes its task. Without a summary, it
// takes what the snapshot shows as done.
func (a *App) Commit(ctx context.Context, arg, summary, task string) (result snapshot.Committed, err error) {
	p, err := a.ProjectToSave(ctx, arg)
	if err != nil {
		return result, err
	}
	summary = strings.TrimSpace(summary)
	if summary == "" {
		if summary, err = a.finishedWork(ctx, p); err != nil {
			return result, err
		}
	}
	note := memory.Note{
		Meta: a.Author(p, ""), Type: memory.Summary, Task: task, Text: summary, Confidence: memory.DefaultConfidence,
	}
	if result.Note, err = a.Memory().SaveNote(ctx, p, note); err != nil {
		return result, err
	}
	if result.Closed, err = a.closeTasks(ctx, p, strings.TrimSpace(task)); err != nil {
		return result, err
	}
	var recent []gitstate.Commit
	if repo, err := gitstate.Open(p.Root, a.Env.Vars); err == nil { // the message is of use without git's answers too
		status, _ := repo.Status(ctx)
		recent, _ = repo.Commits(ctx, gitstate.Query{Max: 20})
		result.Files = status.Changes
	}
	result.Claims = a.checkClaims(ctx, p, result.Note.Text)
	result.Message = snapshot.CommitMessage(result.Note.Text, recent)
	a.RenderSaved(ctx, p)
	return result, nil
}

func (a *App) finishedWork(ctx context.Context, p project.Project) (string, error) {
	s, err := a.Snapshot(ctx, p, "")
	if err != nil {
		return "", err
	}
	if len(s.Done) == 0 {
		return "", fail.New(fail.Usage, "nothing is recorded as done in %s", p.Name).Try("give a summary of what was finished")
	}
	return snapshot.Fit(snapshot.Bullets(snapshot.Each(s.Done, func(c claim.Claim) string { return c.Text }))), nil
}

// closeTasks finishes the open tasks that have this id or this very text.
func (a *App) closeTasks(ctx context.Context, p project.Project, task string) (closed []memory.NoteState, err error) {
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
