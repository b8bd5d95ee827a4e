package search

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
)

// A long query does without its commonest words. They are most of the work of a
// search, and the least of its ranking.
const (
	// keptWords is how many of a query's rarest words always count.
	keptWords = 8
	// commonFrom is the number of passages from which the others are left out.
	// Reading that many takes about 5 ms.
	commonFrom = 10_000
)

// dropCommon returns the words that are worth looking for.
func dropCommon(ctx context.Context, m *index.Matcher, words []word) ([]word, error) {
	var list []string
	for _, w := range words {
		if !slices.Contains(list, w.term) && len(list) < maxTerms {
			list = append(list, w.term)
		}
	}
	passages := 0
	for i := range m.Docs {
		passages += m.Docs[i].Passages
	}
	if len(list) <= keptWords || passages < commonFrom {
		return words, nil
	}
	known, err := m.Known(ctx, list)
	if err != nil {
		return nil, err
	}
	spare := commonestFirst(known)[:max(len(known)-keptWords, 0)]
	return slices.DeleteFunc(words, func(w word) bool {
		return slices.ContainsFunc(spare, func(t index.Term) bool { return t.Text == w.term && t.Passages >= commonFrom })
	}), nil
}
