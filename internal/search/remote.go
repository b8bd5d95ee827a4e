package search

import (
	"context"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// A Remote finds candidates among sessions that are not in the index. They are
// ranked with the index's own, as one corpus.
type Remote interface {
	// Holds says which of the terms some session has.
	Holds(terms []string) (map[string]bool, error)
	// Shortlist returns the sessions that are likeliest to be among so many
	// results; 0 asks for as many as it can give.
	Shortlist(wanted []Wanted, results int) (*Shortlist, error)
}

// Wanted is a term, and how much it counts. One of weight 0 is only located.
type Wanted struct {
	Term   string
	Weight float64
}

// A Shortlist is what an [index.Matcher] would say about a few sessions and the
// wanted terms, with docs, strands and ids numbered from 0.
type Shortlist struct {
	Docs     []index.Doc
	Sessions []model.Session // one for each doc
	Strands  []*index.Strand
	Uses     map[string][]index.Use
	Bulks    map[string][]index.Bulk

	// Around returns some events about [mN], and Texts is [index.Matcher.Texts].
	Around func(s *index.Strand, n int) (*model.Thread, error)
	Texts  func(b index.Bulk, visit func(n int, text string)) error

	// Rest and Elsewhere are about the sessions that are not listed, so that a
	// word does not look common because the list was chosen for it.
	Rest      struct{ Sessions, Passages, Words int }
	Elsewhere map[string]Spread
}

// A Spread says how many passages have a term, how many sessions have it in a
// passage, and how many have it anywhere.
type Spread struct{ Passages, Sessions, Anywhere int }

// pairSpread guesses how common a pair is elsewhere, from how often its rarer
// word is part of it here: half as often, since the candidates were chosen for both.
func pairSpread(pair, a, b *queryTerm) Spread {
	if len(b.uses)+b.elsewhere.Passages < len(a.uses)+a.elsewhere.Passages {
		a = b
	}
	passages := a.elsewhere.Passages * len(pair.uses) / len(a.uses) / 2
	sessions := min(passages, a.elsewhere.Sessions)
	return Spread{passages, sessions, sessions}
}

// remoteID is added to a shortlist's ids, to put them after all of the index's.
const remoteID = 1 << 30

// A corpus is the index, and after it a shortlist, which may be empty.
type corpus struct {
	*index.Matcher
	Docs    []index.Doc
	Strands int

	held map[string]bool // by the remote
	far  Shortlist
}

func newCorpus(m *index.Matcher) *corpus {
	return &corpus{Matcher: m, Docs: m.Docs, Strands: m.Strands}
}

// ask learns which words the remote has, so that they are not taken for typos.
func (c *corpus) ask(remote Remote, q *query) (err error) {
	if remote == nil {
		return nil
	}
	c.held, err = remote.Holds(termsOf(q.words))
	return err
}

// Terms returns those that a search for text will first ask a [Remote] about.
func Terms(text string, now time.Time) []string {
	if len(text) > MaxQuery {
		return nil
	}
	return termsOf(parse(text, now, func(*period) bool { return true }).words)
}

func termsOf(words []word) (list []string) {
	for _, w := range wantedOf(words) {
		list = append(list, w.Term)
	}
	return list
}

// wantedOf returns each term once, and no more than will be looked for.
func wantedOf(words []word) (wanted []Wanted) {
	for _, w := range words {
		for _, term := range w.indexed() {
			if len(wanted) < maxTerms && !slices.ContainsFunc(wanted, func(have Wanted) bool { return have.Term == term }) {
				wanted = append(wanted, Wanted{term, w.weight})
			}
		}
	}
	return wanted
}

// join adds the remote's candidates for a query.
func (c *corpus) join(req *Request, wordings []*wording) error {
	if req.Remote == nil {
		return nil
	}
	var words []word
	var phrases []phrase
	for _, w := range wordings {
		words, phrases = append(words, w.query.words...), append(phrases, w.query.phrases...)
	}
	for _, text := range req.Not {
		phrases = append(phrases, newPhrase(text))
	}
	for _, p := range phrases {
		for _, term := range p.terms {
			words = append(words, word{term: term})
		}
	}
	list, err := req.Remote.Shortlist(wantedOf(words), req.Max)
	if err != nil {
		return err
	}
	for _, s := range list.Strands {
		s.Doc, s.Order = s.Doc+len(c.Docs), s.Order+c.Strands
	}
	c.Docs, c.Strands, c.far = slices.Concat(c.Docs, list.Docs), c.Strands+len(list.Strands), *list
	return nil
}

func (c *corpus) isRemote(doc int) bool { return doc >= len(c.Matcher.Docs) }

func (c *corpus) Holds(ctx context.Context, term string) (bool, error) {
	if c.held[term] {
		return true, nil
	}
	return c.Matcher.Holds(ctx, term)
}

// uses returns the passages that hold a term. Unless placed is set, it only counts their places.
func (c *corpus) uses(ctx context.Context, term string, placed bool) ([]index.Use, error) {
	read := c.CountedUses
	if placed {
		read = c.Uses
	}
	uses, err := read(ctx, term)
	for _, u := range c.far.Uses[term] {
		u.ID += remoteID
		uses = append(uses, u)
	}
	return uses, err
}

// Near takes any remote passage that has all the terms to be near enough.
func (c *corpus) Near(ctx context.Context, terms []string, slack int) ([]index.Use, error) {
	uses, err := c.Matcher.Near(ctx, terms, slack)
	for _, u := range inAll(c.far.Uses, terms, func(u index.Use) int { return u.ID }) {
		u.ID += remoteID
		uses = append(uses, u)
	}
	return uses, err
}

func (c *corpus) Bulks(ctx context.Context, terms ...string) ([]index.Bulk, error) {
	bulks, err := c.Matcher.Bulks(ctx, terms...)
	for _, b := range inAll(c.far.Bulks, terms, func(b index.Bulk) int { return b.ID }) {
		b.ID += remoteID
		bulks = append(bulks, b)
	}
	return bulks, err
}

// inAll returns the places that are listed for each of the terms, by id.
func inAll[T any](places map[string][]T, terms []string, id func(T) int) []T {
	return slices.DeleteFunc(slices.Clone(places[terms[0]]), func(place T) bool {
		return slices.ContainsFunc(terms[1:], func(term string) bool {
			_, found := slices.BinarySearchFunc(places[term], id(place), func(other T, want int) int { return id(other) - want })
			return !found
		})
	})
}

func (c *corpus) Texts(ctx context.Context, b index.Bulk, visit func(n int, text string)) error {
	if !c.isRemote(b.Doc) {
		return c.Matcher.Texts(ctx, b, visit)
	}
	b.ID -= remoteID
	return c.far.Texts(b, visit)
}

// around returns the events from from up to end, or of a remote session those about at.
func (c *corpus) around(ctx context.Context, at *place, from, end int) (*model.Thread, error) {
	if c.isRemote(at.Doc) {
		return c.far.Around(at.Strand, at.n)
	}
	return c.Events(ctx, at.Strand, from, end, index.Prose)
}

func (c *corpus) Session(ctx context.Context, doc int) (model.Session, error) {
	if c.isRemote(doc) {
		return c.far.Sessions[doc-len(c.Matcher.Docs)], nil
	}
	return c.Matcher.Session(ctx, doc)
}

// repeats reports whether a doc is among the results already, as one that is
// both mirrored and on the remote can be.
func (r *Result) repeats(d *index.Doc) bool {
	return slices.ContainsFunc(r.Results, func(f Found) bool { return f.SessionID == d.ID && f.Source == d.Source && f.Owner == d.Owner })
}
