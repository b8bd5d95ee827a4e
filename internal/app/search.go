package app

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/search"
)

// savedHits is how many handoffs and notes a search shows beside the sessions.
const savedHits = 3

// Search answers a request from where and when the caller is.
func (a *App) Search(ctx context.Context, ix *index.Index, req search.Request) (search.Result, error) {
	here, err := ix.ProjectAt(ctx, a.Env.Abs(""))
	if err != nil {
		return search.Result{}, err
	}
	req.Here, req.Now = here.Key, a.Env.Now().In(a.Env.Zone)
	return search.Run(ctx, ix, req)
}

// SearchSaved searches handoffs and notes. Trouble there costs only them.
func (a *App) SearchSaved(ctx context.Context, text string, f index.Filter) []memory.Hit {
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
