package handoff

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A Query says whose work a brief is about.
type Query struct {
	Project  project.Project // its Root is the caller's worktree
	Sources  []model.Source  // empty for all
	Exclude  []model.Source
	Skip     string         // the id of the caller's own session, if known
	Sessions int            // how many; 0 for all
	Session  *model.Session // if set, the only one
	Now      time.Time      // a session that is stamped later had a wrong clock; zero to trust all

	// Branches and IDs narrow the sessions as in [index.Filter], and PullRequest is the one
	// whose sessions IDs are.
	Branches    []string
	IDs         []string
	PullRequest int

	// TextOnly leaves out the facts that the text of a brief does not show.
	TextOnly bool

	// Fresh stand in for the sessions on which the index is behind, see [index.Live].
	Fresh []*model.Transcript
}

// fresh returns the transcript in Fresh of a session, or nil.
func (q *Query) fresh(s model.Session) *model.Transcript {
	i := slices.IndexFunc(q.Fresh, func(t *model.Transcript) bool { return t.Session.ID == s.ID && t.Session.Source == s.Source })
	if i < 0 {
		return nil
	}
	return q.Fresh[i]
}

// transcript returns a session up to its last line.
func (q *Query) transcript(ctx context.Context, ix *index.Index, s model.Session) (*model.Transcript, error) {
	if t := q.fresh(s); t != nil {
		return t, nil
	}
	return ix.Transcript(ctx, s, index.Events)
}

func (q *Query) sources() []model.Source {
	return slices.DeleteFunc(model.Sources(), func(s model.Source) bool {
		return slices.Contains(q.Exclude, s) || len(q.Sources) > 0 && !slices.Contains(q.Sources, s)
	})
}

// narrowed reports whether the brief is of a branch or a pull request.
func (q *Query) narrowed() bool { return len(q.Branches) > 0 || q.IDs != nil }

// withFresh merges Fresh into a list of sessions that has the newest first.
func (q *Query) withFresh(sessions []model.Session) []model.Session {
	sessions = slices.DeleteFunc(sessions, func(s model.Session) bool { return q.fresh(s) != nil })
	for _, t := range q.Fresh {
		sessions = append(sessions, t.Session)
	}
	slices.SortStableFunc(sessions, func(a, b model.Session) int { return q.lastActive(&b).Compare(q.lastActive(&a)) })
	return sessions
}

// lastActive returns the last of a session's times that can be true.
func (q *Query) lastActive(s *model.Session) time.Time {
	for _, t := range []time.Time{s.Ended, s.Started} {
		if !isFuture(t, q.Now) {
			return t
		}
	}
	return time.Time{}
}

// isFuture allows for clocks that differ by some minutes.
func isFuture(t, now time.Time) bool { return !now.IsZero() && t.Sub(now) > time.Hour }

const (
	// lookAhead bounds how many sessions are opened and found to hold no real work.
	lookAhead = 12
	// lookingCalls is the number of calls from which looking around is work.
	lookingCalls = 5
)

// choose returns the transcripts to brief, best first. The newest session is
// often a stray question, or the very one that asks for the brief. So real work
// comes first, and within that the caller's worktree and branch.
func choose(ctx context.Context, ix *index.Index, q Query) ([]*model.Transcript, error) {
	sessions, err := candidates(ctx, ix, q)
	if err != nil {
		return nil, err
	}
	want := cmp.Or(q.Sessions, len(sessions))
	var chosen, slight []*model.Transcript
	for _, s := range sessions {
		if len(chosen) == want || len(slight) >= want+lookAhead {
			break
		}
		t, err := q.transcript(ctx, ix, s)
		if err != nil {
			return nil, err
		}
		if isWork(t) {
			chosen = append(chosen, t)
		} else if q.Session != nil || slices.ContainsFunc(t.Main().Events, func(e model.Event) bool { return work.Asks(&e) }) {
			slight = append(slight, t)
		}
	}
	chosen = append(chosen, slight...)
	return chosen[:min(len(chosen), want)], nil
}

// candidates ranks the project's sessions by what the list of sessions shows.
func candidates(ctx context.Context, ix *index.Index, q Query) ([]model.Session, error) {
	if q.Session != nil {
		return []model.Session{*q.Session}, nil
	}
	sources := q.sources()
	if len(sources) == 0 {
		return nil, nil
	}
	sessions, err := ix.Sessions(ctx, index.Filter{
		Sources: sources, Projects: []string{q.Project.Key}, Own: true, Branches: q.Branches, IDs: q.IDs,
	})
	sessions = slices.DeleteFunc(q.withFresh(sessions), func(s model.Session) bool { return s.ID == q.Skip })
	if err != nil || len(sessions) == 0 {
		return nil, err
	}
	// Being in the same place does not make up for being weeks behind.
	outdated := q.lastActive(&sessions[0]).Add(-memory.OldAfter)
	branch := project.HeadOf(q.Project.Root).Branch
	rank := func(s *model.Session) int {
		sameRoot := s.Root == q.Project.Root
		switch {
		case s.ToolCalls == 0:
			return 5
		case q.narrowed():
			return 0
		case q.lastActive(s).Before(outdated):
			return 4
		case sameRoot && (s.Branch == branch || s.Branch == "" || branch == ""):
			return 0
		case s.Branch == branch && branch != "":
			return 1
		case sameRoot:
			return 2
		}
		return 3
	}
	slices.SortStableFunc(sessions, func(a, b model.Session) int { return rank(&a) - rank(&b) })
	return sessions, nil
}

// isWork reports whether a session changed, ran or planned anything, or looked
// into something at length.
func isWork(t *model.Transcript) bool {
	calls := 0
	for _, thread := range t.Threads {
		for _, e := range thread.Own() {
			if e.Todos != nil {
				return true
			}
			if e.Call == nil || e.Echo {
				continue
			}
			if calls++; calls >= lookingCalls || work.Acts(e.Call) {
				return true
			}
		}
	}
	return false
}
