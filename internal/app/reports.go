package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/report"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/model"
)

// ReviewOptions is [App.Filter] for package analytics. They cover all time, and only the user's own sessions.
func (a *App) ReviewOptions(ctx context.Context, sources Sources, project string) (*index.Index, analytics.Options, error) {
	settings, err := a.Env.Settings()
	if err != nil {
		return nil, analytics.Options{}, err
	}
	ix, filter, err := a.Filter(ctx, sources, project)
	filter.Own = true
	o := analytics.Options{Filter: filter, Zone: a.Env.Zone, Now: a.Env.Now(), Prices: settings.Prices}
	o.Instructions = a.instructionFile
	return ix, o, err
}

// instructionFile says where an agent is best told something in the project at root, if
// that is still there.
func (a *App) instructionFile(root string, source model.Source) (file analytics.InstructionFile, found bool) {
	if !isFolder(root) {
		return file, false
	}
	layout := instructions.Layout{Env: a.Env, Project: project.Of(root, "")}
	target := layout.Target(source, instructions.Project)
	if target == "" {
		return file, false
	}
	file.Name, _ = project.Rel(layout.Project.Root, target)
	for _, read := range layout.Files(source) {
		file.Text += read.Text
	}
	return file, true
}

// Report reviews a period, for a file or for the web app.
func (a *App) Report(ctx context.Context, ix *index.Index, o analytics.Options) (report.Page, error) {
	const rankings, instances = 8, 3
	analysis, err := analytics.Analyze(ctx, ix, o, analytics.ByProject, rankings)
	if err != nil {
		return report.Page{}, err
	}
	if analysis.Totals.Sessions == 0 {
		a.NoteEmpty(ctx, ix, o.Filter)
	}
	tokens, err := analytics.ReportTokens(ctx, ix, o, instances)
	if err != nil {
		return report.Page{}, err
	}
	scope, err := a.Scope(ctx, ix, o.Filter)
	return report.Page{Analysis: &analysis, Tokens: &tokens, Scope: scope}, err
}

// Scope names the projects and the agents that a filter is narrowed to, for a heading.
func (a *App) Scope(ctx context.Context, ix *index.Index, f index.Filter) (names []string, _ error) {
	for _, key := range f.Projects {
		found, err := ix.Projects(ctx, index.Filter{Projects: []string{key}})
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			key = found[0].Name
		}
		names = append(names, key)
	}
	for _, source := range f.Sources {
		names = append(names, string(source))
	}
	return slices.Compact(names), nil
}

// ReportsDir is the folder in our home that reports are written to.
func (a *App) ReportsDir() string { return filepath.Join(a.Env.DataDir(), "reports") }

// removeReports deletes the reports that we wrote to our own folder.
func (a *App) removeReports() (err error) {
	files, _ := os.ReadDir(a.ReportsDir()) // without the folder there are none
	for _, file := range files {
		path := filepath.Join(a.ReportsDir(), file.Name())
		if page, _ := regularfile.ReadFile(path); report.IsReport(page) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// WriteReport replaces the file at path, which must not lead out of root. One
// that is not a report of ours is backed up first.
func (a *App) WriteReport(root, path string, data []byte) error {
	if filepath.Dir(path) == a.ReportsDir() {
		if err := os.MkdirAll(a.ReportsDir(), 0o700); err != nil {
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

// WriteScores returns path, or "" if it did not write. A person may name any
// file. An agent may name Markdown files in our reports folder or, with apply,
// in the project that it works in.
func (a *App) WriteScores(scores report.Scores, path string, apply bool) (string, error) {
	var root string
	if a.Surface != CLI {
		root = a.ReportsDir()
		if filepath.Dir(path) != root {
			root = filepath.FromSlash(project.Of(a.Env.Dir, "").Root)
		}
		if rel, err := filepath.Rel(root, path); err != nil || !filepath.IsLocal(rel) || !strings.EqualFold(filepath.Ext(path), ".md") {
			return "", fail.New(fail.Refused, "report_path must be a .md file in the project or in %s", a.ReportsDir()).
				Try("pass a path such as scores.md")
		}
		if root != a.ReportsDir() && !apply {
			a.Notef("Nothing was written. Pass apply=true to write %s.", path)
			return "", nil
		}
	}
	return path, a.WriteReport(root, path, []byte(scores.Markdown(terminal.Plain(a.Env))))
}

// Scorecard scores the session that an id names.
func (a *App) Scorecard(ctx context.Context, id string, preferred Sources) (analytics.Scorecard, error) {
	settings, err := a.Env.Settings()
	if err != nil {
		return analytics.Scorecard{}, err
	}
	ix, session, err := a.Session(ctx, id, preferred)
	if err != nil {
		return analytics.Scorecard{}, err
	}
	// Score has the session's digest, but leaves out one in which nothing was done.
	only := index.Filter{IDs: []string{session.ID}, Sources: []model.Source{session.Source}, Own: session.Owner == "", Owner: session.Owner}
	cards, err := analytics.Score(ctx, ix, analytics.Options{Filter: only, Zone: a.Env.Zone, Prices: settings.Prices})
	if err != nil {
		return analytics.Scorecard{}, err
	}
	if len(cards) > 0 {
		return cards[0], nil
	}
	t, err := ix.Transcript(ctx, session, index.Outline|index.Prose)
	if err != nil {
		return analytics.Scorecard{}, err
	}
	return analytics.ScoreSession(t, settings.Prices)
}
