package ops

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func handoffArea() op.Area {
	return op.Area{
		Name:    "handoff",
		Title:   "Handoff",
		Ops:     []op.Op{Brief().Op, checkpointOp(), recallOp(), resumeOp()},
		Prompts: []op.Prompt{handoffPrompt()},
		Instructions: "To continue earlier work, call handoff_brief first.\n" +
			"For the exact text behind an [mN], or what a compaction dropped, call session_recall.",
	}
}

type briefArgs struct {
	Project  *string     `json:"project" complete:"project" help:"a path or a name; by default the working folder" toolhelp:"path or name; default cwd"`
	Session  *string     `json:"session_id" flag:"session" complete:"session" help:"brief this session alone: its id, or the start of it" toolhelp:"only this session"`
	Sources  app.Sources `json:"sources" default:"all" help:"agents whose sessions count" toolhelp:"-"`
	Sessions int         `json:"sessions" default:"2" help:"sessions to cover; 0 for all" toolhelp:"-"`
	Exclude  *string     `json:"exclude_source" help:"leave out this agent's sessions" toolhelp:"-"`
	Budget   int         `json:"budget" default:"600" help:"size of the brief in tokens; 0 for no limit" toolhelp:"tokens"`
	app.Work
}

func (in briefArgs) ReplyTokens() int { return in.tokens() + op.DefaultBudget/10 }

func (in briefArgs) tokens() int {
	const leastBrief = 120 // room for the heading, the last request and the stop
	const unlimited = 1 << 24
	if in.Budget == 0 {
		return unlimited
	}
	return min(max(in.Budget, leastBrief), unlimited)
}

// Brief is the operation handoff_brief.
func Brief() op.Of[handoff.Brief] {
	return op.Typed(op.Spec{
		Tool:    "handoff_brief",
		Command: "handoff",
		Summary: "Say where the work on a project stands, so that any agent can continue it.",
		Details: "The brief has the last request, where the work stopped, the user's constraints, checks, todos and edited files, " +
			"and is checked against the repository as it is now. `recall` gives the text behind each [mN].",
		Example: "agent-history handoff\nagent-history handoff --branch uploads\nagent-history handoff --session 85e1\nagent-history handoff --project shop --exclude-source codex --budget 1500",
		Effect:  op.ReadOnly,
		Core:    true,
	}, func(ctx context.Context, a *app.App, in briefArgs) (handoff.Brief, error) {
		if id := op.Value(in.Session); id != "" {
			return briefSession(ctx, a, id, in)
		}
		q := handoff.Query{Sources: in.Sources, Sessions: in.Sessions}
		var exclude app.Sources
		err := exclude.UnmarshalText([]byte(op.Value(in.Exclude)))
		if err != nil {
			return handoff.Brief{}, fail.New(fail.Usage, "%s: %w", a.Pick("--exclude-source", "exclude_source"), err)
		}
		q.Exclude = exclude
		if q.Project, err = a.Project(ctx, op.Value(in.Project)); err != nil {
			return handoff.Brief{}, err
		}
		if !in.IsZero() {
			if err := a.AimBrief(ctx, &q, in.Work, op.Value(in.Project) != ""); err != nil {
				return handoff.Brief{}, err
			}
		}
		brief, err := a.Brief(ctx, q)
		if err == nil && brief.Empty() && a.LacksProject(op.Value(in.Project)) {
			err = fail.New(fail.Usage, "the project is needed") // a note says why
		}
		if err != nil {
			return brief, err
		}
		a.Delivered(q.Project, brief.Handoff)
		a.Compose(&brief, in.tokens())
		return brief, nil
	})
}

func briefSession(ctx context.Context, a *app.App, id string, in briefArgs) (handoff.Brief, error) {
	if !in.IsZero() {
		return handoff.Brief{}, fail.New(fail.Usage, "a session, and a branch or pull request, are two things to brief").Try("choose one")
	}
	_, session, err := a.Session(ctx, id, in.Sources)
	if err != nil {
		return handoff.Brief{}, err
	}
	brief, err := a.BriefOf(ctx, session)
	a.Compose(&brief, in.tokens())
	return brief, err
}

func handoffPrompt() op.Prompt {
	return op.Prompt{
		Name:    "handoff",
		Summary: "Continue the work that another agent or an earlier session left.",
		Args:    []op.PromptArg{{Name: "project", Help: "a path or a name; by default the working folder"}},
		Text: func(ctx context.Context, a *app.App, args map[string]string) (string, error) {
			p, err := a.Project(ctx, args["project"])
			if err != nil {
				return "", err
			}
			text, err := a.BriefText(ctx, p)
			if err != nil {
				return "", err
			}
			if text == "" {
				return "handoff_brief has no earlier work for " + p.Root + ". Say so, and ask me what to work on.", nil
			}
			return "Continue the work that this brief from handoff_brief describes. Check it against the repository, say in two lines " +
				"where things stand, and take the next step. session_recall gives the text behind each [mN].\n\n" + plain.Frame(text), nil
		},
	}
}
