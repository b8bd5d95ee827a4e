package graph

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

const (
	// maxWords bounds the work for a pasted page.
	maxWords = 12
	// An event is read if it holds half of a query's words, by weight, and three
	// quarters of what the best event holds. A node must hold as much.
	leastShare, leastOfBest = 0.5, 0.75
	rounding                = 1e-9
	// maxSessions and maxSpots, in each, bound what is read for an answer,
	// however common its words are.
	maxSessions, maxSpots = 20, 6
)

// A query is words, each with its share of the whole by how rare it is.
type query struct {
	name   bool // it was typed without a space
	words  []string
	parts  map[string][]string // of the identifiers among them
	terms  map[string][]string // of the words that were compared with it
	shares []float64
	titled map[int]bool // the docs whose titles have it
	needed float64      // the share that an event or a node must hold
}

func newQuery(text string) *query {
	if strings.Contains(strings.TrimSpace(text), "\n") || len(shell.ErrorLines(text)) > 0 {
		if patterns := patternsOf(text); len(patterns) > 0 {
			text = spelled(patterns[0].form, patterns[0].line)
		}
	}
	q := &query{name: !strings.Contains(strings.TrimSpace(text), " "), parts: map[string][]string{}, terms: map[string][]string{}}
	for _, word := range terms.Words(text) {
		list := terms.Of(word)
		if !isUnspaced(word) && len(list) > 1 {
			list, q.parts[list[0]] = list[:1], list[1:]
		}
		if !prose.IsStop(terms.Fold(word)) && len(q.words) < maxWords {
			q.words = appendNew(q.words, list...)
		}
	}
	return q
}

// fit returns the share of the query that a text holds, and the share of the
// text's words that the query names.
func (q *query) fit(text string) (held, named float64) {
	holds := make([]bool, len(q.words))
	words := 0.0
	for _, word := range terms.Words(text) {
		list, known := q.terms[word]
		if !known {
			list = terms.Of(word)
			q.terms[word] = list
		}
		if words++; len(list) > 0 && slices.Contains(q.words, list[0]) {
			named++
		}
		for i, wanted := range q.words {
			holds[i] = holds[i] || slices.Contains(list, wanted)
		}
	}
	for i := range q.words {
		if holds[i] {
			held += q.shares[i]
		}
	}
	return held, named / max(words, 1)
}

// roleWeight says how likely a passage is to show a link. What was only read or
// thought shows none.
func roleWeight(role index.Role) float64 {
	switch role {
	case index.Failure, index.Asked, index.Changed:
		return 1
	case index.Said, index.Planned:
		return 0.5
	case index.Ran:
		return 0.3
	default:
		return 0
	}
}

// seeds returns the events that hold enough of the query: all its words if it is
// one name, or if many do.
func (q *query) seeds(ctx context.Context, m *index.Matcher) ([]spot, error) {
	uses, err := together(ctx, m, q.words)
	if err != nil {
		return nil, err
	}
	spots := make([]spot, 0, len(uses))
	for _, u := range uses {
		if roleWeight(u.Role) > 0 {
			spots = append(spots, seed(u, 1))
		}
	}
	if len(spots) == 0 || !q.name && len(spots) < maxSessions {
		return q.partialSeeds(ctx, m)
	}
	q.shares, q.needed = slices.Repeat([]float64{1 / float64(len(q.words))}, len(q.words)), 1-rounding
	return spots, nil
}

// preferPhrase drops the messages that have the query's words far apart, if several
// sessions have them side by side.
func (q *query) preferPhrase(ctx context.Context, m *index.Matcher, spots []spot) ([]spot, error) {
	const between, several = 2, 2
	if len(q.words) < 2 {
		return spots, nil
	}
	uses, err := m.Near(ctx, q.words, between)
	type event struct {
		*index.Strand
		n int
	}
	phrased, sessions := map[event]bool{}, map[int]bool{}
	for _, u := range uses {
		if isTalk(u.Role) {
			phrased[event{u.Strand, u.N}], sessions[u.Doc] = true, true
		}
	}
	if err != nil || len(sessions) < several {
		return spots, err
	}
	return slices.DeleteFunc(spots, func(s spot) bool { return isTalk(s.role) && !phrased[event{s.Strand, s.n}] }), nil
}

