package search

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// A locator finds a phrase. The index narrows down where it can be, and the
// text itself has the last word.
type locator struct {
	*phrase
	uses  map[int][]index.Use // by doc
	bulks map[int][]index.Bulk
}

func (c *corpus) locate(ctx context.Context, p *phrase, kinds kindSet) (*locator, error) {
	l := &locator{phrase: p, uses: make(map[int][]index.Use), bulks: make(map[int][]index.Bulk)}
	if len(p.terms) == 0 {
		return l, nil
	}
	list := p.terms[:min(len(p.terms), maxTerms)]
	uses, err := c.Near(ctx, list, len(p.text)) // identifiers put their parts in between
	if err != nil {
		return nil, err
	}
	for _, u := range kinds.uses(uses) {
		l.uses[u.Doc] = append(l.uses[u.Doc], u)
	}
	bulks, err := c.Bulks(ctx, list...)
	for _, b := range kinds.bulks(bulks) {
		l.bulks[b.Doc] = append(l.bulks[b.Doc], b)
	}
	return l, err
}

// in returns a place in a doc that holds the phrase, or nil.
func (l *locator) in(ctx context.Context, pages *pager, doc int) (*place, error) {
	for _, u := range l.uses[doc] {
		at := &place{Strand: u.Strand, n: u.N, role: u.Role}
		e, err := pages.event(ctx, at)
		if err != nil {
			return nil, err
		}
		if _, found := l.find(passageText(e, u.Role)); found {
			return at, nil
		}
	}
	for _, b := range l.bulks[doc] {
		var at *place
		err := pages.m.Texts(ctx, b, func(n int, text string) {
			if at != nil {
				return
			}
			if _, found := l.find(text); found {
				at = &place{Strand: b.Strand, n: n, bulk: text, input: b.Input}
			}
		})
		if at != nil || err != nil {
			return at, err
		}
	}
	return nil, nil
}

// rulesOut reports whether a doc has the words of a --not. One word counts in
// any of its forms; several must stand together.
func (l *locator) rulesOut(ctx context.Context, pages *pager, doc int) (bool, error) {
	if len(l.words) == 1 {
		return len(l.uses[doc])+len(l.bulks[doc]) > 0, nil
	}
	at, err := l.in(ctx, pages, doc)
	return at != nil, err
}

func passageText(e *model.Event, role index.Role) string {
	if role == index.Failure && e.Call != nil {
		return e.Call.Cause
	}
	return index.SearchText(e)
}
