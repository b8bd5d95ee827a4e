package web

import (
	"bytes"
	"context"
	"html/template"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(templateFuncs()).ParseFS(files, "pages/*.html"))
})

// A view is one page in the making.
type view struct {
	page
	site    *site
	request *http.Request

	Title   string
	Query   url.Values
	Format  *terminal.Printer // for times and paths
	Data    any               // what the page's template shows, or a download
	Notes   []string
	Problem *problem // the first; later calls are skipped

	// For the form, see [view.loadForm].
	projects []index.Project
	period   period
}

// A download is a file that the browser saves, in place of showing a page.
type download struct {
	name    string
	content []byte
}

func (s *site) newView(p page, r *http.Request) *view {
	return &view{page: p, site: s, request: r, Title: p.Section, Query: queryOf(r), Format: terminal.New(nil, terminal.Plain(s.app.Env))}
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

// read is [call] for work that only a page needs. As an operation, it has its result
// masked: all of it that JSON would show.
func read[T any](v *view, work func(context.Context, *app.App) (T, error)) *T {
	spec := op.Spec{Tool: "the page", Effect: op.ReadOnly}
	got := call(v, op.Typed(spec, func(ctx context.Context, a *app.App, _ struct{}) (r result[T], err error) {
		r.Value, err = work(ctx, a)
		return r, err
	}))
	if got == nil {
		return nil
	}
	return &got.Value
}

type result[T any] struct {
	op.Done
	Value T
}

func (v *view) fail(err error) {
	if err == nil || v.Problem != nil {
		return
	}
	v.Problem = v.site.problemOf(err)
	if v.Problem.status == http.StatusNotFound {
		v.Problem.Hint = v.missing // the operation's is for a terminal
	}
}

// number reads a count from the query.
func (v *view) number(name string, otherwise int) int {
	if n, err := strconv.ParseUint(v.Query.Get(name), 10, 30); err == nil {
		return int(n)
	}
	return otherwise
}

// Subject returns the id in the address's path.
func (v *view) Subject() string { return v.request.PathValue("id") }

// Running reports whether a session that was last active at t is likely still at work.
func (v *view) Running(t time.Time) bool { return v.Format.Now.Sub(t).Abs() < 2*time.Minute }

// Include draws the template of a name, if there is one.
func (v *view) Include(name string) (template.HTML, error) {
	if templates().Lookup(name) == nil {
		return "", nil
	}
	return draw(name, v)
}

func draw(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

func (v *view) write(w http.ResponseWriter) {
	status := http.StatusOK
	if v.Problem != nil {
		status = v.Problem.status
	} else if file, ok := v.Data.(*download); ok {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.name}))
		_, _ = w.Write(file.content) // the client has gone
		return
	}
	var page bytes.Buffer
	if err := templates().ExecuteTemplate(&page, "layout", v); err != nil {
		http.Error(w, "draw the page: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the client has gone
}
