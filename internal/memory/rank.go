package memory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
)

// The weights of a note's rank. Each multiplies a value from 0 to 1.
const (
	scopeWeight      = 0.35
	similarityWeight = 0.25
	recencyWeight    = 0.15
	confidenceWeight = 0.10
	pinnedWeight     = 0.10
	stalePenalty     = 0.15
)

// A NoteQuery selects and ranks notes. Its zero value asks for the open ones.
type NoteQuery struct {
	Text  string // if set, a note must share a word with it
	Types []NoteType
	Scope Scope

	// Where the asker is: notes of this branch, task and file rank first.
	Branch, Task, Path string

	AllBranches bool // also notes that are scoped to another branch
	Closed      bool // also archived, done, superseded and invalidated ones
	Limit       int  // zero means all
}

// Notes returns the user's notes that hold in p, best first.
func (s *Store) Notes(ctx context.Context, p project.Project, q NoteQuery) ([]NoteState, error) {
	if err := q.check(); err != nil {
		return nil, err
	}
	notes, err := s.states(ctx, p)
	if err != nil {
		return nil, err
	}
	notes = slices.DeleteFunc(notes, func(n NoteState) bool { return !q.admits(n) })
	texts := make([]string, len(notes))
	for i, n := range notes {
		texts[i] = n.searchText()
	}
	ranked, now := []NoteState{}, s.opts.Now()
	for i, similarity := range similarities(queryWords(q.Text), texts) {
		if similarity > 0 || strings.TrimSpace(q.Text) == "" {
			notes[i].Score = q.rank(notes[i], similarity, now)
			ranked = append(ranked, notes[i])
		}
	}
	slices.SortStableFunc(ranked, func(a, b NoteState) int { return cmp.Compare(b.Score, a.Score) })
	return limited(ranked, q.Limit), nil
}

func (n *Note) searchText() string {
	return strings.Join([]string{n.Text, string(n.Type), n.Task, n.Path}, "\n")
}

func (q NoteQuery) check() error {
	for _, t := range q.Types {
		if err := oneOf("type", t, NoteTypes()); err != nil {
			return err
		}
	}
	if err := oneOf("scope", cmp.Or(q.Scope, ProjectScope), Scopes()); err != nil {
		return err
	}
	return nil
}

func (q NoteQuery) admits(n NoteState) bool {
	return (q.Closed || n.Status.Open()) &&
		(len(q.Types) == 0 || slices.Contains(q.Types, n.Type)) &&
		(q.Scope == "" || q.Scope == n.Scope) &&
		(q.AllBranches || n.Scope != BranchScope || n.Branch == q.Branch)
}

func (q NoteQuery) rank(n NoteState, similarity float64, now time.Time) float64 {
	recency := math.Exp2(-float64(max(now.Sub(n.Used), 0)) / float64(staleAfter)) // halves each week
	score := scopeWeight*q.scopeMatch(n.Note) + similarityWeight*similarity + recencyWeight*recency + confidenceWeight*n.Confidence
	if n.Pinned {
		score += pinnedWeight
	}
	if n.Status != Active {
		score -= stalePenalty
	}
	return math.Round(score*1000) / 1000 // so that notes of one sitting tie, newest first
}

// scopeMatch is highest for the narrowest scope that the asker is in. The steps
// are small, so that a note that answers the query beats a nearer one that
// merely shares a word with it.
func (q NoteQuery) scopeMatch(n Note) float64 {
	switch {
	case n.Scope == FileScope && n.Path == q.Path, n.Scope == TaskScope && strings.EqualFold(n.Task, q.Task):
		return 1
	case n.Scope == BranchScope && n.Branch == q.Branch:
		return 0.8
	case n.Scope == ProjectScope:
		return 0.7
	case n.Scope == GlobalScope:
		return 0.6
	case n.Scope == BranchScope:
		return 0.3
	}
	return 0.5 // of some task or file other than the asker's
}

// limited returns the first limit items, or with zero all of them.
func limited[T any](items []T, limit int) []T {
	if limit > 0 && len(items) > limit {
		return items[:limit]
	}
	return items
}
