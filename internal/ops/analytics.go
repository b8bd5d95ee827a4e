package ops

import (
	"context"
	"fmt"
	"strconv"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/render/report"
)

func analyticsArea() op.Area {
	return op.Area{
		Name: "analytics", Title: "Time, cost and friction",
		Ops:     []op.Op{analyzeOp(), tokenReportOp(), frictionOp(), reportOp(), scoreOp(), Scorecard().Op, compareOp()},
		Prompts: []op.Prompt{weeklyReviewPrompt()},
	}
}

// reviewArgs say which history an analysis looks at.
type reviewArgs struct {
	Project  *string     `json:"project" complete:"project" help:"only this project: a path or a name" toolhelp:"-"`
	DaysBack *int        `json:"days_back" default:"30" help:"days to look back; 0 for all time" toolhelp:"0 for all"`
	Sources  app.Sources `json:"sources" default:"all" help:"agents to include, separated by commas" toolhelp:"-"`
	Since    string      `json:"since" help:"start here instead: 2026-03-14, 2026-03, yesterday, 7d" toolhelp:"-"`
	Until    string      `json:"until" help:"end with this day or month" toolhelp:"-"`
	Team     bool        `json:"team" help:"include other people's sessions" toolhelp:"-"`
}

func (in reviewArgs) open(ctx context.Context, a *app.App) (ix *index.Index, o analytics.Options, err error) {
	since, until, err := a.Period(in.DaysBack, in.Since, in.Until)
	if err != nil {
		return nil, o, err
	}
	ix, o, err = a.ReviewOptions(ctx, in.Sources, op.Value(in.Project))
	o.Filter.Since, o.Filter.Until, o.Filter.Own = since, until, !in.Team
	return ix, o, err
}

type analyzeArgs struct {
	reviewArgs
	GroupBy string `json:"group_by" default:"project" enum:"project,source,day,week,model,branch" help:"what to split the totals by" toolhelp:"-"`
	Top     int    `json:"top" short:"n" default:"5" help:"entries in each ranking; 0 for all" toolhelp:"-"`
	CSV     bool   `json:"csv" help:"print the groups as CSV" toolhelp:"-"`
}

func (in analyzeArgs) ReplyTokens() int { return op.BudgetFor(in.Top, 5) }

func analyzeOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "analyze_sessions",
		Command: "analyze",
		Summary: "Review a period: work done, active time, tokens, cost and friction.",
		Details: "Cost is an estimate at API list prices. Active time leaves out gaps of over five minutes, and counts parallel sessions once.",
		Example: "agent-history analyze --days-back 7\nagent-history analyze --since 2026-03 --until 2026-03 --group-by day --csv",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in analyzeArgs) (report.Analysis, error) {
		if in.CSV && a.JSON {
			return report.Analysis{}, fail.New(fail.Usage, "--csv and --json are two formats").Try("choose one")
		}
		ix, o, err := in.open(ctx, a)
		if err != nil {
			return report.Analysis{}, err
		}
		analysis, err := analytics.Analyze(ctx, ix, o, analytics.Grouping(in.GroupBy), in.Top)
		if err == nil && analysis.Totals.Sessions == 0 {
			a.NoteEmpty(ctx, ix, o.Filter)
		}
		return report.Analysis{Analysis: analysis, Top: in.Top, CSV: in.CSV}, err
	})
}

type tokenReportArgs struct {
	reviewArgs
	Top int `json:"top" short:"n" default:"10" tooldefault:"5" help:"instances to list of each waste; 0 for all" toolhelp:"-"`
}

func (in tokenReportArgs) ReplyTokens() int { return op.BudgetFor(in.Top, 5) }

func tokenReportOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "token_report",
		Command: "token-report",
		Summary: "Show cache use, compactions and wasted tokens, with remedies.",
		Example: "agent-history token-report --days-back 7 --top 3",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in tokenReportArgs) (report.Tokens, error) {
		ix, o, err := in.open(ctx, a)
		if err != nil {
			return report.Tokens{}, err
		}
		r, err := analytics.ReportTokens(ctx, ix, o, in.Top)
		if err == nil && r.Totals.Sessions == 0 {
			a.NoteEmpty(ctx, ix, o.Filter)
		}
		return report.Tokens{TokenReport: r}, err
	})
}

type frictionArgs struct {
	reviewArgs
	MinSessions int `json:"min_sessions" default:"2" help:"sessions in which a pattern must occur" toolhelp:"-"`
	Top         int `json:"top" short:"n" default:"10" help:"patterns to list; 0 for all" toolhelp:"-"`
}

func (in frictionArgs) ReplyTokens() int { return op.BudgetFor(in.Top, 10) }

func frictionOp() op.Op {
	return op.Define(op.Spec{
		Tool:    "find_friction_patterns",
		Command: "friction",
		Summary: "Find what keeps going wrong across sessions.",
		Details: "Each pattern has its cause and a remedy. Those that would save most come first.",
		Example: "agent-history friction --project . --days-back 90",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in frictionArgs) (report.Friction, error) {
		ix, o, err := in.open(ctx, a)
		if err != nil {
			return report.Friction{}, err
		}
		patterns, err := analytics.FindFriction(ctx, ix, o, in.MinSessions)
		if err == nil && len(patterns) == 0 {
			a.NoteEmpty(ctx, ix, o.Filter)
		}
		result := report.Friction{Patterns: patterns, Total: len(patterns)}
		if in.Top > 0 {
			result.Patterns = patterns[:min(len(patterns), in.Top)]
		}
		return result, err
	})
}

func weeklyReviewPrompt() op.Prompt {
	return op.Prompt{
		Name:    "weekly-review",
		Summary: "Review recent work with coding agents: what got done, what it cost and what to change.",
		Args:    []op.PromptArg{{Name: "days", Default: "7", Help: "days to look back"}},
		Text: func(_ context.Context, _ *app.App, args map[string]string) (string, error) {
			days, err := strconv.Atoi(args["days"])
			if err != nil || days < 0 {
				return "", fail.New(fail.Usage, "days must be a whole number").Try("pass 7 for a week, or 0 for all time")
			}
			return fmt.Sprintf(weeklyReview, days), nil
		},
	}
}

const weeklyReview = `Review my recent work with coding agents.

1. Call analyze_sessions, token_report and find_friction_patterns, each with days_back=%d.
2. Before you rely on a finding, read its [mN] with get_session.
3. Tell me, on one screen: what got done and what each piece cost; how time and cost changed from the period before; and the
   three changes that would save most, each with its evidence and its size.

Money is an estimate at API prices: say so, and say when it is a floor or leaves out unpriced models. If nothing needs changing, say that.
Change no files. Offer history_report if I want a page to share.`
