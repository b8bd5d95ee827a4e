package skills

import (
	"context"
	"slices"
	"strconv"
)

const (
	// mostEmbedded bounds the wordings that are compared by meaning, each with each.
	// They are the newest.
	mostEmbedded = 1000
	// alikeMeaning is the least cosine between two wordings of one job. It can be low,
	// since a group must also prove itself by its steps.
	alikeMeaning = 0.5
)

// byMeaning groups the asks that led to something special: each wording with those
// that mean the same. It returns nil if embed is.
func byMeaning(ctx context.Context, episodes []*episode, embed func(string) []float32) map[string][]*ask {
	if embed == nil {
		return nil
	}
	var asks []*ask
	var vectors [][]float32
	for _, e := range slices.Backward(episodes) {
		if !slices.ContainsFunc(e.steps, func(s step) bool { return s.special() }) {
			continue
		}
		for _, a := range e.asks {
			if len(asks) < mostEmbedded && ctx.Err() == nil {
				asks, vectors = append(asks, a), append(vectors, embed(a.text))
			}
		}
	}
	groups := map[string][]*ask{}
	for i, centre := range vectors {
		key := strconv.Itoa(i)
		for k, vector := range slices.Backward(vectors) {
			if ctx.Err() == nil && cosine(centre, vector) >= alikeMeaning {
				groups[key] = append(groups[key], asks[k])
			}
		}
	}
	return groups
}

// cosine takes vectors of length 1.
func cosine(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
