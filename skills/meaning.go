package skills

import (
	"context"
	"slices"
	"strconv"
)

const (
	// mostEmbedded bounds the asks that are compared by meaning, each with each. They are the newest.
	mostEmbedded = 500
	// alikeMeaning is the least cosine between two wordings of one job. It can be low,
	// since their steps must agree too.
	alikeMeaning = 0.55
)

// findByMeaning takes the orders that words have left over and that led to something
// special. Each joins a job whose wording and anchor it shares, or else is grouped
// with the others that mean the same.
func (m *miner) findByMeaning(ctx context.Context, embed func(string) []float32) {
	var asks []*ask
	var vectors [][]float32
	for _, e := range slices.Backward(m.episodes) {
		for _, a := range e.asks {
			if a.verb != "" && !e.claimed() && slices.ContainsFunc(e.moves, (*move).special) && len(asks) < mostEmbedded && ctx.Err() == nil {
				asks, vectors = append(asks, a), append(vectors, embed(a.text))
			}
		}
	}
	alike := func(centre []float32) (found []*ask) {
		for i, vector := range slices.Backward(vectors) {
			if ctx.Err() == nil && cosine(centre, vector) >= alikeMeaning {
				found = append(found, asks[i])
			}
		}
		return found
	}
	for _, j := range m.jobs {
		for _, wording := range j.requests() {
			j.take(slices.DeleteFunc(alike(embed(wording)), func(a *ask) bool { return !a.has(j.anchor) }))
		}
	}
	var groups grouping
	for i, centre := range vectors {
		groups.add(alike(centre), strconv.Itoa(i))
	}
	m.findAsked(ctx, groups, false)
}

// cosine takes vectors of length 1.
func cosine(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
