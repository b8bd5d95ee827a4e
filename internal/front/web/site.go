package web

import (
	"embed"
	"io"
	"net/http"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/render/chart"
	"github.com/agent-history/agent-history/internal/render/document"
	"github.com/agent-history/agent-history/internal/render/report"
)

//go:embed pages assets
var files embed.FS

// A site routes requests to pages, assets and the API.
type site struct {
	app *app.App
	ops []op.Op
}

// A page is a kind of address. Its template has its name. If there is also one named
// NAME-form, that stands above it, and stays when there is a problem.
type page struct {
	pattern       string
	Section, Name string
	load          func(*view)
	// missing is what to do when the page's subject is not found.
	missing string
}

func pages() []page {
	const (
		noSession = "It may have been forgotten, or be on another machine."
		noProject = "Choose another project."
	)
	return []page{
		{"/{$}", "Sessions", "home", loadHome, noProject},
		{"/sessions/{id}", "Sessions", "session", loadSession, noSession},
		{"/sessions/{id}/file", "Sessions", "", loadSharedFile, noSession},
		{"/tasks/{id}", "Sessions", "task", loadTask, noSession},
		{"/projects", "Projects", "projects", loadProjects, ""},
		{"/project", "Projects", "project", loadProject, noProject},
		{"/report", "Report", "report", loadReport, noProject},
		{"/report/sessions", "Report", "mark", loadMark, noProject},
		{"/scores", "Scores", "scores", loadScores, noProject},
		{"/scores/{id}", "Scores", "scorecard", loadScorecard, noSession},
		{"/skills", "Skills", "skills", loadSkills, noProject},
		{"/skills/{id}", "Skills", "draft", loadDraft, "Candidates change as the history grows."},
		{"/graph", "Graph", "graph", loadGraph, noProject},
		{"/file", "Graph", "file", loadFile, noProject},
		{"/", "Sessions", "", func(v *view) { v.fail(fail.New(fail.NotFound, "there is no such page")) }, "Check the address."},
	}
}

func newSite(a *app.App) http.Handler {
	s, mux := &site{app: a, ops: ops.Served()}, http.NewServeMux()
	for _, p := range pages() {
		mux.HandleFunc("GET "+p.pattern, func(w http.ResponseWriter, r *http.Request) {
			v := s.newView(p, r)
			p.load(v)
			v.write(w)
		})
	}
	mux.HandleFunc("GET /api", s.listOperations)
	mux.HandleFunc("GET /api/{name}", s.serveOperation)
	mux.HandleFunc("POST /api/{name}", s.serveOperation)
	mux.Handle("GET /assets/{file}", http.FileServerFS(files))
	mux.HandleFunc("GET /assets/shared.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		_, _ = io.WriteString(w, document.CSS()+chart.CSS+".review {\n"+report.CSS()+"}\n") // the client has gone
	})
	return mux
}
