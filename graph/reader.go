package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// reach is how many events around a spot are read for its request and its
// outcome. Nine in ten real turns are shorter than half of it.
const reach = 300

// A spot is an event that may show a node.
type spot struct {
	*index.Strand
	n      int
	role   index.Role
	weight float64
	bulk   string // the input or output, if it was found through that
}

// together returns the passages that hold all the words, near each other.
func together(ctx context.Context, m *index.Matcher, words []string) ([]index.Use, error) {
	const apart = 40 // for folders, ids and the parts of identifiers between them
	if len(words) == 0 {
		return nil, nil
	}
	return m.Near(ctx, words, apart+3*len(words))
}

// holding returns the events that hold the words together, in one of the roles.
func holding(ctx context.Context, m *index.Matcher, words []string, roles ...index.Role) ([]spot, error) {
	uses, err := together(ctx, m, words)
	spots := make([]spot, 0, len(uses))
	for _, u := range uses {
		if slices.Contains(roles, u.Role) {
			spots = append(spots, spot{Strand: u.Strand, n: u.N, role: u.Role})
		}
	}
	return spots, err
}

// newer orders docs by their end, the latest first.
func newer(m *index.Matcher, a, b int) int {
	x, y := &m.Docs[a], &m.Docs[b]
	return cmp.Or(y.Ended.Compare(x.Ended), cmp.Compare(x.ID, y.ID), cmp.Compare(x.Source, y.Source))
}

// bySession groups spots by their session, the latest first.
func bySession(m *index.Matcher, spots []spot) [][]spot {
	counts, groups := make([]int, len(m.Docs)), make([][]spot, len(m.Docs))
	for i := range spots {
		counts[spots[i].Doc]++
	}
	for _, s := range spots {
		if groups[s.Doc] == nil {
			groups[s.Doc] = make([]spot, 0, counts[s.Doc])
		}
		groups[s.Doc] = append(groups[s.Doc], s)
	}
	groups = slices.DeleteFunc(groups, func(g []spot) bool { return len(g) == 0 })
	slices.SortFunc(groups, func(a, b []spot) int { return newer(m, a[0].Doc, b[0].Doc) })
	return groups
}

// visit calls see with each of a session's spots, in order, and the work in a
// stretch of its thread that holds it. Spots that lie close share a stretch.
func visit(ctx context.Context, m *index.Matcher, session *model.Session, spots []spot, parts index.Parts,
	see func(spot, *work.Session, *work.Step),
) error {
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Or(cmp.Compare(a.Subagent, b.Subagent), a.n-b.n) })
	for len(spots) > 0 {
		count := 1
		for count < len(spots) && spots[count].Strand == spots[0].Strand && spots[count].n-spots[count-1].n <= 2*reach {
			count++
		}
		t, err := m.Events(ctx, spots[0].Strand, spots[0].n-reach, spots[count-1].n+reach, parts)
		if err != nil {
			return err
		}
		w := work.OfEvents(session, spots[0].Subagent, t.Events).Standing()
		for _, s := range spots[:count] {
			if st := w.Step(Pointer{Message: s.n, Subagent: s.Subagent}); st != nil {
				see(s, w, st)
			}
		}
		spots = spots[count:]
	}
	return nil
}

// maxBlocks bounds a look into inputs or outputs to some 20 ms. Each block is
// 128 KB, and holds all the words looked for.
const maxBlocks = 24

// inBulk returns the latest inputs or outputs that hold all the words, and that
// keep accepts.
func inBulk(ctx context.Context, m *index.Matcher, words []string, inputs bool, keep func(text string) bool) ([]spot, error) {
	if len(words) == 0 {
		return nil, nil
	}
	blocks, err := m.Bulks(ctx, words...)
	if err != nil {
		return nil, err
	}
	blocks = slices.DeleteFunc(blocks, func(b index.Bulk) bool { return b.Input != inputs })
	slices.SortFunc(blocks, func(a, b index.Bulk) int {
		return cmp.Or(newer(m, a.Doc, b.Doc), cmp.Compare(a.Subagent, b.Subagent), b.ID-a.ID)
	})
	var spots []spot
	for _, b := range blocks[:min(len(blocks), maxBlocks)] {
		err := m.Texts(ctx, b, func(n int, text string) {
			if keep(text) {
				spots = append(spots, spot{Strand: b.Strand, n: n, bulk: text})
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return spots, nil
}
