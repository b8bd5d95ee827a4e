package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/text/snippet"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// An excerpt is something that a result could show: a passage of a message, or
// one line about a call.
type excerpt struct {
	*place
	event *model.Event
	// text is the message without its Markdown, and span the passage in it. For a
	// call, text is the whole line.
	text  string
	span  snippet.Span
	score float64
	terms termSet // of the query, in the excerpt or in the request that it answers
}

// A reading is what one result has to show.
type reading struct {
	candidate
	*highlighter
	pages    *pager
	excerpts []excerpt // best first
	story    *story    // of the best
	held     termSet   // what the session has anywhere
}

// read finds the excerpts of a session in its best messages, at most so many.
// quoted are the places of the query's phrases.
func (r *reading) read(ctx context.Context, messages int, quoted []*place) error {
	doc := &r.m.Docs[r.doc]
	best := r.bestMessages(messages)
	for _, m := range best {
		if len(quoted) > 0 && m.terms&^r.quotedTerms() == 0 {
			continue // it has the phrase's words, but not the phrase
		}
		if err := r.add(ctx, m); err != nil {
			return err
		}
	}
	r.sort()
	if err := r.addBulk(ctx); err != nil {
		return err
	}
	r.held |= r.termsIn(doc.Title + " " + doc.Branch)
	// What was quoted is what the user came for.
	for i, at := range slices.Backward(quoted) {
		e, err := r.pages.event(ctx, at)
		if err != nil {
			return err
		}
		x := r.lineExcerpt(at, e, r.termsIn(r.phrases[i].text), r.whole*2)
		r.excerpts = slices.DeleteFunc(r.excerpts, func(other excerpt) bool { return other.sameEvent(&x) })
		r.excerpts = slices.Insert(r.excerpts, 0, x)
	}
	return nil
}

// detached returns a copy that keeps no page of events in memory.
func (x *excerpt) detached() excerpt {
	e := *x.event
	e.Text = ""
	if e.Call != nil {
		e.Call = new(*e.Call)
	}
	return excerpt{x.place, &e, strings.Clone(x.text), x.span, x.score, x.terms}
}

func (x *excerpt) sameEvent(other *excerpt) bool { return x.Strand == other.Strand && x.n == other.n }

// sort puts the best excerpt first and, of equals, the later: it may supersede the earlier.
func (r *reading) sort() {
	slices.SortStableFunc(r.excerpts, func(a, b excerpt) int { return cmp.Or(cmp.Compare(b.score, a.score), b.n-a.n) })
}

func (r *reading) quotedTerms() (set termSet) {
	for _, p := range r.phrases {
		set |= r.termsIn(p.text)
	}
	return set
}

// bestMessages returns the messages that are likeliest to hold the answer.
func (r *reading) bestMessages(most int) []message {
	var all []message
	for m := range r.messages(r.postings) {
		m.score = answerWeight(m.Role) * (r.messageScore(m.postings) + requestWeight*r.weight(m.asked&^m.terms))
		all, r.held = append(all, m), r.held|m.terms
	}
	slices.SortStableFunc(all, func(a, b message) int { return cmp.Or(cmp.Compare(b.score, a.score), b.N-a.N) })
	best := all[:min(len(all), most)]
	for _, near := range r.nearMessages() {
		if !slices.ContainsFunc(best, func(m message) bool { return m.Strand == near.Strand && m.N == near.N }) {
			best = append(best, near)
		}
	}
	return best
}

