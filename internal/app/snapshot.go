package app

import (
	"context"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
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

// CheckClaims checks a handoff's summary against the worktree and its transcripts.
// Without an index, the claims about tests stay in doubt.
func (a *App) CheckClaims(ctx context.Context, p project.Project, summary string) []claim.Claim {
	checker := claim.Checker{Project: p, Env: a.Env.Vars}
	if claim.CitesRuns(summary) {
		ix, err := a.FreshIndex(ctx)
		if checker.Index = ix; err != nil {
			a.Notef("The claims were not checked against the transcripts: %v", err)
		}
	}
	return checker.All(ctx, summary)
}
