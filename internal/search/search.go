// Package search puts the right session first and shows the text that answers.
//
// A query is any text. Its words are looked up one by one (evidence.go), and each
// session that holds any is scored from the index alone (rank.go, signals.go),
// once for each wording of the question (wording.go), and with a model for its
// meaning too (meaning.go). Only the best few are
// read: for the passages that answer (excerpts.go), which then share the room
// of a reply (room.go), and for what came of the best one (story.go).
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

// MaxAlso is the most other wordings of a query. Each costs a search.
const MaxAlso = 8

// A Request is a query and what narrows it.
type Request struct {
	Query   string
	Also    []string // other wordings of it
	Not     []string // words or phrases that a session must not hold
	Kinds   []string // of text to search; none for all
	Filter  index.Filter
	Remote  Remote  // more sessions to search, if any
	Meaning Meaning // nil to go by words alone
	Max     int     // sessions to return; 0 for all

	Here string    // the key of the caller's project
	Now  time.Time // in the caller's zone, for dates in the query

	// For measuring: signals to do without, and whether to read only the best result.
	Off      []Signal
	RankOnly bool

	without string // the id of a session to leave out
}

func (r *Request) on(s Signal) bool { return !slices.Contains(r.Off, s) }

// A Result is the answer to a Request.
type Result struct {
	Query       string       `json:"query"`
	Corrections []Correction `json:"corrections"`
	Period      *Period      `json:"period,omitempty"`
	Results     []Found      `json:"results"`
	// Weak says that even the best result matches poorly, or that there is none.
	Weak bool `json:"weak"`
	More bool `json:"more"` // further sessions hold some of the words

	coverage float64 // the share of the query that the best result has in one place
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

	// terse marks a lesser result whose best hit is the agent's own account. Its story
	// is not printed, since the room is better spent on passages.
	terse bool
	Task  *Task `json:"task,omitempty"` // see [Result.AddTasks]

	session model.Session
}

// A Hit is one line about one event.
type Hit struct {
	Message  int        `json:"message"`
	Subagent string     `json:"subagent,omitempty"`
	Kind     model.Kind `json:"kind"`
	Label    string     `json:"label"` // what it was: "user", "failed", "edited" and so on
	// Status is "undone" for what the user took back, and "dropped" for what only the archive still has.
	Status  string   `json:"status,omitempty"`
	Snippet string   `json:"snippet"`
	Marks   [][2]int `json:"marks"` // the ranges of Snippet that matched, in bytes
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
	case len(req.Query)+len(strings.Join(req.Also, "")) > MaxQuery:
		return result, fail.New(fail.Usage, "the query is over %d KB", MaxQuery>>10).Try("search for its most telling lines")
	case len(req.Also) > MaxAlso:
		return result, fail.New(fail.Usage, "the query has %d other wordings", len(req.Also)).Try("give at most %d", MaxAlso)
	}
	err = ix.Match(ctx, req.Filter, func(m *index.Matcher) error {
		s := &searcher{m: newCorpus(m), kinds: kinds, req: &req, result: &result}
		if err := s.prepare(ctx); err != nil {
			return err
		}
		return s.collect(ctx)
	})
	return result, err
}

// A searcher answers one request.
type searcher struct {
	m      *corpus
	kinds  kindSet
	req    *Request
	result *Result

	wordings []*wording // the query is the first
	unwanted []*locator
}

