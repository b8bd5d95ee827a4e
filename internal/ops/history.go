package ops

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/render/transcript"
	"github.com/agent-history/agent-history/model"
)

func historyArea() op.Area {
	sessions := []op.Op{Search().Op, sessionsOp(), showOp(), refreshOp(), forgetOp()}
	return op.Area{Name: "history", Title: "Sessions", Ops: append(sessions, semanticOps()...)}
}

// origin narrows a list to sessions that came from elsewhere.
type origin struct {
	Owner   string `json:"owner" help:"only this teammate's sessions; \"me\" for your own" toolhelp:"-"`
	Machine string `json:"machine" help:"only sessions from this machine" toolhelp:"-"`
}

func (o origin) narrow(a *app.App, f *index.Filter) {
	f.Own = o.Owner == "me"
	if !f.Own {
		f.Owner = o.Owner
	}
	f.Machine, f.AtMachine = o.Machine, o.Machine == a.Env.Machine()
}

type sessionsArgs struct {
	Source  app.Sources `json:"source" type:"string" default:"all" help:"agents to list, separated by commas" toolhelp:"-"`
	Limit   int         `json:"limit" short:"n" default:"30" tooldefault:"50" help:"sessions to list; 0 for all" toolhelp:"-"`
	Project *string     `json:"project" help:"only this project: a path or a name" toolhelp:"path or name"`
	Since   string      `json:"since" help:"only sessions active since then: 2026-03-14, yesterday, 7d" toolhelp:"2026-03-14 or 7d"`
	Until   string      `json:"until" help:"only sessions begun by then" toolhelp:"-"`
	Offset  int         `json:"offset" help:"sessions to skip" toolhelp:"-"`
	app.Work
	origin

	DaysBack int `json:"-" flag:"days-back" help:"only sessions active in the last N days"`
}

func (in sessionsArgs) ReplyTokens() int { return op.BudgetFor(in.Limit, 50) }

func sessionsOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "list_sessions",
		Command: "sessions",
		Summary: "List sessions of all agents, newest first.",
		Example: "agent-history sessions --project . --since 7d\nagent-history sessions --source codex -n 0 --json",
		Effect:  op.ReadOnly,
		Core:    true,
	}, func(ctx context.Context, a *app.App, in sessionsArgs) (transcript.List, error) {
		since, until, err := a.Period(&in.DaysBack, in.Since, in.Until)
		if err != nil {
			return transcript.List{}, err
		}
		ix, filter, err := a.Filter(ctx, in.Source, op.Value(in.Project))
		if err != nil {
			return transcript.List{}, err
		}
		if filter, err = a.Narrow(ctx, ix, filter, in.Work); err != nil {
			return transcript.List{}, err
		}
		filter.Since, filter.Until, filter.Limit = since, until, in.Limit
		in.narrow(a, &filter)
		list, err := transcript.Sessions(ctx, ix, filter, in.Offset)
		if err == nil && len(list.Sessions) == 0 {
			a.NoteEmpty(ctx, ix, filter)
		}
		return list, err
	})
}

type showArgs struct {
	ID       string      `json:"session_id" arg:"ID" complete:"session" help:"a session's id, or the start of it" toolhelp:"a prefix works"`
	Source   app.Sources `json:"source" type:"string" required:"schema" help:"the session's agent, where the id is ambiguous" toolhelp:"its agent, as a search names it"`
	Limit    int         `json:"max_messages" short:"n" default:"100" tooldefault:"30" help:"messages to show; 0 for all" toolhelp:"-"`
	Tools    bool        `json:"include_tools" flag:"tools" help:"also show tool calls, thinking, plans and injected text" toolhelp:"-"`
	Offset   int         `json:"offset" help:"start at [mN]"`
	Tail     bool        `json:"tail" help:"show the last messages instead of the first" toolhelp:"the last ones"`
	Subagent string      `json:"subagent" help:"show this subagent's work instead: its id, or the start of it" toolhelp:"-"`
	Full     bool        `json:"-" flag:"full" help:"do not shorten tool output"`
	Format   string      `json:"-" flag:"format" enum:"text,md,html" help:"md or html: print the whole session as one file to share"`
}

func (in showArgs) ReplyTokens() int { return op.BudgetFor(in.Limit, 30) }

// Shown is a part of a session.
type Shown struct {
	transcript.Page
	shared bool // the session has been printed as a file instead
}

// WriteText prints the events.
func (s Shown) WriteText(p *terminal.Printer) {
	if !s.shared {
		s.Page.WriteText(p)
	}
}

func showOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "get_session",
		Command: "show",
		Summary: "Read a session's messages in order, a page at a time.",
		Details: "Events are numbered [mN], the same in every command. A subagent's are numbered apart, under its id. " +
			"With `--tools -n 0`, the subagents' events follow the session's own. JSON always holds whole texts.",
		Example: "agent-history show 3f09c1 --tail -n 10\nagent-history show 3f09c1 --tools --offset 40 -n 20\nagent-history show 3f09c1 --format html > session.html",
		Effect:  op.ReadOnly,
		Network: true,
		Core:    true,
	}, func(ctx context.Context, a *app.App, in showArgs) (Shown, error) {
		wanted := in.Offset
		if in.Subagent != "" {
			wanted = 0 // a subagent's events are numbered apart
		}
		ix, session, err := a.SessionToShow(ctx, in.ID, in.Source, wanted)
		if err != nil {
			return Shown{}, err
		}
		if in.Format == "md" || in.Format == "html" {
			return Shown{shared: true}, share(ctx, a, ix, session, in)
		}
		page, err := transcript.Read(ctx, ix, session, transcript.Options{
			Subagent: in.Subagent, Offset: in.Offset, Limit: in.Limit, Tail: in.Tail, Tools: in.Tools, Full: in.Full,
		})
		return Shown{Page: page}, err
	})
}

// share prints a session as a file.
func share(ctx context.Context, a *app.App, ix *index.Index, session model.Session, in showArgs) error {
	if a.JSON {
		return fail.New(fail.Usage, "--format and --json are two formats").Try("choose one")
	}
	doc, err := a.Share(ctx, ix, session, transcript.Options{Subagent: in.Subagent, Offset: in.Offset, Full: in.Full})
	if err != nil {
		return err
	}
	if in.Format == "md" {
		return doc.WriteMarkdown(a.Env.Stdout)
	}
	return doc.WriteHTML(a.Env.Stdout)
}

type refreshArgs struct {
	Rebuild bool `json:"rebuild" help:"read everything again; archived sessions stay"`
}

func refreshOp() op.Op {
	return op.Define(op.Spec{
		Tool:     "refresh_history_index",
		Command:  "refresh",
		Summary:  "Bring the index up to date, and say what was found and skipped.",
		Details:  "Every command refreshes before it answers, so this one is for seeing where history was looked for.",
		Guidance: "Other tools refresh by themselves.",
		Example:  "agent-history refresh\nagent-history refresh --rebuild",
		Effect:   op.Rebuilds,
		Unframed: true,
	}, func(ctx context.Context, a *app.App, in refreshArgs) (app.Inventory, error) {
		inventory, err := a.Refresh(ctx, in.Rebuild)
		for _, pattern := range inventory.UnmatchedExclusions {
			a.Notef("The exclusion %q in config.toml matches no folder, project or remote, so it keeps nothing out.", pattern)
		}
		return inventory, err
	})
}
