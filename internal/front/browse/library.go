package browse

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/handoff/resume"
	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/model"
)

// The picker lists this many sessions: the newest, or the best for a query.
const newest, best = 500, 20

// A row is a session in the list.
type row struct {
	model.Session
	found *search.Found // what matched, if there is a query
}

// A library answers the picker's questions. They are asked off the goroutine
// that draws, so that typing never waits.
type library struct {
	app    *app.App
	ix     *index.Index
	filter index.Filter
}

// find returns the rows for a query, and how the query was read.
func (l *library) find(ctx context.Context, query string) (rows []row, note string, _ error) {
	if strings.TrimSpace(query) == "" {
		filter := l.filter
		filter.Limit = newest
		sessions, err := l.ix.Sessions(ctx, filter)
		for _, s := range sessions {
			rows = append(rows, row{Session: s})
		}
		return rows, "", err
	}
	result, err := l.app.Search(ctx, l.ix, search.Request{Query: query, Filter: l.filter, Max: best})
	for i := range result.Results {
		f := &result.Results[i]
		rows = append(rows, row{f.Session(), f})
	}
	var meant []string
	for _, c := range result.Corrections {
		meant = slices.Concat(meant, c.Searched)
	}
	if len(meant) > 0 {
		note = "searched for " + strings.Join(meant, ", ")
	}
	return rows, note, err
}

func (l *library) session(ctx context.Context, r row) (model.Session, error) {
	return l.ix.Session(ctx, r.ID, r.Source)
}

// brief says where a session's work stands.
func (l *library) brief(ctx context.Context, r row) (string, error) {
	s, err := l.session(ctx, r)
	if err != nil {
		return "", err
	}
	text, err := l.app.SessionBrief(ctx, s)
	return plain.Text(text), err
}

// resume returns the command that goes on with a session. One that its agent
// cannot take up again is handed to that agent as a brief.
func (l *library) resume(ctx context.Context, r row) (resume.Command, error) {
	s, err := l.session(ctx, r)
	if err != nil {
		return resume.Command{}, err
	}
	command, err := l.app.ResumeCommand(ctx, s, "")
	if fail.KindOf(err) == fail.Refused {
		command, err = l.app.ResumeCommand(ctx, s, s.Source)
	}
	if err != nil {
		return command, err
	}
	command, found := command.Relocated(s)
	if !found {
		return command, fail.New(fail.NotFound, "its folder %s is gone", s.CWD)
	}
	return command, nil
}
