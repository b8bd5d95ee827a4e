// Package search puts the right session first, without a model.
//
// A query is any text. Its words are looked up one by one (evidence.go), each
// session that holds any is scored (rank.go, signals.go), and the best few are
// read to show what matched (hits.go) and what came of it (story.go).
package search

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/model"
)

// MaxQuery is the longest query, in bytes: a few screens of pasted log.
const MaxQuery = 64 << 10

// A Request is a query and what narrows it.
type Request struct {
	Query  string
	Not    []string // words or phrases that a session must not hold
	Kinds  []string // of text to search; none for all
	Filter index.Filter
	Remote Remote // more sessions to search, if any
	Max    int    // sessions to return; 0 for all

	Here string    // the key of the caller's project
	Now  time.Time // in the caller's zone, for dates in the query

	// For measuring: signals to do without, and whether to leave out the hits.
	Off      []Signal
	RankOnly bool
}

func (r *Request) on(s Signal) bool { return !slices.Contains(r.Off, s) }

// A Result is the answer to a Request.
type Result struct {
	Query       string       `json:"query"`
	Corrections []Correction `json:"corrections"`
	Period      *Period      `json:"period,omitempty"`
	Results     []Found      `json:"results"`
	More        bool         `json:"more"` // further sessions hold some of the words
}

// A Period is how a date in the query was understood.
type Period struct {
	Typed string    `json:"typed"`
	Start time.Time `json:"start"`
	End   time.Time `json:"end"` // the first moment after it
}

// Found is one session that matches.
type Found struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Project   string       `json:"project"`
	Branch    string       `json:"branch"`
	Title     string       `json:"title"`
	Ended     time.Time    `json:"ended"`
	Archived  bool         `json:"archived"`
	Owner     string       `json:"owner,omitempty"`
	Machine   string       `json:"machine,omitempty"`
	Score     float64      `json:"score"`

	// Hits are what matched, best first, and Story is what led to the best one
	// and what came of it, in order of time.
	Hits    []Hit    `json:"hits"`
	Story   []Hit    `json:"story"`
	Missing []string `json:"missing"` // words of the query that the session lacks
	// Related is set for a session that the graph led to, and not the words.
	Related *Relation `json:"related,omitempty"`
}

// A Hit is one line about one event.
type Hit struct {
	Message  int        `json:"message"`
	Subagent string     `json:"subagent,omitempty"`
	Kind     model.Kind `json:"kind"`
	Label    string     `json:"label"` // what it was: "user", "failed", "edited" and so on
	Snippet  string     `json:"snippet"`
	Marks    [][2]int   `json:"marks"` // the ranges of Snippet that matched, in bytes
}

// Run searches the index.
func Run(ctx context.Context, ix *index.Index, req Request) (Result, error) {
	result := Result{Query: req.Query}
	kinds, err := parseKinds(req.Kinds)
	switch {
	case err != nil:
		return result, err
	case strings.TrimSpace(req.Query) == "":
		return result, fail.New(fail.Usage, "the query is empty").Try("give some words, or an error message")
	case len(req.Query) > MaxQuery:
		return result, fail.New(fail.Usage, "the query is over %d KB", MaxQuery>>10).Try("search for its most telling lines")
	}
	err = ix.Match(ctx, req.Filter, func(m *index.Matcher) error {
		s := &searcher{evidence: &evidence{m: newCorpus(m), kinds: kinds}, req: &req, result: &result}
		if err := s.prepare(ctx); err != nil {
			return err
		}
		return s.collect(ctx)
	})
	return result, err
}

// A searcher answers one request.
type searcher struct {
	*evidence
	req    *Request
	result *Result

	query              query
	required, unwanted []*locator
}

