package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/internal/ops"
)

func loadGraph(v *view) {
	v.loadForm()
	var page struct {
		Graph *graph.Result
		Blame *graph.Blamed
		Fixes *graph.Fixes
	}
	query, node, project := strings.TrimSpace(v.Query.Get("q")), graph.Kind(v.Query.Get("node")), v.Query.Get("project")
	if query != "" {
		page.Graph = call(v, ops.Graph(), "query", query, "node", string(node), "project", project)
		switch node {
		case graph.Path:
			page.Blame = v.blame(query)
		case graph.Error:
			page.Fixes = v.fixes(query)
		case "":
			page.Fixes = v.likelyFixes(query, page.Graph)
		default:
		}
	}
	v.Title, v.Data = cmp.Or(query, v.Title), page
}

func (v *view) fixes(message string) *graph.Fixes {
	return call(v, ops.Fix(), "error", message, "project", v.Query.Get("project"))
}

// likelyFixes is for a query that may be no error at all. If the graph has an answer,
// only a solution of several words goes before it.
func (v *view) likelyFixes(query string, found *graph.Result) *graph.Fixes {
	if found == nil || len(found.Nodes) == 0 {
		return v.fixes(query)
	}
	if len(strings.Fields(query)) == 1 {
		return nil
	}
	notes := v.Notes // that there is no fix needs no remark
	fixes := v.fixes(query)
	v.Notes = notes
	if fixes != nil {
		fixes.Results = slices.DeleteFunc(fixes.Results, func(s graph.Sighting) bool { return s.Status != graph.Solved })
	}
	return fixes
}

// blame returns the latest sessions that changed a file, or as many as the address asks for.
func (v *view) blame(path string) *graph.Blamed {
	const latest = 5
	return call(v, ops.Blame(), "path", path, "project", v.Query.Get("project"), "max_results", strconv.Itoa(v.number("n", latest)))
}
