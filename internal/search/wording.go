package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
)

// A wording is one way to put the question: the query, or one of [Request.Also].
// Each is ranked by itself.
type wording struct {
	*ranker
	query    query
	required []*locator // one for each of the query's phrases
}

// parseWordings returns the query and its other wordings. They share its date.
func (s *searcher) parseWordings() []*wording {
	// In "what did we decide last week" the date is a date. If no session is
	// from then, it is more likely something that was said.
	isDate := func(p *period) bool {
		active := func(d index.Doc) bool { return p.fit(d.Started, d.Ended) > 0 }
		return s.req.on(Dates) && (s.req.Remote != nil || slices.ContainsFunc(s.m.Docs, active))
	}
	var wordings []*wording
	for i, text := range append([]string{s.req.Query}, s.req.Also...) {
		q := parse(text, s.req.Now, isDate)
		if !s.req.on(Parts) {
			q.words = slices.DeleteFunc(q.words, func(w word) bool { return w.weight == partWeight })
		}
		if i > 0 {
			q.period = cmp.Or(q.period, wordings[0].query.period)
		}
		if i == 0 || len(q.words) > 0 {
			wordings = append(wordings, &wording{query: q})
		}
	}
	return wordings
}

// gather finds where the wording's words and phrases are.
func (w *wording) gather(ctx context.Context, s *searcher) error {
	for i := range w.query.phrases[:min(len(w.query.phrases), maxTerms)] {
		l, err := s.m.locate(ctx, &w.query.phrases[i], s.kinds)
		if err != nil {
			return err
		}
		w.required = append(w.required, l)
	}
	e := &evidence{m: s.m, kinds: s.kinds}
	err := e.gather(ctx, w.query.words, s.req.on(Pairs))
	w.ranker = newRanker(e, s.req, w.query.period)
	return err
}

// rank returns the candidates, best first. Of equals, the newer comes first.
func (s *searcher) rank(ctx context.Context) ([]candidate, error) {
	scored := fuse(s.wordings, len(s.m.Docs))
	err := s.addMeaning(ctx, scored)
	scored = slices.DeleteFunc(scored, func(c candidate) bool { return c.score == 0 })
	slices.SortFunc(scored, func(a, b candidate) int {
		x, y := &s.m.Docs[a.doc], &s.m.Docs[b.doc]
		return cmp.Or(cmp.Compare(b.score, a.score), y.Ended.Compare(x.Ended), cmp.Compare(x.ID, y.ID), cmp.Compare(x.Source, y.Source))
	})
	return scored, err
}

// fuse scores each of the docs. A session's score is the sum over the wordings, each in
// proportion to what the wording could have scored, so that one which matches
// nothing well adds little. A session is shown by the wording that it fits best.
func fuse(wordings []*wording, docs int) []candidate {
	fused := make([]candidate, docs)
	strongest := make([]float64, docs)
	for _, w := range wordings {
		scale := 1.0
		if first := wordings[0].whole; first > 0 && w.whole > 0 {
			scale = first / w.whole
		}
		for _, c := range w.rank() {
			score, sum := c.score*scale, fused[c.doc].score
			if score > strongest[c.doc] {
				c.wording = w
				fused[c.doc], strongest[c.doc] = c, score
			}
			fused[c.doc].score = sum + score
		}
	}
	return fused
}
