package graph

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/model"
)

// The sessions that are looked into for one count, at about 0.3 ms each: for the first node
// of a result, and for each of the others.
const mostChecked, fewChecked = 60, 8

// count returns how many sessions have a hub's node, also among those that were not read
// for its links. Past most sessions it checks an even sample, and the count is not exact.
func (h *hub) count(ctx context.Context, m *index.Matcher, most int) (n int, exact bool, _ error) {
	role, words := index.Ran, terms.Keys(h.Name)
	switch h.Kind {
	case Path:
		role = index.Changed
	case Error:
		role, words = index.Failure, terms.Keys(spelled(h.id.key, h.Name))
	case API, Topic:
		return len(h.witnesses), true, nil
	case Command:
	}
	spots, err := holding(ctx, m, words, role)
	if err != nil {
		return 0, false, err
	}
	groups := slices.DeleteFunc(bySession(m, spots), func(g []spot) bool { return h.Kind == Path && m.Docs[g[0].Doc].ProjectKey != h.ProjectKey })
	checked := min(len(groups), most)
	for i := range checked {
		shown, err := h.shownAt(ctx, m, groups[i*len(groups)/checked])
		if err != nil {
			return 0, false, err
		}
		if shown {
			n++
		}
	}
	return max(n*len(groups)/max(checked, 1), len(h.witnesses)), checked == len(groups), nil
}

// shownAt reports whether any of a session's spots has the hub's node.
func (h *hub) shownAt(ctx context.Context, m *index.Matcher, spots []spot) (bool, error) {
	const tried = 20
	session, err := m.Session(ctx, spots[0].Doc)
	if err != nil {
		return false, err
	}
	if h.Kind == Path {
		return slices.ContainsFunc(session.FilesEdited, func(file string) bool {
			rel, _ := project.Rel(session.Root, file)
			return rel == h.Name
		}), nil
	}
	for _, at := range spots[:min(len(spots), tried)] {
		t, err := m.Events(ctx, at.Strand, at.n, at.n+1, index.Events)
		if err != nil {
			return false, err
		}
		if e := t.Event(at.n); e != nil && e.Call != nil && h.isIn(e.Call) {
			return true, nil
		}
	}
	return false, nil
}

func (h *hub) isIn(c *model.Call) bool {
	if h.Kind == Error {
		return formOf(c.Cause) == h.id.key
	}
	return slices.Contains(c.Steps, h.Name)
}
