package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

const (
	// recentSessions reaches past a few stray questions to the last real work.
	recentSessions = 3
	// findBudget is for telling whose the unread transcripts are. It is enough for
	// a few thousand, which only a machine without an index has.
	findBudget = time.Second
	// readBudget is for reading them, newest first.
	readBudget = 2 * time.Second
)

// recent returns the newest of the project's sessions on which the index is behind.
func (l *Live) recent(ctx context.Context, skip []model.Source, sessions int) []*model.Transcript {
	n := max(sessions, recentSessions)
	behind := newest(l.ofProject(ctx, l.unread(ctx, skip), n), n)
	ctx, cancel := context.WithTimeout(ctx, readBudget)
	defer cancel()
	var fresh []*model.Transcript
	for _, s := range behind {
		t, err := l.read(ctx, l.Index, s.Live)
		if t != nil {
			fresh = append(fresh, t)
		}
		l.note(err)
		if ctx.Err() != nil {
			break
		}
	}
	return fresh
}

// unread returns the units of which the index lacks something, newest first.
func (l *Live) unread(ctx context.Context, skip []model.Source) []index.Unread {
	opts := l.opts
	opts.Adapters = slices.DeleteFunc(slices.Clone(opts.Adapters), func(a adapters.Adapter) bool {
		return slices.Contains(skip, a.Source())
	})
	ctx, cancel := context.WithTimeout(ctx, findBudget)
	defer cancel()
	units, err := l.Index.Unread(ctx, opts, index.Project{Key: l.Project.Key, Root: l.Project.Root, Main: l.Project.Main})
	l.note(err)
	slices.SortStableFunc(units, func(a, b index.Unread) int { return b.Modified.Compare(a.Modified) })
	return units
}

// An unreadSession is a session of the project, known by the first lines of its units.
type unreadSession struct {
	*index.Live
	began time.Time
	here  bool // in the caller's worktree
}

// ofProject groups the project's units by session, the last written first. It
// stops where no further unit can be among the n newest of the caller's worktree.
func (l *Live) ofProject(ctx context.Context, units []index.Unread, n int) []*unreadSession {
	ctx, cancel := context.WithTimeout(ctx, findBudget)
	defer cancel()
	g := grouping{live: l, projects: map[origin]project.Project{}, seen: map[sessionName]*unreadSession{}}
	for _, u := range units {
		s, known := g.seen[sessionName{u.Adapter.Source(), u.Session}]
		if !known && ctx.Err() == nil && beganHereAfter(g.found, u.Modified) < n {
			s = g.identify(ctx, u)
		}
		if s != nil {
			s.Units = append(s.Units, u.Unit)
		}
	}
	return g.found
}

// A grouping sorts units into the sessions of one project.
type grouping struct {
	live     *Live
	projects map[origin]project.Project
	seen     map[sessionName]*unreadSession // nil for a session of another project
	found    []*unreadSession
}

type origin struct{ dir, remote string }

type sessionName struct {
	source model.Source
	id     string
}

// identify reads the start of a unit, and returns its session if that is the project's.
func (g *grouping) identify(ctx context.Context, u index.Unread) *unreadSession {
	o := peek(ctx, u)
	at, name := origin{o.CWD, o.Remote}, sessionName{u.Adapter.Source(), o.session}
	s, known := g.seen[name]
	if known || at.dir == "" {
		return s
	}
	p, known := g.projects[at]
	if !known {
		p = g.live.projectAt(ctx, at.dir, at.remote)
		g.projects[at] = p
	}
	if own := g.live.Project; p.Key == own.Key && !g.live.ofPredecessor(ctx, at, u.Modified) {
		s = &unreadSession{Live: g.live.Session(u.Adapter, o.session), began: o.began, here: p.Root == own.Root}
		g.found = append(g.found, s)
	}
	if s != nil || o.main { // a subagent may work elsewhere
		g.seen[name] = s
	}
	return s
}

// ofPredecessor reports whether a transcript is of a repository that had the
// project's folder earlier.
func (l *Live) ofPredecessor(ctx context.Context, at origin, written time.Time) bool {
	if !l.Project.Repository.CreatedAfter(written) {
		return false
	}
	then, err := l.Index.ProjectWhen(ctx, at.dir, at.remote, written)
	return err == nil && (then.Key != l.Project.Key || l.opts.Exclude(at.dir, then))
}

func beganHereAfter(sessions []*unreadSession, t time.Time) (count int) {
	for _, s := range sessions {
		if s.here && s.began.After(t) {
			count++
		}
	}
	return count
}

// newest picks the sessions that a brief may be about: the n last written and the
// n last begun, in the caller's worktree and then anywhere. The time of a file
// alone would mislead in a home that was copied or restored.
func newest(lastWritten []*unreadSession, n int) []*unreadSession {
	lastBegun := slices.Clone(lastWritten)
	slices.SortStableFunc(lastBegun, func(a, b *unreadSession) int { return b.began.Compare(a.began) })
	var picked []*unreadSession
	for _, onlyHere := range []bool{true, false} {
		for _, order := range [][]*unreadSession{lastWritten, lastBegun} {
			order = slices.DeleteFunc(slices.Clone(order), func(s *unreadSession) bool { return onlyHere && !s.here })
			for _, s := range order[:min(len(order), n)] {
				if !slices.Contains(picked, s) {
					picked = append(picked, s)
				}
			}
		}
	}
	return picked
}

// An opening is the [adapters.Sink] that reads until it knows where a unit's
// session took place. File names do not say that, or not reliably.
type opening struct {
	model.Info
	session string
	main    bool
	began   time.Time
}

var errSeenEnough = errors.New("seen enough")

// peek leaves the opening empty if the unit cannot be read.
func peek(ctx context.Context, u index.Unread) opening {
	var o opening
	_, _ = adapters.ReadUnit(ctx, u.Adapter, u.Unit, nil, &o, adapters.Options{Outline: true})
	return o
}

func (*opening) Begin(model.ThreadID, int) {}

func (o *opening) Record(id model.ThreadID, r model.Record) {
	if r.Info != nil && o.CWD == "" {
		o.Info, o.session, o.main = *r.Info, id.Session, id.Subagent == ""
	}
	if r.Event != nil && o.began.IsZero() {
		o.began = r.Event.Time
	}
}

func (o *opening) Pause(func() (adapters.Cursor, error)) error {
	if o.CWD != "" {
		return errSeenEnough
	}
	return nil
}
