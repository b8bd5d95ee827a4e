package ops

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/report"
)

type reportArgs struct {
	reviewArgs
	Output string `json:"-" flag:"output" short:"o" complete:"file" help:"write the page here, and not to the reports folder"`
}

func reportOp() Op {
	return Define(Spec{
		Tool:     "history_report",
		Command:  "report",
		Summary:  "Write the review of a period as one HTML file.",
		Details:  "The page loads nothing and has no script. It goes to reports/report-DATE.html in the data folder.",
		Example:  "agent-history report --days-back 7\nagent-history report --project . -o review.html",
		Effect:   Saves,
		Unframed: true,
	}, func(ctx context.Context, app *App, in reportArgs) (report.Saved, error) {
		const rankings, instances, recurring = 8, 3, 2
		ix, o, err := in.open(ctx, app)
		if err != nil {
			return report.Saved{}, err
		}
		a, err := analytics.Analyze(ctx, ix, o, analytics.ByProject, rankings)
		if err != nil {
			return report.Saved{}, err
		}
		if a.Totals.Sessions == 0 {
			app.NoteEmpty(ctx, ix, o.Filter)
		}
		patterns, err := analytics.FindFriction(ctx, ix, o, recurring) // in all sessions
		if err != nil {
			return report.Saved{}, err
		}
		a.Friction = patterns[:min(len(patterns), rankings)]
		tokens, err := analytics.ReportTokens(ctx, ix, o, instances)
		if err != nil {
			return report.Saved{}, err
		}
		review := report.Page{Analysis: &a, Tokens: &tokens}
		tidyValue(reflect.ValueOf(&review).Elem(), app.scrub)
		page, err := review.HTML(terminal.Plain(app.Env))
		if err != nil {
			return report.Saved{}, err
		}
		path := filepath.Join(app.reportsDir(), "report-"+o.Now.In(o.Zone).Format(time.DateOnly)+".html")
		if in.Output != "" {
			path = app.Env.Abs(in.Output)
		}
		return report.Saved{Path: path, Totals: a.Totals, Pricing: a.Pricing}, app.writeReport("", path, page)
	})
}

func (a *App) reportsDir() string { return filepath.Join(a.Env.DataDir(), "reports") }

// removeReports deletes the reports that we wrote to our own folder.
func (a *App) removeReports() (err error) {
	files, _ := os.ReadDir(a.reportsDir()) // without the folder there are none
	for _, file := range files {
		path := filepath.Join(a.reportsDir(), file.Name())
		if page, _ := regularfile.ReadFile(path); report.IsReport(page) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// writeReport replaces the file at path, which must not lead out of root. One
// that is not a report of ours is backed up first.
func (a *App) writeReport(root, path string, data []byte) error {
	if filepath.Dir(path) == a.reportsDir() {
		if err := os.MkdirAll(a.reportsDir(), 0o700); err != nil {
			return err
		}
	}
	change, err := safefile.Write(root, path, data)
	if err != nil {
		return err
	}
	if !change.Existed {
		change.Mode = 0o600
	}
	return a.replaceFile(path, change, report.IsReport)
}
