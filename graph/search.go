package graph

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/model"
)

// A Result is some nodes with their links, and the sessions that show them.
type Result struct {
	Query   string    `json:"query"`
	Nodes   []Entry   `json:"nodes"`
	Results []Session `json:"results"`
	// Of the sessions that hold the query, Matched, the best were Read. The
	// counts of links and fixes are among those.
	Matched int `json:"matched"`
	Read    int `json:"read"`
}

// An Entry is a node with the work around it, and its strongest links.
type Entry struct {
	Node
	Sessions int  `json:"sessions"`        // all that have it
	About    bool `json:"about,omitempty"` // there were too many to count exactly

	Tasks     []Task     `json:"tasks"`
	Decisions []Decision `json:"decisions"`
	Fixes     []Remedy   `json:"fixes"`
	Uses      []Use      `json:"uses,omitempty"` // of a command

	Evidence []Evidence `json:"evidence"`
	Links    []Link     `json:"links"`
}

// A Link leads from an entry to another node.
type Link struct {
	Relation Relation   `json:"relation"`
	To       Node       `json:"to"`
	Sessions int        `json:"sessions"`
	Evidence []Evidence `json:"evidence"`
}

// Evidence is an event that shows a node or a link.
type Evidence struct {
	SessionID string       `json:"session_id"`
	Source    model.Source `json:"source"`
	Pointer
}

// A Session is one of those that show most of a result.
type Session struct {
	Origin
	Relations []Quote `json:"relations"` // what it shows, in words
}

// How well a node fits a query, from 0 to 1.
const (
	namesNode = 0.8 // the query is its name, or nearly
	topicFit  = 0.6 // the query as a topic: above a node that has its words among many
	leastFit  = 0.3
)

// Search returns the nodes that a query names or is part of, at most most of
// them and as many sessions; 0 is for all. If sessions talked about its words,
// the query is a node too: a topic.
func Search(ctx context.Context, ix *index.Index, filter index.Filter, text string, most int) (Result, error) {
	form := formOf(text)
	return explore(ctx, ix, filter, Node{Name: text}, most, func(q *query, v vertex) float64 {
		switch {
		case v.Kind == Topic:
			return topicFit
		case v.Kind == Error && v.id.key == form, v.Kind == Command && strings.EqualFold(v.Name, strings.TrimSpace(text)):
			return 1
		}
		held, _ := q.fit(v.text)
		if held < q.needed {
			return 0
		}
		inName, named := q.fit(v.Name)
		switch {
		case inName == 0: // only a command's arguments match, or a repository's folder
			return 0
		case v.Kind == Path && strings.HasSuffix(v.text, path.Join("/", strings.TrimSpace(text))):
			return 1
		case v.Kind == Error:
			_, named = q.fit(v.id.key)
		}
		return held * (leastFit + (1-leastFit)*named)
	})
}

// Around returns one node with its links. An error may be given in any form
// that has its signature. A path may be in several of the projects searched.
func Around(ctx context.Context, ix *index.Index, filter index.Filter, node Node, most int) (Result, error) {
	form := formOf(node.Name)
	return explore(ctx, ix, filter, node, most, func(_ *query, v vertex) float64 {
		same := v.Name == node.Name || v.Kind == Path && v.text == node.Name ||
			v.Kind == Topic || v.Kind == Error && v.id.key == form
		if v.Kind != node.Kind || !same {
			return 0
		}
		return 1
	})
}

// explore answers for the nodes that fit. The kind of asked is empty for any.
func explore(ctx context.Context, ix *index.Index, filter index.Filter, asked Node, most int, fit func(*query, vertex) float64) (Result, error) {
	text := asked.Name
	result := Result{Query: plain.Line(text, quoteSize)}
	if result.Query == "" {
		return result, fail.New(fail.Usage, "the query is empty").Try("give a file, a command, an API, an error or some words")
	}
	q := newQuery(text)
	w := &web{
		query: q, topic: result.Query, fit: func(v vertex) float64 { return fit(q, v) },
		fits: make(map[identity]float64), byID: make(map[identity]*hub),
	}
	err := ix.Match(ctx, filter, func(m *index.Matcher) error {
		spots, err := q.spots(ctx, m, result.Query)
		if err != nil {
			return err
		}
		var groups [][]spot
		groups, result.Matched = strongest(m, spots)
		result.Read = len(groups)
		sessions, err := w.read(ctx, m, groups)
		if err != nil {
			return err
		}
		hubs := w.best()
		result.fill(hubs, sessions, most)
		if err := result.lead(ctx, m, q, hubs); err != nil || asked.Kind != "" && asked.Kind != Error {
			return err
		}
		named := len(hubs) > 0 && hubs[0].fit >= namesNode && hubs[0].Kind != Error
		if named && (q.name || hubs[0].fit == 1) || asked.Kind == "" && isPlainWord(result.Query) {
			return nil
		}
		solved, solvers, err := solvedError(ctx, m, text)
		if solved != nil {
			result.addSolved(solved, solvers, named || len(shell.ErrorLines(text)) == 0, most)
		}
		return err
	})
	for i := 0; i < len(result.Nodes) && err == nil; i++ {
		err = result.Nodes[i].settleTasks(ctx, ix)
	}
	return result, err
}

