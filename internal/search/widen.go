package search

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

const (
	// A session is a weak match if it scores less than this share of the best.
	weakShare = 0.1
	// maxRelated is how many sessions the graph may add.
	maxRelated = 2
)

// A Relation says why a session is shown that the query's words did not bring.
type Relation struct {
	Path      string `json:"path"`       // the file that it changed
	SessionID string `json:"session_id"` // the best match, which changed that file too
	Fixed     bool   `json:"fixed"`      // there, the change fixed the error that matched
}

// A pick is a candidate that is among the results.
type pick struct {
	candidate
	pages *pager
}

// widen adds sessions that changed the same files as the best match did, for
// what matched. They come after the good matches and before the weak ones, so
// there is nothing to do if the good ones fill the reply. A query that asks for
// exact words or one kind of text is not widened.
func (s *searcher) widen(ctx context.Context, r *ranker, picks []pick) error {
	results := s.result.Results
	if !s.req.on(Graph) || len(picks) == 0 || s.m.isRemote(picks[0].doc) || len(s.required) > 0 || s.kinds != anyKind || s.query.period != nil {
		return nil
	}
	weak := results[0].Score * weakShare
	at := slices.IndexFunc(results, func(f Found) bool { return f.Score < weak })
	if at < 0 {
		at = len(results)
	}
	if at == s.req.Max {
		return nil
	}
	files, fixed, err := s.filesOf(ctx, r, picks[0])
	if err != nil {
		return err
	}
	neighbours, err := graph.Neighbours(ctx, s.m.Matcher, picks[0].doc, files)
	if err != nil {
		return err
	}
	var related []Found
	for _, n := range neighbours {
		if len(related) == maxRelated || slices.ContainsFunc(picks[:at], func(p pick) bool { return p.doc == n.Doc }) {
			continue
		}
		_, ok, err := s.admit(ctx, &pager{m: s.m}, n.Doc)
		if err != nil {
			return err
		}
		if ok {
			related = append(related, relatedFound(&n, weak, Relation{n.Path, results[0].SessionID, fixed}))
		}
	}
	s.result.insert(at, related, s.req.Max)
	return nil
}

// filesOf returns the files that a session changed for its best hit, if it has
// every word of the query.
func (s *searcher) filesOf(ctx context.Context, r *ranker, best pick) (files []string, fixed bool, _ error) {
	session, err := s.m.Session(ctx, best.doc)
	if err != nil || len(session.FilesEdited) == 0 {
		return nil, false, err
	}
	places, missing, err := choosePlaces(ctx, r, newMarker(r, nil, session.Root), best.candidate, nil)
	if err != nil || len(missing) > 0 || len(places) == 0 {
		return nil, false, err
	}
	t, err := best.pages.around(ctx, places[0])
	if err != nil || t.Event(places[0].n) == nil {
		return nil, false, err
	}
	hit := t.Event(places[0].n)
	pass, changes := resolution(t, hit, &session)
	if pass == nil && (hit.Kind == model.User || hit.Kind == model.Assistant) {
		changes = edits(turnOf(t, hit), session.Root)
	}
	for _, path := range changedPaths(changes) {
		if rel, inside := project.Rel(session.Root, path); inside && !slices.Contains(files, rel) {
			files = append(files, rel)
		}
	}
	return files, pass != nil, nil
}

func relatedFound(n *graph.Neighbour, score float64, why Relation) Found {
	found := newFound(&n.Session, score)
	found.Related = &why
	found.Hits = []Hit{{Message: n.Edit.Message, Subagent: n.Edit.Subagent, Kind: model.Tool, Label: "edited", Snippet: n.Path}}
	if q := n.Request; q != nil {
		found.Story = []Hit{{Message: q.Message, Subagent: q.Subagent, Kind: model.User, Label: "user", Snippet: q.Text}}
	}
	return found
}

// insert puts sessions at a place among the results, in place of any later
// mention, and keeps to the most that were asked for.
func (r *Result) insert(at int, found []Found, most int) {
	rest := slices.DeleteFunc(r.Results[at:], func(old Found) bool {
		return slices.ContainsFunc(found, func(f Found) bool { return f.SessionID == old.SessionID && f.Source == old.Source })
	})
	r.Results = slices.Concat(r.Results[:at], found, rest)
	if most > 0 && len(r.Results) > most {
		r.Results, r.More = r.Results[:most], true
	}
}
