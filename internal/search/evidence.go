package search

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
)

const (
	// maxTerms bounds the work for a pasted page of text: about its first 32
	// distinct words and their pairs count.
	maxTerms = 64
	// nearness is how many terms further apart than in the query two words may
	// stand and still count as a pair.
	nearness = 1
)

// A queryTerm is something to look for: a term, or two that stand near each other.
type queryTerm struct {
	word
	pair  bool
	uses  []index.Use
	bulks []index.Bulk
	// elsewhere is how common it is among remote sessions that are no candidates.
	elsewhere Spread
}

func (c *queryTerm) found() bool { return len(c.uses)+len(c.bulks) > 0 }

// evidence is where the terms of a query are.
type evidence struct {
	m     *corpus
	kinds kindSet
	terms []*queryTerm
	words termSet // the terms that are no pairs
	alone bool    // there is one word, so where it stands does not matter
}

// gather looks for the words of a query, and for each neighbouring pair.
func (e *evidence) gather(ctx context.Context, words []word, pairs bool) error {
	var before *queryTerm
	var place int
	e.alone = len(words) == 1
	for _, w := range words {
		c, err := e.look(ctx, w)
		if err != nil {
			return err
		}
		if w.parted {
			continue // its parts stand for it in pairs
		}
		if pairs && before != nil && before != c {
			e.pair(before, c, w.place-place)
		}
		before, place = c, w.place
	}
	return nil
}

// look adds the term for a word, unless its term was looked for already.
func (e *evidence) look(ctx context.Context, w word) (*queryTerm, error) {
	if i := slices.IndexFunc(e.terms, func(c *queryTerm) bool { return c.term == w.term }); i >= 0 {
		e.terms[i].weight = max(e.terms[i].weight, w.weight)
		return e.terms[i], nil
	}
	c := &queryTerm{word: w, elsewhere: e.m.far.Elsewhere[w.term]}
	if len(e.terms) >= maxTerms {
		return c, nil
	}
	for _, run := range spellings(w) {
		uses, err := e.inARow(ctx, run)
		if err != nil {
			return nil, err
		}
		bulks, err := e.m.Bulks(ctx, run...)
		if err != nil {
			return nil, err
		}
		if c.uses == nil && c.bulks == nil {
			c.uses, c.bulks = uses, bulks
			continue
		}
		c.uses, c.bulks = append(c.uses, uses...), append(c.bulks, bulks...)
		c.uses = slices.CompactFunc(slices.SortedStableFunc(slices.Values(c.uses), func(a, b index.Use) int { return a.ID - b.ID }),
			func(a, b index.Use) bool { return a.ID == b.ID })
	}
	c.uses, c.bulks = e.kinds.uses(c.uses), e.kinds.bulks(c.bulks)
	e.words, e.terms = e.words.with(len(e.terms)), append(e.terms, c)
	return c, nil
}

// spellings returns the runs of terms that stand for a word. A version is the
// same with and without its "v".
func spellings(w word) [][]string {
	if w.run == nil || !strings.Contains(w.term, ".") {
		return [][]string{w.indexed()}
	}
	major := strings.TrimPrefix(w.run[0], "v")
	return [][]string{slices.Concat([]string{major}, w.run[1:]), slices.Concat([]string{"v" + major}, w.run[1:])}
}

// inARow returns the places where some terms stand one after the other.
func (e *evidence) inARow(ctx context.Context, run []string) ([]index.Use, error) {
	uses, err := e.m.uses(ctx, run[0], !e.alone || len(run) > 1)
	for i := 1; i < len(run) && len(uses) > 0 && err == nil; i++ {
		var next []index.Use
		next, err = e.m.uses(ctx, run[i], true)
		uses = followed(uses, next, i, i)
	}
	return uses, err
}

