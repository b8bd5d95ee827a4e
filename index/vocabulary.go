package index

import (
	"context"
	"encoding/json"
	"fmt"
)

// A Term is an entry of the vocabulary.
type Term struct {
	Text     string
	Passages int // in all sessions
}

// Vocabulary returns the terms of all passages that start with prefix.
func (m *Matcher) Vocabulary(ctx context.Context, prefix string) ([]Term, error) {
	return m.vocabulary(ctx, "prose_terms WHERE term >= ?1 AND term < ?1"+afterPrefix, prefix)
}

// Known returns those of the terms that some passage holds.
func (m *Matcher) Known(ctx context.Context, terms []string) ([]Term, error) {
	if len(terms) == 0 {
		return nil, nil // in JSON it could be null, for which FTS5 reads the whole vocabulary
	}
	list, err := json.Marshal(terms)
	if err != nil {
		return nil, err
	}
	return m.vocabulary(ctx, "json_each(?) j CROSS JOIN prose_terms ON term = j.value", string(list))
}

func (m *Matcher) vocabulary(ctx context.Context, from, arg string) ([]Term, error) {
	f, err := m.concat(ctx, "term || char(31) || doc", from, arg)
	if err != nil {
		return nil, fmt.Errorf("read the vocabulary: %w", err)
	}
	var terms []Term
	for f.rest != "" {
		terms = append(terms, Term{Text: f.next(), Passages: f.int()})
	}
	return terms, nil
}

// Holds reports whether any session, searched or not, has a term anywhere.
func (m *Matcher) Holds(ctx context.Context, term string) (bool, error) {
	var holds bool
	err := queryRow(ctx, m.q, `
		SELECT EXISTS (SELECT 1 FROM prose WHERE prose MATCH ?1) OR EXISTS (SELECT 1 FROM bulk WHERE bulk MATCH ?1)`,
		quoted([]string{term})).Scan(&holds)
	if err != nil {
		return false, fmt.Errorf("read the vocabulary: %w", err)
	}
	return holds, nil
}
