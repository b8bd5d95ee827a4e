package app

import (
	"cmp"
	"context"
	"errors"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// ErrKeptOut is returned for a project that is paused or excluded, and for a
// session that was forgotten.
var ErrKeptOut = errors.New("the user keeps this project or session out")

// A Live is a hook's way to the sessions of its project, up to their last lines.
// It only reads: a refresh takes several times as long, and has to wait for other
// processes.
type Live struct {
	Project project.Project
	Index   *index.Index // nil if it cannot be opened

	app   *App
	opts  index.RefreshOptions
	fresh []*model.Transcript // those that were read
}

// Live returns the sessions of the project that holds a folder, or [ErrKeptOut].
func (a *App) Live(ctx context.Context, dir string) (*Live, error) {
	opts, err := a.RefreshOptions(ctx)
	if err != nil {
		return nil, err
	}
	l := &Live{app: a, opts: opts}
	l.Index, err = a.StoredIndex(ctx)
	l.note(err)
	a.trackMove(ctx, dir)
	l.Project = l.projectAt(ctx, dir, "")
	if l.excludes(dir, l.Project) {
		return nil, ErrKeptOut
	}
	return l, nil
}

// Adapters returns those of the agents that the user wants read.
func (l *Live) Adapters() []adapters.Adapter { return l.opts.Adapters }

// OwnSessions picks the user's own sessions of the project, from the agents that are read.
func (l *Live) OwnSessions() index.Filter {
	filter := index.Filter{Projects: []string{l.Project.Key}, Own: true}
	for _, adapter := range l.Adapters() {
		filter.Sources = append(filter.Sources, adapter.Source())
	}
	return filter
}

func (l *Live) note(err error) {
	if err != nil && !errors.Is(err, ErrKeptOut) {
		l.app.Notef("%v", err)
	}
}

// projectAt is [App.Project] for a folder and the remote that a transcript gives,
// if any. It does without the index.
func (l *Live) projectAt(ctx context.Context, dir, remote string) project.Project {
	p := project.Of(dir, remote)
	if p.Seen || remote != "" || l.Index == nil {
		return p
	}
	if known, err := l.app.Project(ctx, dir); err == nil {
		return known
	}
	return p
}

func (l *Live) excludes(dir string, p project.Project) bool {
	return l.opts.Exclude != nil && l.opts.Exclude(dir, index.Project{
		Key: p.Key, Name: p.Name, Root: p.Root, Main: p.Main, Repository: string(p.Repository),
	})
}

// Session returns a session that has no units yet.
func (l *Live) Session(a adapters.Adapter, session string) *index.Live {
	return &index.Live{Adapter: a, ID: session, Unmasked: l.opts.Unmasked, Checks: l.opts.Checks}
}

// read returns a session up to its last line, or nil if it has not begun. ix may
// be nil.
func (l *Live) read(ctx context.Context, ix *index.Index, session *index.Live) (*model.Transcript, error) {
	t, err := session.Read(ctx, ix)
	if errors.Is(err, index.ErrForgotten) {
		return nil, ErrKeptOut
	}
	if t == nil {
		return nil, err
	}
	p := l.Project
	if info := t.Main().Info; info.CWD != "" {
		p = l.projectAt(ctx, info.CWD, info.Remote)
		if l.excludes(info.CWD, p) {
			return nil, ErrKeptOut
		}
	}
	s := &t.Session
	s.ID, s.Project, s.ProjectKey, s.Root = cmp.Or(session.ID, s.ID), p.Name, p.Key, p.Root
	l.fresh = append(l.fresh, t)
	return t, nil
}

// A Running is a session up to its last line.
type Running struct {
	*model.Transcript
	Facts handoff.Facts
}

// Running reads a running session, and returns nil if that has not begun. It does
// without an index that is damaged.
func (l *Live) Running(ctx context.Context, session *index.Live) (*Running, error) {
	r, err := l.running(ctx, l.Index, session)
	if err == nil || l.Index == nil || errors.Is(err, ErrKeptOut) {
		return r, err
	}
	l.note(err)
	return l.running(ctx, nil, session)
}

func (l *Live) running(ctx context.Context, ix *index.Index, session *index.Live) (*Running, error) {
	t, err := l.read(ctx, ix, session)
	if t == nil {
		return nil, err
	}
	s := work.Of(t).ReadingFrom(ctx, ix)
	facts := handoff.Of(s)
	return &Running{t, facts}, s.Err()
}
