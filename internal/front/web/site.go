package web

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/render/chart"
	"github.com/agent-history/agent-history/internal/render/document"
	"github.com/agent-history/agent-history/internal/render/report"
)

//go:embed pages assets
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(templateFuncs()).ParseFS(files, "pages/*.html"))
})

// A site routes requests to pages, assets and the API.
type site struct {
	app *app.App
	ops []op.Op
}

func newSite(a *app.App) http.Handler {
	s, mux := &site{app: a, ops: ops.Served()}, http.NewServeMux()
	page := func(pattern, section, template string, load func(*view)) {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			v := &view{site: s, request: r, Section: section, Title: section, Query: queryOf(r), Format: terminal.New(nil, terminal.Plain(a.Env))}
			load(v)
			v.render(w, template)
		})
	}
	page("/{$}", "Sessions", "home", loadHome)
	page("/sessions/{id}", "Sessions", "session", loadSession)
	page("/projects", "Projects", "projects", (*view).loadProjects)
	page("/project", "Projects", "project", loadProject)
	page("/report", "Report", "report", loadReport)
	page("/scores", "Scores", "scores", loadScores)
	page("/scores/{id}", "Scores", "scorecard", loadScorecard)
	page("/skills", "Skills", "skills", loadSkills)
	page("/skills/{id}", "Skills", "draft", loadDraft)
	page("/graph", "Graph", "graph", loadGraph)
	page("/", "", "problem", func(v *view) { v.fail(fail.New(fail.NotFound, "there is no such page")) })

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

// A view is one page in the making.
type view struct {
	site    *site
	request *http.Request

	Section, Title string
	Query          url.Values
	Format         *terminal.Printer // for times and paths
	Projects       ops.Projects      // for the filter
	Data           any               // what the page's template shows
	Notes          []string
	Problem        *problem // the first; later calls are skipped
}

// call runs an operation with names and values in turn, less those that are empty.
// It returns nil once the page has a problem.
func call[Out op.Result](v *view, o op.Of[Out], args ...string) *Out {
	in, err := inputOf(o.Op, values(args))
	v.fail(err)
	if v.Problem != nil {
		return nil
	}
	result, notes, err := o.Get(v.request.Context(), v.site.app, in)
	for _, note := range notes {
		if !slices.Contains(v.Notes, note) {
			v.Notes = append(v.Notes, note)
		}
	}
	if err != nil {
		v.fail(err)
		return nil
	}
	return &result
}

func (v *view) fail(err error) {
	if err != nil && v.Problem == nil {
		v.Problem = v.site.problemOf(err)
	}
}

func (v *view) render(w http.ResponseWriter, name string) {
	status := http.StatusOK
	if v.Problem != nil {
		name, status = "problem", v.Problem.status
	}
	var page bytes.Buffer
	if err := templates().ExecuteTemplate(&page, name, v); err != nil {
		http.Error(w, "draw the page: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the client has gone
}
