package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/internal/team"
	"github.com/agent-history/agent-history/model"
)

// A teamLink is the server's side of one search. It gets under way while the
// index is refreshed.
type teamLink struct {
	project string
	cancel  context.CancelFunc
	ready   chan struct{}

	// These are set when ready is closed.
	config *team.Config
	server *team.Server
	finder *team.Finder // nil if a project is yet to narrow the search
	took   time.Duration
	err    error
}

// linkTeam connects, and looks up the query's words. The caller closes the link.
func (a *App) linkTeam(ctx context.Context, query string, f index.Filter, project string) *teamLink {
	ctx, cancel := context.WithTimeout(ctx, team.Patience)
	l, began := &teamLink{project: strings.TrimSpace(project), cancel: cancel, ready: make(chan struct{})}, a.Env.Now()
	go func() {
		defer close(l.ready)
		defer func() {
			if cause := recover(); cause != nil {
				l.err = a.Bug("team search", cause)
			}
		}()
		if l.config, l.server, l.err = a.TeamServer(ctx); l.err == nil && l.project == "" {
			l.finder = l.server.Finder(ctx, f)
			_, l.err = l.finder.Holds(search.Terms(query, began))
		}
		l.took = a.Env.Now().Sub(began)
	}()
	return l
}

// Close ends the connection.
func (l *teamLink) Close() {
	l.cancel()
	<-l.ready
	if l.server != nil {
		l.server.Close()
	}
}

// searchTeam searches the index and the server as one. The project, if any, may
// be one that only the server has.
func (a *App) searchTeam(ctx context.Context, ix *index.Index, req search.Request, link *teamLink) (search.Result, error) {
	<-link.ready
	if link.err != nil {
		return search.Result{}, link.err
	}
	patient, cancel := context.WithTimeout(ctx, team.Patience-link.took)
	defer cancel()
	lost, err := link.server.HasLost(patient, ix)
	if err != nil {
		return search.Result{}, err
	}
	if link.finder != nil && !lost {
		req.Remote = link.finder.WithContext(patient)
		return a.Search(ctx, ix, req)
	}
	if link.project != "" {
		if req.Filter.Projects, err = link.projectKeys(patient, req.Filter.Projects); err != nil {
			return search.Result{}, err
		}
	}
	finder := link.server.Finder(patient, req.Filter)
	if lost {
		finder.IncludeOwn()
		a.Notef("The server has sessions of yours that this machine lacks. `agent-history team pull` brings them back.")
	}
	req.Remote = finder
	return a.Search(ctx, ix, req)
}

// projectKeys returns the server's keys for the project of the search, which has
// these keys here.
func (l *teamLink) projectKeys(ctx context.Context, local []string) ([]string, error) {
	keys, err := l.server.Keys(ctx)
	if err != nil {
		return nil, err
	}
	keys = team.Named(keys, l.project)
	for _, key := range local {
		keys = append(keys, key, l.config.Key(key), l.config.SharedAs(key))
	}
	if len(keys) == 0 {
		return nil, fail.New(fail.NotFound, "it has no project named %q that you can see", l.project)
	}
	return keys, nil
}

// SessionToShow is [App.Session], but it fetches from the team's server a session
// that is not here, or a mirrored one that ends before the event that is wanted.
func (a *App) SessionToShow(ctx context.Context, id string, preferred Sources, wanted int) (*index.Index, model.Session, error) {
	ix, s, missing := a.Session(ctx, id, preferred)
	short := missing == nil && s.Machine != "" && wanted > 0 && wanted >= s.Events
	if a.Surface == HTTP || !short && fail.KindOf(missing) != fail.NotFound { // HTTP stores nothing
		return ix, s, missing
	}
	c, err := team.Load(a.Env.DataDir())
	if err != nil || c == nil {
		return ix, s, missing
	}
	id, err = a.fetch(ctx, c, strings.TrimSpace(id), preferred)
	switch kind := fail.KindOf(err); {
	case err == nil:
		s, err = ix.Session(ctx, id, preferred...)
		return ix, s, err
	case kind != fail.NotFound && kind != fail.Ambiguous:
		a.Notef("The team's server was not asked for it: %v", err)
	case !short:
		missing = err
	}
	return ix, s, missing
}

func (a *App) fetch(ctx context.Context, c *team.Config, id string, preferred Sources) (string, error) {
	im, err := a.Importer(ctx, index.ImportOptions{})
	if err != nil {
		return "", err
	}
	patient, cancel := context.WithTimeout(ctx, team.Patience)
	defer cancel()
	server, err := team.Connect(patient, c)
	if err != nil {
		return "", err
	}
	defer server.Close()
	long, cancel := context.WithTimeout(ctx, team.FetchPatience)
	defer cancel()
	return server.Fetch(long, im, id, preferred)
}

// forgetOnServer passes a forget on, or leaves it to the next push or pull.
func (a *App) forgetOnServer(ctx context.Context, ix *index.Index, forgotten []model.Session) {
	c, err := team.Load(a.Env.DataDir())
	if c == nil && err == nil || !slices.ContainsFunc(forgotten, func(s model.Session) bool { return s.Owner == "" }) {
		return
	}
	patient, cancel := context.WithTimeout(ctx, team.Patience)
	defer cancel()
	_, server, err := a.TeamServer(patient)
	var n int
	if err == nil {
		defer server.Close()
		n, err = server.Forget(patient, ix)
	}
	if err != nil {
		a.Notef("What the team's server has of this will be deleted by the next `agent-history team push` or `pull`: %v", err)
	} else if n > 0 {
		a.Notef("Deleted from %s too. Teammates' copies go with their next pull.", server.Address)
	}
}