func (s *searcher) prepare(ctx context.Context) (err error) {
	// In "what did we decide last week" the date is a date. If no session is
	// from then, it is more likely something that was said.
	s.query = parse(s.req.Query, s.req.Now, func(p *period) bool {
		return s.req.on(Dates) && (s.req.Remote != nil || slices.ContainsFunc(s.m.Docs, func(d index.Doc) bool { return p.fit(d.Started, d.Ended) > 0 }))
	})
	if p := s.query.period; p != nil {
		s.result.Period = &Period{p.text, p.Start, p.End}
	}
	if !s.req.on(Parts) {
		s.query.words = slices.DeleteFunc(s.query.words, func(w word) bool { return w.weight == partWeight })
	}
	if err := s.m.ask(s.req.Remote, s.query.words); err != nil {
		return err
	}
	if s.req.on(Spelling) {
		if s.result.Corrections, err = correct(ctx, s.m, &s.query); err != nil {
			return err
		}
	}
	if s.query.words, err = dropCommon(ctx, s.m.Matcher, s.query.words); err != nil {
		return err
	}
	if err := s.m.join(s.req, &s.query); err != nil {
		return err
	}
	for i := range s.query.phrases[:min(len(s.query.phrases), maxClues)] {
		l, err := s.locate(ctx, &s.query.phrases[i], s.kinds)
		if err != nil {
			return err
		}
		s.required = append(s.required, l)
	}
	for _, text := range s.req.Not {
		l, err := s.locate(ctx, new(newPhrase(text)), anyKind)
		if err != nil {
			return err
		}
		s.unwanted = append(s.unwanted, l)
	}
	return s.gather(ctx, s.query.words, s.req.on(Pairs))
}

// collect reads the candidates, best first, until enough have passed.
func (s *searcher) collect(ctx context.Context) error {
	r := newRanker(s.evidence, s.req, s.query.period)
	var picks []pick
	for _, c := range r.rank() {
		if s.req.Max > 0 && len(s.result.Results) == s.req.Max {
			s.result.More = true
			break
		}
		if s.req.Remote != nil && s.result.repeats(&s.m.Docs[c.doc]) {
			continue
		}
		pages := &pager{m: s.m}
		quoted, ok, err := s.admit(ctx, pages, c.doc)
		if err != nil {
			return err
		}
		if !ok {
			continue
		}
		found, err := s.describe(ctx, r, pages, c, quoted)
		if err != nil {
			return err
		}
		if len(picks) > 0 {
			pages = nil // only the best is read again
		}
		s.result.Results, picks = append(s.result.Results, found), append(picks, pick{c, pages})
	}
	return s.widen(ctx, r, picks)
}

// admit reports whether a doc has every phrase and nothing unwanted, and where
// the phrases are.
func (s *searcher) admit(ctx context.Context, pages *pager, doc int) (quoted []*place, ok bool, _ error) {
	for _, l := range s.unwanted {
		if out, err := l.rulesOut(ctx, pages, doc); out || err != nil {
			return nil, false, err
		}
	}
	for _, l := range s.required {
		at, err := l.in(ctx, pages, doc)
		if at == nil || err != nil {
			return nil, false, err
		}
		quoted = append(quoted, at)
	}
	return quoted, true, nil
}

func newFound(session *model.Session, score float64) Found {
	const precision = 1000
	return Found{
		SessionID: session.ID, Source: session.Source, Project: session.Project, Branch: session.Branch,
		Title: session.Title, Ended: session.Ended, Archived: session.Archived, Owner: session.Owner, Machine: session.Machine,
		Score: math.Round(score*precision) / precision,
	}
}

func (s *searcher) describe(ctx context.Context, r *ranker, pages *pager, c candidate, quoted []*place) (Found, error) {
	session, err := s.m.Session(ctx, c.doc)
	if err != nil {
		return Found{}, err
	}
	found := newFound(&session, c.score)
	if s.req.RankOnly {
		return found, nil
	}
	marker := newMarker(r, s.query.phrases, session.Root)
	places, missing, err := choosePlaces(ctx, r, marker, c, quoted)
	if found.Missing = missing; err != nil || len(places) == 0 {
		return found, err
	}
	for _, at := range places {
		e, err := pages.event(ctx, at)
		if err != nil {
			return found, err
		}
		found.Hits = append(found.Hits, marker.hit(at, e))
	}
	thread, err := pages.around(ctx, places[0])
	if err == nil {
		found.Story = story(thread, places[0], &session, marker, found.Hits)
	}
	return found, err
}
