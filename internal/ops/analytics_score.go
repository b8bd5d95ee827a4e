package ops

import (
	"context"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/render/report"
)

type scoreArgs struct {
	reviewArgs
	ReportPath *string `json:"report_path" complete:"file" help:"also write all scorecards to this Markdown file" toolhelp:"a .md file in the project; needs apply"`
	Apply      bool    `json:"apply" flag:"-" help:"write the file" toolhelp:"-"`
	Top        int     `json:"top" short:"n" default:"15" help:"sessions to list; 0 for all" toolhelp:"-"`
}

func (in scoreArgs) ReplyTokens() int { return op.BudgetFor(in.Top, 15) }

func scoreOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "score_sessions",
		Command: "score",
		Summary: "Score sessions on clarity, context efficiency, rework, consistency and completion.",
		Details: "The lowest come first. A long session loses nothing for its length. JSON holds every session.",
		Example: "agent-history score --days-back 7\nagent-history score --project . --report-path scores.md",
		Effect:  op.Writes,
	}, func(ctx context.Context, a *app.App, in scoreArgs) (report.Scores, error) {
		ix, o, err := in.open(ctx, a)
		if err != nil {
			return report.Scores{}, err
		}
		cards, err := analytics.Score(ctx, ix, o)
		if err != nil {
			return report.Scores{}, err
		}
		if len(cards) == 0 {
			a.NoteEmpty(ctx, ix, o.Filter)
		}
		scores := report.Scores{Sessions: cards, Top: in.Top}
		if path := op.Value(in.ReportPath); path != "" {
			scores.Path, err = a.WriteScores(scores, a.Env.Abs(path), in.Apply)
		}
		return scores, err
	})
}

type scorecardArgs struct {
	ID     string      `json:"session_id" arg:"ID" complete:"session" help:"a session's id, or the start of it" toolhelp:"-"`
	Source app.Sources `json:"source" type:"string" required:"schema" help:"the session's agent, where the id is ambiguous" toolhelp:"-"`
}

// Scorecard is the operation get_session_scorecard.
func Scorecard() op.Of[report.Scorecard] {
	return op.Typed(op.Spec{
		Tool:    "get_session_scorecard",
		Command: "scorecard",
		Summary: "Score one session, with evidence and remedies.",
		Example: "agent-history scorecard 3f09c1",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in scorecardArgs) (report.Scorecard, error) {
		card, err := a.Scorecard(ctx, in.ID, in.Source)
		return report.Scorecard{Scorecard: card}, err
	})
}

type compareArgs struct {
	Before       string      `json:"before_session_id" arg:"BEFORE" complete:"session" help:"a session's id, or the start of it" toolhelp:"-"`
	After        string      `json:"after_session_id" arg:"AFTER" complete:"session" help:"the session to compare with it" toolhelp:"-"`
	BeforeSource app.Sources `json:"before_source" type:"string" tooldefault:"claude" help:"the first one's agent, where the id is ambiguous" toolhelp:"-"`
	AfterSource  app.Sources `json:"after_source" type:"string" tooldefault:"claude" help:"the second one's" toolhelp:"-"`
}

func compareOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "compare_sessions",
		Command: "compare",
		Summary: "Compare the scorecards of two sessions.",
		Example: "agent-history compare 3f09c1 7b21e4",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in compareArgs) (c report.Comparison, err error) {
		if c.Before, err = a.Scorecard(ctx, in.Before, in.BeforeSource); err != nil {
			return c, err
		}
		c.After, err = a.Scorecard(ctx, in.After, in.AfterSource)
		return c, err
	})
}