// add adds the passages of a message, or the line of a call.
func (r *reading) add(ctx context.Context, m message) error {
	at := &place{Strand: m.Strand, n: m.N, role: m.Role}
	thread, err := r.pages.around(ctx, at)
	if err != nil || thread.Event(m.N) == nil {
		return err
	}
	e := thread.Event(m.N)
	if e.Call != nil {
		x := r.lineExcerpt(at, e, 0, 0)
		x.terms = r.termsIn(x.text)
		x.score = answerWeight(m.Role) * r.weight(x.terms)
		r.excerpts = append(r.excerpts, x)
		return nil
	}
	weight := answerWeight(m.Role)
	context := requestWeight*r.weight(m.asked) + messageWeight*r.weight(m.terms) + r.nearness(m)
	text := readable(e)
	if e.Kind == model.Assistant && !work.Concludes(thread, e) {
		// A few words before a call announce it: "Now let me check the pool."
		weight *= midTurnFactor * max(min(float64(len(text))/announcementSize, 1), announcementFactor)
	}
	marks := r.marker.Marks(text)
	if r.nearness(m) > 0 { // it may have none of the words, and its opening sums it up
		marks = slices.Insert(marks, 0, snippet.Mark{})
	}
	for _, p := range snippet.Passages(text, marks, r.inPassage, passageSize, passagesPerMessage) {
		score := weight * (r.weight(termSet(p.Terms)) + context)
		r.excerpts = append(r.excerpts, excerpt{at, e, text, p.Span, score, termSet(p.Terms) | m.asked})
	}
	return nil
}

func (r *reading) lineExcerpt(at *place, e *model.Event, terms termSet, score float64) excerpt {
	line := r.line(at, e)
	return excerpt{at, e, line, snippet.Span{0, len(line)}, score, terms}
}

// readable returns the text of a message as it is shown.
func readable(e *model.Event) string {
	if e.Kind == model.Assistant || e.Kind == model.User {
		return markdown.WithoutFileLinks(markdown.Plain(e.Text, ""))
	}
	return e.Text
}

// addBulk adds the best input or output that has telling words which no message has.
func (r *reading) addBulk(ctx context.Context) error {
	blocks := r.blocks(r.doc)
	slices.SortFunc(blocks, func(a, b scoredBlock) int {
		return cmp.Or(cmp.Compare(b.score(), a.score()), cmp.Compare(a.ID, b.ID))
	})
	inMessages, shown := r.held, 0.0
	if len(r.excerpts) > 0 {
		shown = r.weight(r.excerpts[0].terms)
	}
	for _, b := range blocks {
		r.held |= b.terms
	}
	i := slices.IndexFunc(blocks, func(b scoredBlock) bool { return r.weight(b.terms&^inMessages) > shown/4 })
	if i < 0 {
		return nil
	}
	var best *place
	var bestTerms termSet
	b := blocks[i]
	err := r.m.Texts(ctx, b.Bulk, func(n int, text string) {
		if terms := r.termsIn(text); terms&^inMessages != 0 && r.weight(terms) > r.weight(bestTerms) {
			best, bestTerms = &place{Strand: b.Strand, n: n, bulk: text, input: b.Input}, terms
		}
	})
	if best == nil {
		return err
	}
	e, err := r.pages.event(ctx, best)
	if err != nil {
		return err
	}
	// A long output has many words by chance: only those that stand together count.
	x := r.lineExcerpt(best, e, 0, 0)
	x.terms = r.termsIn(x.text)
	x.score = r.weight(x.terms)
	r.excerpts = slices.DeleteFunc(r.excerpts, func(other excerpt) bool { return other.sameEvent(&x) && other.role != index.Failure })
	r.excerpts = append(r.excerpts, x)
	r.sort()
	return nil
}

// missing returns the words of the query that the session does not have at all.
func (r *reading) missing() (words []string) {
	for i, t := range r.terms {
		if t.whole && !t.filler && !r.held.has(i) {
			words = append(words, t.text)
		}
	}
	return words
}

// judge returns the share of the query that one excerpt has at most, and whether
// the session is a poor answer: it lacks a good part of the query altogether, or
// that share is small. A meaning that is very near makes up for both.
func (r *reading) judge() (coverage float64, weak bool) {
	var telling termSet
	for i, t := range r.terms {
		if !t.pair && !t.filler {
			telling = telling.with(i)
		}
	}
	covered := 0.0
	for _, x := range r.excerpts {
		covered = max(covered, r.weight(x.terms&telling))
	}
	all := r.weight(telling)
	byWords := covered < weakCoverage*all || r.weight(telling&^r.held) > weakLack*all
	return covered / cmp.Or(all, 1), byWords && r.near.best() < convincing
}
