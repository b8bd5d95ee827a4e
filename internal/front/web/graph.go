package web

import (
	"cmp"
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
		case graph.Error, "":
			page.Fixes = call(v, ops.Fix(), "error", query, "project", project)
		default:
		}
	}
	v.Title, v.Data = cmp.Or(query, v.Title), page
}

// blame returns the latest sessions that changed a file, or as many as the address asks for.
func (v *view) blame(path string) *graph.Blamed {
	const latest = 5
	return call(v, ops.Blame(), "path", path, "project", v.Query.Get("project"), "max_results", strconv.Itoa(v.number("n", latest)))
}
