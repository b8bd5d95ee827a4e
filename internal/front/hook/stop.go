package hook

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
)

// askedMark says that the session was asked for a handoff.
const askedMark = "asked"

// askForHandoff holds back one turn of a session, and never one that the user
// has stopped. It also saves a snapshot when context or quota run out.
func (c *call) askForHandoff(ctx context.Context) (agent.Reply, error) {
	canBeHeld := !c.Continued && c.Moment != agent.Idle && c.Subagent == ""
	if !canBeHeld || c.state == "" {
		return agent.Reply{}, nil
	}
	h, t, err := c.session(ctx)
	if err != nil || c.isHome(h.Project) {
		return agent.Reply{}, err
	}
	if t != nil {
		f := t.Facts
		if f.Stop.State == work.OutOfQuota {
			c.autosave(ctx, h, f, outOfQuota)
			return agent.Reply{}, nil // the model could not answer
		}
		if isNearlyFull(t.Main()) {
			c.autosave(ctx, h, f, nearlyFull)
		}
	}
	if due, err := c.handoffDue(ctx, h.Project, t); !due {
		return agent.Reply{}, err
	}
	if first, err := c.state.Claim(askedMark); !first {
		return agent.Reply{}, err
	}
	return agent.Reply{Block: c.app.Scrub("The code has changed, and no agent has saved a handoff since. " +
		"Save one now: call memory_save with project_path " + shell.Quote(h.Project.Root) +
		", a summary (what was done and decided, naming files, commits and the tests that ran) and next_actions. " +
		"Without that tool, run: agent-history handoff save -a " + c.Client + " -s SUMMARY -n NEXT. " +
		"Then end your turn. You will not be asked again.")}, nil
}

// session returns the running session, or nil if it has no transcript that we read.
func (c *call) session(ctx context.Context) (*app.Live, *app.Running, error) {
	h, err := c.app.Live(ctx, c.dir())
	if err != nil {
		return nil, nil, err
	}
	own := c.ownSession(ctx, h)
	if own == nil {
		return h, nil, nil
	}
	own.Also = index.Usage
	t, err := h.Running(ctx, own)
	return h, t, err
}

// handoffDue reports whether the session changed the code after it began, and after
// the last handoff by an agent. t may be nil; then git alone tells.
func (c *call) handoffDue(ctx context.Context, p project.Project, t *app.Running) (bool, error) {
	since := c.state.Marked(briefedMark)
	if t != nil {
		since = t.Session.Started
	} else if since.IsZero() {
		return false, nil
	}
	last, err := c.app.Memory().LatestByAgent(ctx, p)
	if err != nil {
		return false, err
	}
	if last != nil && last.Saved.After(since) {
		since = last.Saved
	}
	if t != nil {
		if edited, ran := actsSince(t, p.Root, since); edited || !ran {
			return edited, nil
		}
	}
	repo, err := gitstate.Open(p.Root, c.env.Vars)
	if err != nil {
		return false, nil // many folders are no repository
	}
	written, err := repo.WrittenSince(ctx, since)
	return slices.ContainsFunc(written, func(file string) bool { return !snapshot.IsFTMD(file) }), err
}

// actsSince reports whether a session edited the project, and whether it ran a
// command that could have.
func actsSince(t *app.Running, root string, since time.Time) (edited, ran bool) {
	inProject := func(file string) bool {
		_, inside := project.Rel(root, file)
		return inside
	}
	for _, thread := range t.Threads {
		for _, e := range thread.Own() {
			at := e.Time
			if at.IsZero() {
				at = t.Session.Ended
			}
			if e.Call == nil || e.Echo || at.Before(since) {
				continue
			}
			edited = edited || e.Call.Changed() && slices.ContainsFunc(e.Call.Paths, inProject)
			ran = ran || work.MayWrite(e.Call)
		}
	}
	return edited, ran
}

// endSession saves a snapshot. It keeps the marks, since the session may be resumed.
func (c *call) endSession(ctx context.Context) (agent.Reply, error) {
	dropped := errors.Join(c.state.Drop(readsFolder), c.state.Drop(checkpointFile))
	if c.Subagent != "" || c.Session == "" && c.Transcript == "" {
		return agent.Reply{}, dropped
	}
	h, t, err := c.session(ctx)
	if t != nil {
		c.autosave(ctx, h, t.Facts, atEnd)
	}
	return agent.Reply{}, errors.Join(dropped, err)
}
