package ops

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/report"
)

type scoreArgs struct {
	reviewArgs
	ReportPath *string `json:"report_path" complete:"file" help:"also write all scorecards to this Markdown file" toolhelp:"a .md file in the project; needs apply"`
	Apply      bool    `json:"apply" flag:"-" help:"write the file" toolhelp:"-"`
	Top        int     `json:"top" short:"n" default:"15" help:"sessions to list; 0 for all" toolhelp:"-"`
}

func (in scoreArgs) ReplyTokens() int { return BudgetFor(in.Top, 15) }

func scoreOp() Op {
	return Define(Spec{
		Tool:    "score_sessions",
		Command: "score",
		Summary: "Score sessions on clarity, context efficiency, rework, consistency and completion.",
		Details: "Findings are judged by their rate, so a long session loses nothing for its length. JSON holds every session.",
		Example: "agent-history score --days-back 7\nagent-history score --project . --report-path scores.md",
		Effect:  Writes,
	}, func(ctx context.Context, app *App, in scoreArgs) (report.Scores, error) {
		ix, o, err := in.open(ctx, app)
		if err != nil {
			return report.Scores{}, err
		}
		cards, err := analytics.Score(ctx, ix, o)
		if err != nil {
			return report.Scores{}, err
		}
		if len(cards) == 0 {
			app.NoteEmpty(ctx, ix, o.Filter)
		}
		scores := report.Scores{Sessions: cards, Top: in.Top}
		if path := Value(in.ReportPath); path != "" {
			scores.Path, err = app.writeScores(scores, app.Env.Abs(path), in.Apply)
		}
		return scores, err
	})
}

// writeScores returns path, or "" if it did not write. A person may name any
// file. An agent may name Markdown files in our reports folder or, with apply,
// in the project that it works in.
func (a *App) writeScores(scores report.Scores, path string, apply bool) (string, error) {
	var root string
	if a.Surface != CLI {
		if root = a.reportsDir(); filepath.Dir(path) != root {
			root = filepath.FromSlash(project.Of(a.Env.Dir, "").Root)
		}
		if rel, err := filepath.Rel(root, path); err != nil || !filepath.IsLocal(rel) || !strings.EqualFold(filepath.Ext(path), ".md") {
			return "", fail.New(fail.Refused, "report_path must be a .md file in the project or in %s", a.reportsDir()).
				Try("pass a path such as scores.md")
		}
		if root != a.reportsDir() && !apply {
			a.Notef("Nothing was written. Pass apply=true to write %s.", path)
			return "", nil
		}
	}
	return path, a.writeReport(root, path, []byte(scores.Markdown(terminal.Plain(a.Env))))
}

type scorecardArgs struct {
	ID     string  `json:"session_id" arg:"ID" complete:"session" help:"a session's id, or the start of it" toolhelp:"-"`
	Source Sources `json:"source" type:"string" required:"schema" help:"the session's agent, where the id is ambiguous" toolhelp:"-"`
}

func scorecardOp() Op {
	return Define(Spec{
		Tool:    "get_session_scorecard",
		Command: "scorecard",
		Summary: "Score one session, with evidence and remedies.",
		Example: "agent-history scorecard 3f09c1",
		Effect:  ReadOnly,
	}, func(ctx context.Context, app *App, in scorecardArgs) (report.Scorecard, error) {
		card, err := app.scorecard(ctx, in.ID, in.Source)
		return report.Scorecard{Scorecard: card}, err
	})
}

type compareArgs struct {
	Before       string  `json:"before_session_id" arg:"BEFORE" complete:"session" help:"a session's id, or the start of it" toolhelp:"-"`
	After        string  `json:"after_session_id" arg:"AFTER" complete:"session" help:"the session to compare with it" toolhelp:"-"`
	BeforeSource Sources `json:"before_source" type:"string" tooldefault:"claude" help:"the first one's agent, where the id is ambiguous" toolhelp:"-"`
	AfterSource  Sources `json:"after_source" type:"string" tooldefault:"claude" help:"the second one's" toolhelp:"-"`
}

func compareOp() Op {
	return Define(Spec{
		Tool:    "compare_sessions",
		Command: "compare",
		Summary: "Compare the scorecards of two sessions.",
		Example: "agent-history compare 3f09c1 7b21e4",
		Effect:  ReadOnly,
	}, func(ctx context.Context, app *App, in compareArgs) (c report.Comparison, err error) {
		if c.Before, err = app.scorecard(ctx, in.Before, in.BeforeSource); err != nil {
			return c, err
		}
		c.After, err = app.scorecard(ctx, in.After, in.AfterSource)
		return c, err
	})
}

func (a *App) scorecard(ctx context.Context, id string, preferred Sources) (analytics.Scorecard, error) {
	settings, err := a.Env.Settings()
	if err != nil {
		return analytics.Scorecard{}, err
	}
	ix, session, err := a.Session(ctx, id, preferred)
	if err != nil {
		return analytics.Scorecard{}, err
	}
	t, err := ix.Transcript(ctx, session, index.Outline)
	if err != nil {
		return analytics.Scorecard{}, err
	}
	return analytics.ScoreSession(t, settings.Prices)
}
