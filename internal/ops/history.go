package ops

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/render/transcript"
)

func historyArea() Area {
	return Area{Name: "history", Title: "Sessions", Ops: []Op{searchOp(), sessionsOp(), showOp(), refreshOp(), forgetOp()}}
}

// origin narrows a list to sessions that came from elsewhere.
type origin struct {
	Owner   string `json:"owner" help:"only this teammate's sessions; \"me\" for your own" toolhelp:"-"`
	Machine string `json:"machine" help:"only sessions from this machine" toolhelp:"-"`
}

func (o origin) narrow(app *App, f *index.Filter) {
	if f.Own = o.Owner == "me"; !f.Own {
		f.Owner = o.Owner
	}
	f.Machine, f.AtMachine = o.Machine, o.Machine == app.Env.Machine()
}

type sessionsArgs struct {
	Source  Sources `json:"source" type:"string" default:"all" help:"agents to list, separated by commas" toolhelp:"-"`
	Limit   int     `json:"limit" short:"n" default:"30" tooldefault:"50" help:"sessions to list; 0 for all" toolhelp:"-"`
	Project *string `json:"project" help:"only this project: a path or a name" toolhelp:"path or name"`
	Since   string  `json:"since" help:"only sessions active since then: 2026-03-14, yesterday, 7d" toolhelp:"2026-03-14 or 7d"`
	Until   string  `json:"until" help:"only sessions begun by then" toolhelp:"-"`
	Offset  int     `json:"offset" help:"sessions to skip" toolhelp:"-"`
	origin
}

func (in sessionsArgs) ReplyTokens() int { return BudgetFor(in.Limit, 50) }

func sessionsOp() Op {
	return Define(Spec{
		Tool:    "list_sessions",
		Command: "sessions",
		Summary: "List sessions of all agents, newest first.",
		Example: "agent-history sessions --project . --since 7d\nagent-history sessions --source codex -n 0 --json",
		Effect:  ReadOnly,
		Core:    true,
	}, func(ctx context.Context, app *App, in sessionsArgs) (transcript.List, error) {
		since, until, err := app.Period(nil, in.Since, in.Until)
		if err != nil {
			return transcript.List{}, err
		}
		ix, filter, err := app.Filter(ctx, in.Source, Value(in.Project))
		if err != nil {
			return transcript.List{}, err
		}
		filter.Since, filter.Until, filter.Limit = since, until, in.Limit
		in.narrow(app, &filter)
		list, err := transcript.Sessions(ctx, ix, filter, in.Offset)
		if err == nil && len(list.Sessions) == 0 {
			app.NoteEmpty(ctx, ix, filter)
		}
		return list, err
	})
}

type showArgs struct {
	ID       string  `json:"session_id" arg:"ID" complete:"session" help:"a session's id, or the start of it" toolhelp:"a prefix works"`
	Source   Sources `json:"source" type:"string" required:"schema" help:"the session's agent, where the id is ambiguous" toolhelp:"claude, codex, gemini, opencode or cursor"`
	Limit    int     `json:"max_messages" short:"n" default:"100" tooldefault:"30" help:"messages to show; 0 for all" toolhelp:"-"`
	Tools    bool    `json:"include_tools" flag:"tools" help:"also show tool calls, thinking, plans and injected text" toolhelp:"-"`
	Offset   int     `json:"offset" help:"start at [mN]"`
	Subagent string  `json:"subagent" help:"show this subagent's work instead: its id, or the start of it" toolhelp:"-"`
	Full     bool    `json:"-" flag:"full" help:"do not shorten tool output"`
	Format   string  `json:"-" flag:"format" enum:"text,md,html" help:"md or html: print the whole session as one file to share"`
}

func (in showArgs) ReplyTokens() int { return BudgetFor(in.Limit, 30) }

func showOp() Op {
	return Define(Spec{
		Tool:    "get_session",
		Command: "show",
		Summary: "Read one session's transcript.",
		Details: "Events are numbered [mN], the same in every command. A subagent's are numbered apart, under its id. " +
			"With `--tools -n 0`, the subagents' events follow the session's own. JSON always holds whole texts.",
		Example: "agent-history show 3f09c1\nagent-history show 3f09c1 --tools --offset 40 -n 20\nagent-history show 3f09c1 --format html > session.html",
		Effect:  ReadOnly,
		Network: true,
		Core:    true,
	}, func(ctx context.Context, app *App, in showArgs) (Result, error) {
		ix, session, err := app.sessionToShow(ctx, in)
		if err != nil {
			return transcript.Page{}, err
		}
		if in.Format == "md" || in.Format == "html" {
			return Done{}, app.share(ctx, ix, session, in)
		}
		return transcript.Read(ctx, ix, session, transcript.Options{
			Subagent: in.Subagent, Offset: in.Offset, Limit: in.Limit, Tools: in.Tools, Full: in.Full,
		})
	})
}
