package memory

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/base/project"
)

// Mask hides the secrets in an entry that is about to reach other people,
// whether or not masking is on.
func Mask(e Entry) { e.vet(&vetter{mask: true}) }

// OwnHandoffs returns the user's own handoffs of every project, newest first.
func (s *Store) OwnHandoffs(ctx context.Context) ([]Handoff, error) {
	return fetch[Handoff](ctx, s, ofKind(KindHandoff).own(), 0)
}

// TeamHandoffs is [Store.Handoffs] with teammates' among them. It also returns
// how many there are in all.
func (s *Store) TeamHandoffs(ctx context.Context, p project.Project, limit int) (_ []Revision, total int, _ error) {
	handoffs, err := fetch[Handoff](ctx, s, ofKind(KindHandoff).in(p), 0)
	total = len(handoffs)
	if limit > 0 {
		handoffs = handoffs[:min(total, limit)]
	}
	revisions := make([]Revision, len(handoffs))
	for i := 0; i < len(handoffs) && err == nil; i++ {
		revisions[i], err = s.place(ctx, p, handoffs[i])
	}
	return revisions, total, err
}

// MirroredProjects returns the keys of the projects with teammates' entries.
func (s *Store) MirroredProjects(ctx context.Context) ([]string, error) {
	entries, err := s.decodeAll(ctx, portable().and("owner <> ''"))
	keys := make([]string, len(entries))
	for i, e := range entries {
		keys[i] = e.Head().ProjectKey
	}
	slices.Sort(keys)
	return slices.Compact(keys), err
}
