package graph

import (
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// strayParts returns the terms of a word, and how many of its parts are not the query's.
func (q *query) strayParts(word string) (list []string, stray int) {
	list = terms.Of(word)
	if len(list) == 0 || slices.Contains(q.words, list[0]) {
		return list, 0
	}
	for _, term := range list[min(1, len(list)-1):] {
		if !slices.Contains(q.words, term) {
			stray++
		}
	}
	return list, stray
}

// isIn reports whether a text has all the query's words side by side, in any order.
func (q *query) isIn(text string) bool {
	var row []string
	for _, word := range terms.Words(text) {
		switch list, stray := q.strayParts(word); {
		case len(list) == 0, prose.IsStop(terms.Fold(word)):
		case stray > 0 && !isUnspaced(word):
			row = row[:0]
		default:
			row = append(row, list...)
			if !slices.ContainsFunc(q.words, func(term string) bool { return !slices.Contains(row, term) }) {
				return true
			}
		}
	}
	return false
}

// isMentionedIn reports whether a text has a word of the query, other than inside a much longer name.
func (q *query) isMentionedIn(text string) bool {
	for _, word := range terms.Words(text) {
		list, stray := q.strayParts(word)
		if (stray <= 1 || isUnspaced(word)) && slices.ContainsFunc(list, func(term string) bool { return slices.Contains(q.words, term) }) {
			return true
		}
	}
	return false
}

// addTitled favours the sessions whose titles have a query of several words, and notes them in q.
// A title is no passage, so where no event has all the words, one with some of them stands in.
func (q *query) addTitled(ctx context.Context, m *index.Matcher, spots []spot) ([]spot, error) {
	const bonus = 1 // as much as the best of spots weighs
	q.titled = make(map[int]bool)
	for doc := 0; doc < len(m.Docs) && len(q.words) > 1; doc++ {
		if q.isIn(m.Docs[doc].Title) {
			q.titled[doc] = true
		}
	}
	lacking := maps.Clone(q.titled)
	for _, s := range spots {
		delete(lacking, s.Doc)
	}
	for i := 0; i < len(q.words) && len(lacking) > 0; i++ {
		uses, err := m.CountedUses(ctx, q.words[i])
		if err != nil {
			return nil, err
		}
		for _, u := range uses {
			if lacking[u.Doc] && isTalk(u.Role) {
				spots = append(spots, seed(u, leastShare))
				delete(lacking, u.Doc)
			}
		}
	}
	for i := range spots {
		if q.titled[spots[i].Doc] {
			spots[i].weight += bonus
		}
	}
	return spots, nil
}

// isSubject reports whether the session of some spots is about the query: its title or a
// person's short message has it, or the talk keeps coming back to it.
func (q *query) isSubject(spots []spot) bool {
	const shortMessage, often = 0.4, 4 // a spot's weight; messages
	talk := 0
	for _, s := range spots {
		if s.role == index.Asked && s.weight >= shortMessage {
			return true
		}
		if isTalk(s.role) {
			talk++
		}
	}
	return talk >= often || q.titled[spots[0].Doc]
}

func isUnspaced(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return terms.Unspaced(first)
}
