package search

import (
	"context"
	"slices"
	"strings"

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
	// commonest are terms that are each in 6 to 44% of real passages. In a large history
	// they are left out uncounted, since that would take longer than counting all others.
	commonest = "the a to and in is for with"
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
	isCommonest := func(term string) bool { return slices.Contains(strings.Fields(commonest), term) }
	if others := slices.DeleteFunc(slices.Clone(list), isCommonest); passages >= 10*commonFrom && len(others) >= keptWords {
		list, words = others, slices.DeleteFunc(words, func(w word) bool { return isCommonest(w.term) })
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