// spots returns the events that may show what a query asks for.
func (q *query) spots(ctx context.Context, m *index.Matcher, text string) ([]spot, error) {
	spots, err := q.seeds(ctx, m)
	if err != nil {
		return nil, err
	}
	if spots, err = q.preferPhrase(ctx, m, spots); err != nil {
		return nil, err
	}
	if spots, err = q.addTitled(ctx, m, spots); err != nil {
		return nil, err
	}
	edits, err := q.edits(ctx, m, text)
	return append(spots, edits...), err
}

// read takes the links off each session's spots, and returns those sessions.
func (w *web) read(ctx context.Context, m *index.Matcher, groups [][]spot) ([]Session, error) {
	anyAbout := slices.ContainsFunc(groups, w.query.isSubject)
	var sessions []Session
	for i, group := range groups {
		session, err := m.Session(ctx, group[0].Doc)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, Session{Origin: originOf(&session, time.Time{})})
		l := &linker{
			web: w, doc: i, session: &session, done: make(map[*model.Event]bool),
			titled: w.query.titled[group[0].Doc], onTopic: !anyAbout || w.query.isSubject(group),
		}
		if err := visit(ctx, m, &session, group, partsFor(group), l.read); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

// isPlainWord reports whether a text is one word in lower case, which is no error's message.
func isPlainWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) })
}

// lead completes each entry with its count of sessions and its fixes, and the first
// with its tasks and decisions.
func (r *Result) lead(ctx context.Context, m *index.Matcher, q *query, hubs []*hub) (err error) {
	for i := range r.Nodes {
		entry, h := &r.Nodes[i], hubs[i]
		entry.Fixes, entry.Uses = h.fixes(), h.usualUses()
		var exact bool
		most := mostChecked
		if i > 0 && h.Kind != Path { // a path's count opens no events
			most = fewChecked
		}
		switch {
		case h.Kind == Topic:
			entry.Sessions = r.Matched
		case i == 0, r.Read < r.Matched:
			if entry.Sessions, exact, err = h.count(ctx, m, most); err != nil {
				return err
			}
			entry.About = !exact
		}
		if i > 0 && h.Kind != Topic {
			continue
		}
		slices.SortStableFunc(h.episodes, func(a, b episode) int { return cmp.Compare(b.weight, a.weight) })
		entry.Tasks = h.candidateTasks(q)
		if entry.Decisions, err = h.decisions(ctx, m, q); err != nil {
			return err
		}
	}
	return nil
}

// partsFor leaves the prose unread where the outline says all.
func partsFor(spots []spot) index.Parts {
	if slices.ContainsFunc(spots, func(s spot) bool { return s.role == index.Said }) {
		return index.Prose
	}
	return index.Events
}

// edits returns the edits that hold a query which names an API. No passage has
// what was written to a file.
func (q *query) edits(ctx context.Context, m *index.Matcher, text string) ([]spot, error) {
	if strings.Count(text, " ") > 1 || len(apisIn(text)) == 0 && (strings.ContainsAny(text, " ./") || len(terms.Parts(text)) < 2) {
		return nil, nil
	}
	name, _, _ := strings.Cut(text[strings.IndexByte(text, ' ')+1:], "{")
	spots, err := inBulk(ctx, m, terms.Keys(name), true, func(input string) bool { return strings.Contains(input, name) })
	for i := range spots {
		spots[i].role, spots[i].weight = index.Changed, roleWeight(index.Changed)
	}
	return spots, err
}

// fill takes the best hubs, and the sessions that show most of them.
func (r *Result) fill(hubs []*hub, sessions []Session, most int) {
	if most > 0 {
		hubs = hubs[:min(len(hubs), most)]
	}
	scores := make(map[string]float64)
	credit := func(s *support, worth float64, text string) {
		for _, w := range s.witnesses {
			sessions[w.doc].Relations = append(sessions[w.doc].Relations, Quote{w.Pointer, text})
			scores[w.SessionID] += worth / float64(len(sessions[w.doc].Relations))
		}
	}
	for _, h := range hubs {
		h.prune()
		entry := Entry{Node: h.Node, Sessions: len(h.witnesses), Evidence: h.evidence()}
		credit(&h.support, h.fit, fmt.Sprintf("%s %s", h.Kind, h.Name))
		for _, s := range h.spokes {
			entry.Links = append(entry.Links, Link{s.relation, s.to, len(s.witnesses), s.evidence()})
			credit(&s.support, h.fit, fmt.Sprintf("%s %s %s", h.Name, s.relation, s.to.Name))
		}
		r.Nodes = append(r.Nodes, entry)
	}
	// The sessions come in the order of how well they match, which counts too.
	for rank := range sessions {
		scores[sessions[rank].SessionID] *= 1 + 1/float64(1+rank)
	}
	r.Results = slices.DeleteFunc(slices.Clone(sessions), func(s Session) bool { return len(s.Relations) == 0 })
	slices.SortStableFunc(r.Results, func(a, b Session) int { return cmp.Compare(scores[b.SessionID], scores[a.SessionID]) })
	if most > 0 {
		r.Results = r.Results[:min(len(r.Results), most)]
	}
}
