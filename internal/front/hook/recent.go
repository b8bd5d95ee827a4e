package hook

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
func (h *history) recent(ctx context.Context, skip []model.Source, sessions int) []*model.Transcript {
	n := max(sessions, recentSessions)
	behind := newest(h.ofProject(ctx, h.unread(ctx, skip), n), n)
	ctx, cancel := context.WithTimeout(ctx, readBudget)
	defer cancel()
	var fresh []*model.Transcript
	for _, s := range behind {
		t, err := h.read(ctx, h.ix, s.Live)
		if t != nil {
			fresh = append(fresh, t)
		}
		if h.log(err); ctx.Err() != nil {
			break
		}
	}
	return fresh
}

// An unreadUnit is a unit of which the index lacks something.
type unreadUnit struct {
	adapter adapters.Adapter
	adapters.Unit
}

// unread returns those units, newest first.
func (h *history) unread(ctx context.Context, skip []model.Source) []unreadUnit {
	var units []unreadUnit
	opts := h.opts
	opts.Adapters = slices.DeleteFunc(slices.Clone(opts.Adapters), func(a adapters.Adapter) bool { return slices.Contains(skip, a.Source()) })
	opts.Only = func(source model.Source, u adapters.Unit) bool {
		i := slices.IndexFunc(opts.Adapters, func(a adapters.Adapter) bool { return a.Source() == source })
		units = append(units, unreadUnit{opts.Adapters[i], u})
		return false // so that this refresh only looks
	}
	ctx, cancel := context.WithTimeout(ctx, findBudget)
	defer cancel()
	_, err := h.ix.Refresh(ctx, opts)
	h.log(err)
	slices.SortStableFunc(units, func(a, b unreadUnit) int { return b.Modified.Compare(a.Modified) })
	return units
}

// A sighting is a session of the project, known by the first lines of its units.
type sighting struct {
	*index.Live
	began time.Time
	here  bool // in the caller's worktree
}

// ofProject groups the project's units by session, the last written first. It
// stops where no further unit can be among the n newest of the caller's worktree.
func (h *history) ofProject(ctx context.Context, units []unreadUnit, n int) []*sighting {
	ctx, cancel := context.WithTimeout(ctx, findBudget)
	defer cancel()
	type (
		place struct{ dir, remote string }
		name  struct {
			source model.Source
			id     string
		}
	)
	projects := make(map[place]project.Project)
	seen := make(map[name]*sighting) // nil for a session of another project
	var found []*sighting
	for _, u := range units {
		s, known := seen[name{u.adapter.Source(), u.Session}]
		if !known && ctx.Err() == nil && beganHereAfter(found, u.Modified) < n {
			o := peek(ctx, u)
			at, id := place{o.CWD, o.Remote}, name{u.adapter.Source(), o.session}
			if s, known = seen[id]; !known && at.dir != "" {
				if _, looked := projects[at]; !looked {
					projects[at] = h.projectAt(ctx, at.dir, at.remote)
				}
				if p := projects[at]; p.Key == h.project.Key {
					s = &sighting{Live: h.live(u.adapter, o.session), began: o.began, here: p.Root == h.project.Root}
					found = append(found, s)
				}
				if s != nil || o.main { // a subagent may work elsewhere
					seen[id] = s
				}
			}
		}
		if s != nil {
			s.Units = append(s.Units, u.Unit)
		}
	}
	return found
}

func beganHereAfter(sessions []*sighting, t time.Time) (count int) {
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
func newest(lastWritten []*sighting, n int) []*sighting {
	lastBegun := slices.Clone(lastWritten)
	slices.SortStableFunc(lastBegun, func(a, b *sighting) int { return b.began.Compare(a.began) })
	var picked []*sighting
	for _, onlyHere := range []bool{true, false} {
		for _, order := range [][]*sighting{lastWritten, lastBegun} {
			order = slices.DeleteFunc(slices.Clone(order), func(s *sighting) bool { return onlyHere && !s.here })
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
func peek(ctx context.Context, u unreadUnit) opening {
	var o opening
	_, _ = adapters.ReadUnit(ctx, u.adapter, u.Unit, nil, &o, adapters.Options{Outline: true})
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
