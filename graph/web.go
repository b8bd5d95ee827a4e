package graph

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// What is kept of a node: enough to fill a screen, each link with a few events.
const maxPerRelation, maxEvidence = 4, 3

// A web gathers the nodes that a caller wants, with their links.
type web struct {
	query *query
	topic string
	fit   func(vertex) float64 // how well a node fits what was asked; 0 if it is not wanted

	fits map[identity]float64 // by kind and text
	byID map[identity]*hub
	hubs []*hub // in the order in which they were met
}

// A witness is evidence from a doc.
type witness struct {
	doc int
	Evidence
}

// support is the sessions that show something, each with its first event.
type support struct {
	witnesses []witness
	weight    float64
	latest    float64 // what the last session gave
}

// add takes evidence, one session after another. A session counts once, with
// its strongest.
func (s *support) add(w witness, weight float64) {
	if n := len(s.witnesses); n == 0 || s.witnesses[n-1].doc != w.doc {
		s.witnesses, s.latest = append(s.witnesses, w), 0
	}
	if weight > s.latest {
		s.weight, s.latest = s.weight+weight-s.latest, weight
		s.witnesses[len(s.witnesses)-1] = w
	}
}

func (s *support) evidence() []Evidence {
	var list []Evidence
	for _, w := range s.witnesses[:min(len(s.witnesses), maxEvidence)] {
		list = append(list, w.Evidence)
	}
	return list
}

// A hub is a wanted node, and a spoke one of its links.
type hub struct {
	Node
	support
	fit    float64
	spokes []*spoke
	byEnd  map[spokeKey]*spoke

	id         identity
	uses       []Use
	episodes   []episode
	remedies   map[string]*Remedy // by the error's form
	lastSolver map[string]string  // likewise: the session that was last counted
}

type spoke struct {
	relation Relation
	to       Node
	support
}

type spokeKey struct {
	relation Relation
	to       identity
}

// hub returns the hub of a node, or nil if it is not wanted.
func (w *web) hub(v vertex) *hub {
	key := identity{v.Kind, v.text}
	fit, known := w.fits[key]
	if !known {
		fit = w.fit(v)
		w.fits[key] = fit
	}
	if fit == 0 {
		return nil
	}
	if w.byID[v.id] == nil {
		w.byID[v.id] = &hub{
			Node: v.Node, id: v.id, fit: fit, byEnd: make(map[spokeKey]*spoke),
			remedies: make(map[string]*Remedy), lastSolver: make(map[string]string),
		}
		w.hubs = append(w.hubs, w.byID[v.id])
	}
	if v.Kind == Error && strings.HasSuffix(w.topic, v.Name) { // as it was asked about
		w.byID[v.id].Name = v.Name
	}
	return w.byID[v.id]
}

func (h *hub) spoke(r Relation, to vertex) *spoke {
	key := spokeKey{r, to.id}
	if h.byEnd[key] == nil {
		h.byEnd[key] = &spoke{relation: r, to: to.Node}
		h.spokes = append(h.spokes, h.byEnd[key])
	}
	return h.byEnd[key]
}

// best returns the hubs, first those that fit best and that most sessions show.
func (w *web) best() []*hub {
	w.hubs = slices.DeleteFunc(w.hubs, func(h *hub) bool { return h.Kind == Topic && len(h.episodes) == 0 })
	if slices.ContainsFunc(w.hubs, func(h *hub) bool { return h.fit >= namesNode }) {
		// The query is that node's name, and no topic beside it.
		w.hubs = slices.DeleteFunc(w.hubs, func(h *hub) bool { return h.Kind == Topic && h.fit < namesNode })
	}
	if i := slices.IndexFunc(w.hubs, func(h *hub) bool { return h.fit == 1 }); i >= 0 {
		// It is the very name, and nothing else is meant for having the same words.
		exact := w.hubs[i]
		w.hubs = slices.DeleteFunc(w.hubs, func(h *hub) bool {
			isAboutFile := exact.Kind == Path && h.Kind == Error && names(h.Name, exact.Name)
			return h.fit < 1 && !isAboutFile && !strings.HasPrefix(h.Name, exact.Name+" ")
		})
	}
	score := func(h *hub) float64 { return h.fit * h.fit * (1 + math.Log(float64(len(h.witnesses)))) }
	slices.SortStableFunc(w.hubs, func(a, b *hub) int { return cmp.Compare(score(b), score(a)) })
	return w.hubs
}

// prune keeps the strongest links of each sort, in the order in which they are
// shown.
func (h *hub) prune() {
	relations := []Relation{FailsWith, Breaks, FixedBy, Fixed, ChangedIn, Involves, ChangedWith, CheckedBy, Checks, CameUpFor}
	kinds := []Kind{Path, Error, API, Command, Topic}
	sort := func(s *spoke) int {
		return slices.Index(relations, s.relation)*len(kinds) + slices.Index(kinds, s.to.Kind)
	}
	slices.SortStableFunc(h.spokes, func(a, b *spoke) int { return cmp.Or(sort(a)-sort(b), cmp.Compare(b.weight, a.weight)) })
	counts := make(map[int]int)
	h.spokes = slices.DeleteFunc(h.spokes, func(s *spoke) bool {
		counts[sort(s)]++
		if s.to.Kind == Path {
			return counts[sort(s)] > maxPerRelation
		}
		return counts[sort(s)] > maxPerRelation-1
	})
}
