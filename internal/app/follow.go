package app

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/model"
)

// Follow makes the index hold no more of the sessions than their transcripts do,
// and erases the rest.
func (a *App) Follow(ctx context.Context, ix *index.Index, sessions []model.Session) error {
	opts, err := a.RefreshOptions(ctx)
	if err != nil {
		return err
	}
	if err := a.forgetDerived(ctx, sessions); err != nil {
		return err
	}
	opts.Follow, opts.Patience = sessions, refreshPatience
	report, err := ix.Refresh(ctx, opts)
	switch {
	case err != nil:
		return err
	case report.Busy:
		return fail.New(fail.Busy, "another process is writing the index").Try("try again when its refresh has ended")
	case report.Followed < len(sessions):
		return fail.New(fail.Refused, "only %d of %d transcripts were read again, and the other sessions are as they were",
			report.Followed, len(sessions)).
			Try("`agent-history refresh` names what is unreadable, excluded or paused; without --dropped, the whole session is forgotten")
	}
	a.rewriteFiles(ctx, sessions)
	return nil
}
