package app

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/blame"
	"github.com/agent-history/agent-history/internal/memory"
)

// Blame answers req, whose Path is as the caller typed it and may end in lines. A
// relative path starts at the top of the named project, or else in the working folder.
func (a *App) Blame(ctx context.Context, ix *index.Index, project string, req graph.BlameRequest) (_ graph.Blamed, err error) {
	req.GitEnv, req.Mask = a.Env.Vars, a.Mask
	info, err := a.locate(ctx, project, &req)
	if err == nil && info == nil { // else the colon is part of its name
		if req.Path, req.Lines, err = blame.CutSpan(req.Path); err == nil {
			info, err = a.locate(ctx, project, &req)
		}
	}
	if err != nil {
		return graph.Blamed{}, err
	}
	if req.Commit != "" && req.Lines != (graph.Span{}) {
		return graph.Blamed{}, fail.New(fail.Usage, "both lines and a commit are given").Try("ask for PATH:LINE, or for a commit and at most a path")
	}
	dir := req.Abs
	if info == nil || !info.IsDir() {
		dir = req.Abs[:strings.LastIndexAny(req.Abs, `/\`)+1]
	}
	if req.Here, err = ix.ProjectAt(ctx, dir); err != nil {
		return graph.Blamed{}, err
	}
	return graph.Blame(ctx, ix, req)
}

// locate sets req's Abs and Exists, and returns what is there, if anything.
func (a *App) locate(ctx context.Context, project string, req *graph.BlameRequest) (_ os.FileInfo, err error) {
	if req.Abs, err = a.PathIn(ctx, project, req.Path); err != nil {
		return nil, err
	}
	info, _ := os.Stat(req.Abs) // what can't be seen is asked about by its name
	req.Exists = info != nil
	return info, nil
}

// AddSavedDecisions puts the decisions in memory that are about a result's query first in its first node.
func (a *App) AddSavedDecisions(ctx context.Context, result *graph.Result, filter index.Filter) error {
	const most, leastShare = 2, 0.75
	if len(result.Nodes) == 0 {
		return nil
	}
	hits, err := a.Memory().Search(ctx, memory.Query{Text: result.Query})
	var saved []graph.Decision
	for _, hit := range hits {
		inScope := hit.ProjectKey == "" || slices.Contains(filter.Projects, hit.ProjectKey) ||
			len(filter.Projects) == 0 && slices.ContainsFunc(result.Results, func(s graph.Session) bool { return s.Project == hit.Project })
		if hit.Type == memory.Decision && hit.Status == memory.Active && hit.Score >= leastShare && inScope && len(saved) < most {
			saved = append(saved, graph.Decision{By: "saved", Text: hit.Snippet, Evidence: graph.Evidence{SessionID: hit.Session}})
		}
	}
	result.Nodes[0].Decisions = append(saved, result.Nodes[0].Decisions...)
	return err
}
