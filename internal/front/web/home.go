package web

import (
	"context"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/model"
)

func loadHome(v *view) {
	const results = 10
	v.loadForm()
	var page struct {
		Found    *app.Found
		More     string
		Sessions *table[model.Session]
		Empty    bool // there is no history at all
	}
	if query := strings.TrimSpace(v.Query.Get("q")); query != "" {
		q, n := v.Query, v.number("n", results)
		page.Found = call(v, ops.Search(), "query", query, "max_results", strconv.Itoa(n), "kind", q.Get("kind"),
			"project", q.Get("project"), "sources", q.Get("source"), "since", q.Get("since"), "until", q.Get("until"))
		page.More, v.Title = v.With("n", strconv.Itoa(n+results)), query
	} else {
		page.Sessions = v.sessions()
	}
	found := page.Found != nil && len(page.Found.Results)+len(page.Found.Saved) > 0
	listed := page.Sessions != nil && len(page.Sessions.Rows) > 0
	page.Empty = len(v.projects) == 0 && !found && !listed
	v.Data = page
}

// sessions lists those that the address asks for, teammates' too.
func (v *view) sessions() *table[model.Session] {
	return read(v, func(ctx context.Context, a *app.App) (t table[model.Session], _ error) {
		ix, o, err := v.options(ctx, a)
		if err != nil {
			return t, err
		}
		o.Filter.Own = false
		sessions, err := ix.Sessions(ctx, o.Filter)
		if err == nil && len(sessions) == 0 {
			a.NoteEmpty(ctx, ix, o.Filter)
		}
		return tabulate(v, sessions, "-active",
			textColumn("title", "Session", func(s *model.Session) string { return s.Title }),
			textColumn("agent", "Agent", func(s *model.Session) string { return string(s.Source) }),
			textColumn("project", "Project", func(s *model.Session) string { return s.Project }),
			numberColumn("prompts", "Prompts", func(s *model.Session) int { return s.Prompts }),
			numberColumn("files", "Files", func(s *model.Session) int { return len(s.FilesEdited) }),
			numberColumn("active", "Active", func(s *model.Session) int64 { return s.Ended.UnixMilli() }),
		), err
	})
}
