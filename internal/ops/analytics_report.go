package ops

import (
	"context"
	"path/filepath"
	"time"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/render/report"
)

type reportArgs struct {
	reviewArgs
	Output string `json:"-" flag:"output" short:"o" complete:"file" help:"write the page here, and not to the reports folder"`
}

func reportOp() op.Op {
	return op.Define(op.Spec{
		Tool:     "history_report",
		Command:  "report",
		Summary:  "Write the review of a period as one HTML file.",
		Details:  "The page loads nothing and has no script. It goes to reports/report-DATE.html in the data folder.",
		Example:  "agent-history report --days-back 7\nagent-history report --project . -o review.html",
		Effect:   op.Saves,
		Unframed: true,
	}, func(ctx context.Context, a *app.App, in reportArgs) (report.Saved, error) {
		ix, o, err := in.open(ctx, a)
		if err != nil {
			return report.Saved{}, err
		}
		review, err := a.Report(ctx, ix, o)
		if err != nil {
			return report.Saved{}, err
		}
		review = app.Tidy(review, a.Scrub)
		page, err := review.HTML(terminal.Plain(a.Env))
		if err != nil {
			return report.Saved{}, err
		}
		path := filepath.Join(a.ReportsDir(), "report-"+o.Now.In(o.Zone).Format(time.DateOnly)+".html")
		if in.Output != "" {
			path = a.Env.Abs(in.Output)
		}
		return report.Saved{Path: path, Totals: review.Analysis.Totals, Pricing: review.Analysis.Pricing}, a.WriteReport("", path, page)
	})
}