func isTalk(role index.Role) bool {
	return role == index.Asked || role == index.Said || role == index.Planned
}

func seed(u index.Use, share float64) spot {
	const usualWords = 100 // a long message holds any words by chance
	brevity := usualWords / float64(usualWords+int(u.Words))
	return spot{Strand: u.Strand, n: u.N, role: u.Role, weight: share * share * roleWeight(u.Role) * brevity}
}

// partialSeeds weighs the words, and returns the events that hold most of them.
func (q *query) partialSeeds(ctx context.Context, m *index.Matcher) ([]spot, error) {
	uses, err := q.uses(ctx, m)
	if err != nil {
		return nil, err
	}
	q.weigh(m, uses)

	held := make(map[int]float64) // by passage
	best := 0.0
	for i := range uses {
		for _, u := range uses[i] {
			held[u.ID] += q.shares[i]
			best = max(best, held[u.ID])
		}
	}
	q.needed = max(leastShare+rounding, leastOfBest*best)
	var spots []spot
	for i := range uses {
		for _, u := range uses[i] {
			if share := held[u.ID]; share >= q.needed {
				spots = append(spots, seed(u, share))
				delete(held, u.ID)
			}
		}
	}
	return spots, nil
}

// uses looks each word up. An identifier that is nowhere as a whole gives way
// to its parts: "get_issue" is part of "mcp__tracker__get_issue".
func (q *query) uses(ctx context.Context, m *index.Matcher) (uses [][]index.Use, _ error) {
	for i := 0; i < len(q.words) && i < maxWords; i = len(uses) {
		all, err := m.CountedUses(ctx, q.words[i])
		if err != nil {
			return nil, err
		}
		if parts := q.parts[q.words[i]]; len(all) == 0 && len(parts) > 0 {
			delete(q.parts, q.words[i])
			q.words = appendNew(slices.Delete(q.words, i, i+1), parts...)
			continue
		}
		uses = append(uses, slices.DeleteFunc(all, func(u index.Use) bool { return roleWeight(u.Role) == 0 }))
	}
	q.words = q.words[:len(uses)]
	return uses, nil
}

// weigh shares the query out among its words. A word that is nowhere counts as
// much as the others do on average.
func (q *query) weigh(m *index.Matcher, uses [][]index.Use) {
	passages := 0
	for i := range m.Docs {
		passages += m.Docs[i].Passages
	}
	q.shares = make([]float64, len(uses))
	var sum, known float64
	for i := range uses {
		if len(uses[i]) > 0 {
			q.shares[i] = math.Log(1 + float64(passages)/float64(len(uses[i])))
			sum, known = sum+q.shares[i], known+1
		}
	}
	for i, weight := range q.shares {
		if q.shares[i] = 1 / float64(len(uses)); weight > 0 {
			q.shares[i] *= weight * known / sum
		}
	}
}

// heaviest returns the first maxSpots of spots by weight, in their place. A session can have thousands.
func heaviest(spots []spot) []spot {
	order := func(a, b spot) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return cmp.Or(cmp.Compare(a.Subagent, b.Subagent), b.n-a.n, cmp.Compare(a.role, b.role))
	}
	best := spots[:0]
	for _, s := range spots {
		if len(best) < maxSpots || order(s, best[maxSpots-1]) < 0 {
			best = append(best[:min(len(best), maxSpots-1)], s)
			slices.SortStableFunc(best, order)
		}
	}
	return best
}

// strongest returns the spots that are worth reading, by session, the best
// session first, and the number of sessions that have any.
func strongest(m *index.Matcher, spots []spot) (_ [][]spot, sessions int) {
	groups := bySession(m, spots)
	scores := make([]float64, len(m.Docs))
	for i, group := range groups {
		groups[i] = heaviest(group)
		for rank, s := range groups[i] {
			scores[s.Doc] += s.weight / float64(1+rank)
		}
	}
	slices.SortStableFunc(groups, func(a, b []spot) int { return cmp.Compare(scores[b[0].Doc], scores[a[0].Doc]) })
	return groups[:min(len(groups), maxSessions)], len(groups)
}