func (s *searcher) prepare(ctx context.Context) error {
	s.wordings = s.parseWordings()
	if p := s.wordings[0].query.period; p != nil {
		s.result.Period = &Period{p.text, p.Start, p.End}
	}
	if err := s.m.ask(s.req.Remote, &s.wordings[0].query); err != nil {
		return err
	}
	var err error
	if s.req.on(Spelling) {
		if s.result.Corrections, err = correct(ctx, s.m, &s.wordings[0].query); err != nil {
			return err
		}
	}
	for _, w := range s.wordings {
		if w.query.words, err = dropCommon(ctx, s.m.Matcher, w.query.words); err != nil {
			return err
		}
	}
	if err := s.m.join(s.req, s.wordings); err != nil {
		return err
	}
	for _, text := range s.req.Not {
		l, err := s.m.locate(ctx, new(newPhrase(text)), anyKind)
		if err != nil {
			return err
		}
		s.unwanted = append(s.unwanted, l)
	}
	for _, w := range s.wordings {
		if err := w.gather(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// collect reads the candidates, best first, until enough have passed.
func (s *searcher) collect(ctx context.Context) error {
	candidates, err := s.rank(ctx)
	if err != nil {
		return err
	}
	var readings []*reading
	for _, c := range candidates {
		if s.req.Max > 0 && len(readings) == s.req.Max {
			s.result.More = true
			break
		}
		if doc := &s.m.Docs[c.doc]; doc.ID == s.req.without || s.req.Remote != nil && s.result.repeats(doc) {
			continue
		}
		r := &reading{candidate: c, pages: &pager{m: s.m}}
		quoted, ok, err := s.admit(ctx, r.pages, c.doc, c.wording.required)
		if err != nil {
			return err
		}
		if !ok {
			continue
		}
		found, err := s.describe(ctx, r, len(readings), quoted)
		if err != nil {
			return err
		}
		s.result.Results, readings = append(s.result.Results, found), append(readings, r)
	}
	if len(readings) == 0 {
		s.result.Weak = true
		return nil
	}
	s.result.coverage, s.result.Weak = readings[0].judge()
	s.result.show(readings)
	return s.widen(ctx, readings)
}

// admit reports whether a doc has every phrase and nothing unwanted, and where
// the phrases are.
func (s *searcher) admit(ctx context.Context, pages *pager, doc int, required []*locator) (quoted []*place, ok bool, _ error) {
	for _, l := range s.unwanted {
		if out, err := l.rulesOut(ctx, pages, doc); out || err != nil {
			return nil, false, err
		}
	}
	for _, l := range required {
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
		Score: math.Round(score*precision) / precision, session: *session,
	}
}

// describe reads the result at a rank, and returns it without its hits.
func (s *searcher) describe(ctx context.Context, r *reading, rank int, quoted []*place) (Found, error) {
	session, err := s.m.Session(ctx, r.doc)
	if err != nil {
		return Found{}, err
	}
	found := newFound(&session, r.score)
	r.highlighter = &highlighter{r.wording.ranker, r.wording.query.phrases, session.Root}
	if s.req.RankOnly && rank > 0 {
		return found, nil
	}
	if err := r.read(ctx, messagesToRead(rank), quoted); err != nil {
		return found, err
	}
	found.Missing = r.missing()
	if len(r.excerpts) == 0 {
		return found, nil
	}
	best := r.excerpts[0].place
	thread, err := r.pages.around(ctx, best)
	if err == nil && thread.Event(best.n) != nil {
		r.story = storyAt(thread, best, &session)
		found.Story = r.story.lines(r.highlighter, session.Title)
		found.terse = rank > 0 && r.story.hit.Kind == model.Assistant
	}
	if rank >= roomyResults { // keep no pages: a search for all may have thousands of results
		r.pages, r.story, r.excerpts = nil, nil, []excerpt{r.excerpts[0].detached()}
	}
	return found, err
}

// show gives the results their hits, and drops from their stories what those tell.
func (r *Result) show(readings []*reading) {
	taken := 0
	for i := range min(len(readings), roomyResults) {
		for _, line := range r.Results[i].Story {
			if !r.Results[i].terse && !line.tells(&readings[i].excerpts[0]) {
				taken += pointerSize + len(line.Snippet)
			}
		}
	}
	for i, excerpts := range share(readings, taken) {
		found := &r.Results[i]
		found.Hits = readings[i].hits(excerpts)
		found.Story = slices.DeleteFunc(found.Story, func(line Hit) bool {
			return slices.ContainsFunc(excerpts, func(x excerpt) bool { return line.tells(&x) })
		})
	}
}

// tells reports whether a line of a story says what an excerpt does.
func (h *Hit) tells(x *excerpt) bool {
	return h.Message == x.n && h.Subagent == x.Subagent && h.Label == label(x.event) && x.bulk == ""
}