// pair adds the term that b stands gap terms after a, or about as near.
func (e *evidence) pair(a, b *queryTerm, gap int) {
	c := &queryTerm{word: word{weight: pairWeight * min(a.weight, b.weight)}, pair: true}
	c.uses = followed(a.uses, b.uses, -nearness, gap+nearness)
	if c.found() && len(e.terms) < maxTerms {
		c.elsewhere = pairSpread(c, a, b)
		e.terms = append(e.terms, c)
	}
}

// followed returns the places of a that have one of b from least to most terms after them.
func followed(a, b []index.Use, least, most int) (uses []index.Use) {
	for _, u := range a {
		for len(b) > 0 && b[0].ID < u.ID {
			b = b[1:]
		}
		if len(b) == 0 || b[0].ID != u.ID {
			continue
		}
		var near []uint16
		others := b[0].Places
		for _, place := range u.Places {
			for len(others) > 0 && int(others[0]) < int(place)+least {
				others = others[1:]
			}
			if len(others) > 0 && int(others[0]) <= int(place)+most {
				near = append(near, place)
			}
		}
		if len(near) > 0 {
			u.Places = near
			uses = append(uses, u)
		}
	}
	return uses
}

// A posting is one term in one message.
type posting struct {
	*index.Use
	term int
}

// postings returns those of each doc, by strand and then in order of time.
func (e *evidence) postings() [][]posting {
	counts, total := make([]int, e.m.Strands), 0
	for _, c := range e.terms {
		total += len(c.uses)
		for i := range c.uses {
			counts[c.uses[i].Order]++
		}
	}
	all, next := make([]posting, total), make([]int, len(counts))
	for strand := 1; strand < len(counts); strand++ {
		next[strand] = next[strand-1] + counts[strand-1]
	}
	for p := range e.merged() {
		all[next[p.Order]] = p
		next[p.Order]++
	}
	byDoc := make([][]posting, len(e.m.Docs))
	for strand, end := range next {
		if counts[strand] > 0 {
			doc := all[end-1].Doc
			byDoc[doc] = all[end-counts[strand]-len(byDoc[doc]) : end]
		}
	}
	return byDoc
}

// merged yields the postings of all terms by passage, and within one by term.
func (e *evidence) merged() iter.Seq[posting] {
	return func(yield func(posting) bool) {
		const ended = math.MaxInt
		at, heads := make([]int, len(e.terms)), make([]int, len(e.terms))
		advance := func(term int) {
			if heads[term] = ended; at[term] < len(e.terms[term].uses) {
				heads[term] = e.terms[term].uses[at[term]].ID
			}
		}
		for term := range heads {
			advance(term)
		}
		for len(heads) > 0 {
			id := slices.Min(heads)
			for term := range heads {
				if id == ended || heads[term] == id && !yield(posting{&e.terms[term].uses[at[term]], term}) {
					return
				}
				if heads[term] == id {
					at[term]++
					advance(term)
				}
			}
		}
	}
}

// A message is a message, a call or a failure that holds some of the query.
type message struct {
	*index.Use
	postings []posting
	terms    termSet // its words of the query
	asked    termSet // those of the request that it answers
	score    float64
}

// messages groups a doc's postings by message.
func (e *evidence) messages(postings []posting) iter.Seq[message] {
	return func(yield func(message) bool) {
		var request message
		for len(postings) > 0 {
			m, n := message{Use: postings[0].Use}, 0
			for ; n < len(postings) && postings[n].ID == m.ID; n++ {
				m.terms = m.terms.with(postings[n].term)
			}
			m.postings, m.terms, postings = postings[:n], m.terms&e.words, postings[n:]
			if m.Role == index.Asked {
				request = m
			} else if m.Role == index.Said && request.Use != nil && request.Strand == m.Strand && request.Turn == m.Turn {
				m.asked = request.terms
			}
			if !yield(m) {
				return
			}
		}
	}
}

// A termSet has a bit for each of the at most maxTerms terms.
type termSet uint64

func (s termSet) with(term int) termSet { return s | 1<<term }
func (s termSet) has(term int) bool     { return s&(1<<term) != 0 }
func (s termSet) size() int             { return bits.OnesCount64(uint64(s)) }
