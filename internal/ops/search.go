package ops

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/search"
)

type searchArgs struct {
	Query   string      `json:"query" arg:"QUERY..." help:"words, an error message, \"a quoted phrase\", or a date such as last week" toolhelp:"words, an error, \"a phrase\", a date in words"`
	Also    []string    `json:"also" help:"another wording of the query, whose results are merged in" toolhelp:"other wordings, in the words that the transcript probably used: error text, identifiers, jargon"`
	Sources app.Sources `json:"sources" default:"all" help:"agents to search, separated by commas" toolhelp:"-"`
	Max     int         `json:"max_results" short:"n" default:"5" help:"sessions to show; 0 for all" toolhelp:"-"`
	Project *string     `json:"project" help:"only this project: a path or a name" toolhelp:"path or name; default: all"`
	Not     []string    `json:"not" help:"leave out sessions that have this word or phrase" toolhelp:"words to exclude"`
	Kinds   []string    `json:"kind" help:"only this kind of text: user, assistant, thinking, tool, command, edit, output, error, plan or compaction" toolhelp:"user, assistant, command, edit, output, error"`
	Since   string      `json:"since" help:"only sessions active since then: 2026-03-14, yesterday, 7d" toolhelp:"2026-03-14 or 7d"`
	Until   string      `json:"until" help:"only sessions begun by then" toolhelp:"-"`
	Team    bool        `json:"team" help:"also search the team's server" toolhelp:"also teammates' sessions"`
	app.Work
	origin

	DaysBack int `json:"-" flag:"days-back" help:"only sessions active in the last N days"`
}

func (in searchArgs) ReplyTokens() int { return op.BudgetFor(in.Max, 5) }

// Search is the operation search_history.
func Search() op.Of[app.Found] {
	return op.Typed(op.Spec{
		Tool:     "search_history",
		Command:  "search",
		Summary:  "Find past sessions from any agent, with what was done and concluded.",
		Guidance: "Use it before solving what may have been solved before.",
		Details: "No text is a syntax error. Words in double quotes must stand together, a date in plain words puts that " +
			"time first, and a likely typo is corrected. When nothing matches well, the reply says so first. " +
			"Saved handoffs and notes are searched too.",
		Example: "agent-history search redis pool timeout\n" +
			`agent-history search '"connection reset by peer" last week' --project . --not staging`,
		Effect:  op.ReadOnly,
		Network: true,
		Core:    true,
	}, runSearch)
}

func runSearch(ctx context.Context, a *app.App, in searchArgs) (app.Found, error) {
	since, until, err := a.Period(&in.DaysBack, in.Since, in.Until)
	if err != nil {
		return app.Found{}, err
	}
	filter := index.Filter{Sources: in.Sources, Since: since, Until: until}
	in.narrow(a, &filter)
	req := search.Request{Query: in.Query, Also: in.Also, Not: in.Not, Kinds: in.Kinds, Filter: filter, Max: in.Max}
	return a.Find(ctx, req, op.Value(in.Project), in.Work, in.Team)
}
