package app

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
	"github.com/agent-history/agent-history/internal/search"
)

// savedHits is how many handoffs and notes a search shows beside the sessions.
const savedHits = 3

// Found is what a search found among sessions, and among what was saved.
type Found struct {
	search.Result
	Saved []memory.Hit `json:"saved"`
	Team  bool         `json:"team,omitempty"` // the team's server was searched too
}

// WriteText prints what was saved, and then the sessions.
func (f Found) WriteText(p *terminal.Printer) {
	view.Hits(p, f.Saved)
	if len(f.Saved) > 0 {
		p.Println()
	}
	f.Result.WriteText(p)
}

// Find searches sessions and saved memory: those of a project, if one is named,
// and with withTeam those on the team's server too.
func (a *App) Find(ctx context.Context, req search.Request, project string, w Work, withTeam bool) (found Found, err error) {
	withSaved := onlyWords(req) && w.IsZero()
	if withTeam && !w.IsZero() {
		return found, fail.New(fail.Usage, "the team's server cannot be searched by branch or pull request").
			Try("leave out %s, or put the branch's words in the query", a.Pick("--team", "team"))
	}
	enabled, err := a.sourceFilter(req.Filter.Sources)
	if err != nil {
		return found, err
	}
	req.Filter.Sources = enabled.Sources
	var link *teamLink
	if withTeam {
		link = a.linkTeam(ctx, req.Query, req.Filter, project)
		defer link.Close()
	}
	ix, filter, unknown := a.inProject(ctx, req.Filter, project)
	serverMayKnow := withTeam && ix != nil && fail.KindOf(unknown) == fail.NotFound
	if unknown != nil && !serverMayKnow {
		return found, unknown
	}
	if filter, err = a.Narrow(ctx, ix, filter, w); err != nil {
		return found, err
	}
	req.Filter = filter
	if withTeam {
		found.Result, err = a.searchTeam(ctx, ix, req, link)
		found.Team = err == nil
		if err != nil && fail.KindOf(err) != fail.Usage {
			a.Notef("The team's server was not searched, so this is only what is on this machine: %v", err)
		}
	}
	if !found.Team {
		if unknown != nil {
			return found, unknown
		}
		if found.Result, err = a.Search(ctx, ix, req); err != nil {
			return found, err
		}
	}
	if err := found.AddTasks(ctx, ix, found.Team); err != nil {
		return found, err
	}
	if withSaved && unknown == nil {
		found.Saved = a.searchSaved(ctx, req.Query, filter)
	}
	switch {
	case len(found.Results)+len(found.Saved) > 0:
	case found.Team:
		a.Notef("Looked on this machine, and in the projects that you are granted on the team's server.")
	default:
		a.NoteEmpty(ctx, ix, filter)
	}
	return found, nil
}

// onlyWords reports whether a request has none of the conditions that only
// sessions can meet.
func onlyWords(req search.Request) bool {
	f := req.Filter
	anyOrigin := !f.Own && f.Owner == "" && f.Machine == ""
	anyTime := f.Since.IsZero() && f.Until.IsZero()
	return anyOrigin && anyTime && len(f.Sources)+len(req.Kinds)+len(req.Not) == 0
}

// Search answers a request from where and when the caller is.
func (a *App) Search(ctx context.Context, ix *index.Index, req search.Request) (search.Result, error) {
	here, err := ix.ProjectAt(ctx, a.Env.Abs(""))
	if err != nil {
		return search.Result{}, err
	}
	req.Here, req.Now, req.Meaning = here.Key, a.Env.Now().In(a.Env.Zone), a.meaning()
	return search.Run(ctx, ix, req)
}

// searchSaved searches handoffs and notes. Trouble there costs only them.
func (a *App) searchSaved(ctx context.Context, text string, f index.Filter) []memory.Hit {
	queries := []memory.Query{{Text: text, Limit: savedHits, Team: true}}
	if len(f.Projects) > 0 {
		queries = nil
	}
	for _, key := range f.Projects {
		queries = append(queries, memory.Query{Text: text, Limit: savedHits, Team: true, Project: &project.Project{Key: key}})
	}
	var hits []memory.Hit
	for _, q := range queries {
		found, err := a.Memory().Search(ctx, q)
		if err != nil {
			a.Notef("Saved handoffs and notes were not searched: %v", err)
			break
		}
		for _, hit := range found {
			if len(hits) < savedHits && !slices.ContainsFunc(hits, func(have memory.Hit) bool { return have.ID == hit.ID }) {
				hits = append(hits, hit)
			}
		}
	}
	return hits
}
