package ops

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/search"
)

type searchArgs struct {
	Query   string      `json:"query" arg:"QUERY..." help:"words, an error message, \"a quoted phrase\", or a date such as last week" toolhelp:"words, an error, \"a phrase\", a date in words"`
	Sources app.Sources `json:"sources" default:"all" help:"agents to search, separated by commas" toolhelp:"-"`
	Max     int         `json:"max_results" short:"n" default:"5" help:"sessions to show; 0 for all" toolhelp:"-"`
	Project *string     `json:"project" help:"only this project: a path or a name" toolhelp:"path or name; default: all"`
	Not     []string    `json:"not" help:"leave out sessions that have this word or phrase" toolhelp:"words to exclude"`
	Kinds   []string    `json:"kind" help:"only this kind of text: user, assistant, thinking, tool, command, edit, output, error, plan or compaction" toolhelp:"user, assistant, command, edit, output, error"`
	Since   string      `json:"since" help:"only sessions active since then: 2026-03-14, yesterday, 7d" toolhelp:"2026-03-14 or 7d"`
	Until   string      `json:"until" help:"only sessions begun by then" toolhelp:"-"`
	Team    bool        `json:"team" help:"also search the team's server" toolhelp:"also teammates' sessions"`
	origin

	DaysBack int `json:"-" flag:"days-back" help:"only sessions active in the last N days"`
}

func (in searchArgs) ReplyTokens() int { return op.BudgetFor(in.Max, 5) }

// searchReply is what a search found among sessions, and among what was saved.
type searchReply struct {
	search.Result
	Saved []memory.Hit `json:"saved"`
	Team  bool         `json:"team,omitempty"` // the team's server was searched too
}

func (r searchReply) WriteText(p *terminal.Printer) {
	view.Hits(p, r.Saved)
	if len(r.Saved) > 0 {
		p.Println()
	}
	r.Result.WriteText(p)
}

func searchOp() op.Op {
	return op.Define(op.Spec{
		Tool:     "search_history",
		Command:  "search",
		Summary:  "Find past sessions from any agent, with what was done and concluded.",
		Guidance: "Use it before solving what may have been solved before.",
		Details: "No text is a syntax error. Words in double quotes must stand together, a date in plain words puts that " +
			"time first, and a word that no session has is corrected. Saved handoffs and notes are searched too.",
		Example: "agent-history search redis pool timeout\n" +
			`agent-history search '"connection reset by peer" last week' --project . --not staging`,
		Effect:  op.ReadOnly,
		Network: true,
		Core:    true,
	}, runSearch)
}

func runSearch(ctx context.Context, a *app.App, in searchArgs) (reply searchReply, _ error) {
	since, until, err := a.Period(&in.DaysBack, in.Since, in.Until)
	if err != nil {
		return reply, err
	}
	filter, err := a.SourceFilter(in.Sources)
	if err != nil {
		return reply, err
	}
	filter.Since, filter.Until = since, until
	in.narrow(a, &filter)
	var link *app.TeamLink
	if in.Team {
		link = a.LinkTeam(ctx, in.Query, filter, op.Value(in.Project))
		defer link.Close()
	}
	ix, filter, unknown := a.InProject(ctx, filter, op.Value(in.Project))
	if unknown != nil && (!in.Team || ix == nil || fail.KindOf(unknown) != fail.NotFound) { // the server may know the project
		return reply, unknown
	}
	req := search.Request{Query: in.Query, Not: in.Not, Kinds: in.Kinds, Filter: filter, Max: in.Max}
	if in.Team {
		reply.Result, err = a.SearchTeam(ctx, ix, req, link)
		if reply.Team = err == nil; err != nil && fail.KindOf(err) != fail.Usage {
			a.Notef("The team's server was not searched, so this is only what is on this machine: %v", err)
		}
	}
	if !reply.Team {
		if err = unknown; err == nil {
			reply.Result, err = a.Search(ctx, ix, req)
		}
	}
	if err != nil {
		return reply, err
	}
	if unknown == nil && in.origin == (origin{}) && len(in.Sources)+len(in.Kinds)+len(in.Not) == 0 && since.IsZero() && until.IsZero() {
		reply.Saved = a.SearchSaved(ctx, in.Query, filter)
	}
	if empty := len(reply.Results)+len(reply.Saved) == 0; empty && reply.Team {
		a.Notef("Looked on this machine, and in the projects that you are granted on the team's server.")
	} else if empty {
		a.NoteEmpty(ctx, ix, filter)
	}
	return reply, nil
}
