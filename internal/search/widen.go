package search

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

const (
	// A session is a minor match if it scores less than this share of the best.
	minorShare = 0.1
	// maxRelated is how many sessions the graph may add.
	maxRelated = 2
)

// A Relation says why a session is shown that the query's words did not bring.
type Relation struct {
	Path      string `json:"path"`       // the file that it changed
	SessionID string `json:"session_id"` // the best match, which changed that file too
	Fixed     bool   `json:"fixed"`      // there, the change fixed the error that matched
}

// widen adds sessions that changed the same files as the best match did, for
// what matched. They come after the good matches and before the minor ones, so
// there is nothing to do if the good ones fill the reply. A query that asks for
// exact words or one kind of text is not widened.
func (s *searcher) widen(ctx context.Context, readings []*reading) error {
	results, best := s.result.Results, readings[0]
	exact := len(best.wording.required) > 0 || s.kinds != anyKind || best.period != nil
	if !s.req.on(Graph) || exact || s.m.isRemote(best.doc) {
		return nil
	}
	minor := results[0].Score * minorShare
	at := slices.IndexFunc(results, func(f Found) bool { return f.Score < minor })
	if at < 0 {
		at = len(results)
	}
	if at == s.req.Max {
		return nil
	}
	files, fixed := best.files()
	neighbours, err := graph.Neighbours(ctx, s.m.Matcher, best.doc, files)
	if err != nil {
		return err
	}
	var related []Found
	for _, n := range neighbours {
		if len(related) == maxRelated || slices.ContainsFunc(readings[:at], func(r *reading) bool { return r.doc == n.Doc }) {
			continue
		}
		_, ok, err := s.admit(ctx, &pager{m: s.m}, n.Doc, nil)
		if err != nil {
			return err
		}
		if ok {
			related = append(related, relatedFound(&n, minor, Relation{n.Path, results[0].SessionID, fixed}))
		}
	}
	s.result.insert(at, related, s.req.Max)
	return nil
}

// files returns those that a session changed for its best hit, if it has every
// word of the query, and whether that fixed the error that matched.
func (r *reading) files() (files []string, fixed bool) {
	st := r.story
	if st == nil || len(r.missing()) > 0 || st.pass == nil && st.hit.Kind != model.User && st.hit.Kind != model.Assistant {
		return nil, false
	}
	for _, file := range st.files {
		if rel, inside := project.Rel(r.root, file); inside {
			files = append(files, rel)
		}
	}
	return files, st.pass != nil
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
