package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// refreshPatience is how long a refresh that the user asked for waits for another.
const refreshPatience = 2 * time.Minute

// manyTranscripts is where a first analysis would begin to be felt.
const manyTranscripts = 100

// A digest costs a tenth or more of what reading its session did. So a refresh prepares only those
// that an analysis looks at by default, and no more than keeps its memory small.
const preparedDays, mostPrepared = 30, 5000

// prepareDigests spares the next analysis the loading of sessions. Any fault is left
// for that analysis to report.
func (a *App) prepareDigests(ctx context.Context, ix *index.Index) {
	recent, err := ix.Sessions(ctx, index.Filter{Own: true, Since: a.Env.Now().AddDate(0, 0, -preparedDays), Limit: mostPrepared})
	settings, unreadable := a.Env.Settings()
	if err != nil || unreadable != nil || len(recent) == 0 {
		return
	}
	o := analytics.Options{Filter: index.Filter{Own: true}, Zone: a.Env.Zone, Prices: settings.Prices}
	for i := range recent {
		o.Filter.IDs = append(o.Filter.IDs, recent[i].ID)
	}
	_, _ = analytics.Analyze(ctx, ix, o, analytics.BySource, 1)
}

// An Inventory says what the index holds after a refresh.
type Inventory struct {
	Index   string         `json:"index"` // its file
	Read    int            `json:"read"`  // transcripts that were new or had changed
	Sources []SourceReport `json:"sources"`
	// Rejudged counts the stored sessions that were masked and judged again, under newer rules.
	Rejudged int `json:"rejudged,omitempty"`
	// UnmatchedExclusions are the patterns of config.toml that keep nothing out.
	UnmatchedExclusions []string `json:"unmatched_exclusions,omitempty"`
}

// A SourceReport says what was found of one agent.
type SourceReport struct {
	Name     model.Source `json:"name"`
	Sessions int          `json:"sessions"`
	Archived int          `json:"archived"` // of those, the ones that the agent no longer has
	Roots    []string     `json:"roots"`
	Notes    []string     `json:"notes"`
}

// Refresh is the refresh that the user asked for: it waits its turn behind
// another process, and its failure is an error.
func (a *App) Refresh(ctx context.Context, rebuild bool) (Inventory, error) {
	opts, err := a.RefreshOptions(ctx)
	if err != nil {
		return Inventory{}, err
	}
	r, err := a.refresher(ctx)
	if err != nil {
		return Inventory{}, err
	}
	opts.Rebuild, opts.Patience = rebuild, refreshPatience
	run, err := r.refresh(ctx, a, opts)
	if err != nil {
		return Inventory{}, err
	}
	var report index.Report
	if run != nil {
		report = run.report
		if run.err != nil {
			return Inventory{}, run.err
		}
	}
	if r.ix.Path() != a.Env.IndexPath() {
		a.Notef("%s belongs to another program, so the index is kept in %s.", a.Env.IndexPath(), r.ix.Path())
	}
	if report.Read+report.Rejudged >= manyTranscripts {
		a.prepareDigests(ctx, r.ix)
	}
	if a.Surface == CLI {
		if err := a.embed(ctx, r.ix); err != nil {
			a.Notef("Search by meaning was not brought up to date: %v", err)
		}
	}
	inventory := Inventory{Index: r.ix.Path(), Read: report.Read, Rejudged: report.Rejudged}
	if err := r.ix.TrackMoves(ctx); err != nil {
		return Inventory{}, err
	}
	if inventory.UnmatchedExclusions, err = a.unmatchedExclusions(ctx, r.ix); err != nil {
		return Inventory{}, err
	}
	inventory.Sources, err = a.sourceReports(ctx, r.ix, opts.Adapters, report.Notes)
	return inventory, err
}

func (a *App) sourceReports(
	ctx context.Context, ix *index.Index, all []adapters.Adapter, failures map[model.Source][]string,
) (reports []SourceReport, _ error) {
	held, err := ix.Sources(ctx)
	if err != nil {
		return nil, err
	}
	for _, adapter := range all {
		source := adapter.Source()
		var status index.Status
		if slices.Contains(held, source) { // each status goes through all sessions
			if status, err = ix.Status(ctx, source); err != nil {
				return nil, err
			}
		}
		notes := slices.Concat(failures[source], status.Skipped)
		if status.Excluded > 0 {
			notes = append(notes, fmt.Sprintf("left out %s of excluded or paused projects", terminal.Plural(status.Excluded, "transcript")))
		}
		if status.Sessions == 0 && len(notes) == 0 && !a.isListed(source) {
			continue
		}
		reports = append(reports, SourceReport{
			Name: source, Sessions: status.Sessions, Archived: status.Archived, Roots: adapter.Roots(), Notes: notes,
		})
	}
	return reports, nil
}

// isListed reports whether to name an agent of which no history was found.
func (a *App) isListed(source model.Source) bool {
	return agent.Of(source).Common || agent.Of(source).Installed(a.Env)
}

// WriteText prints a row for each agent, and then the notes.
func (inv Inventory) WriteText(p *terminal.Printer) {
	t := p.Table(terminal.Left("AGENT"), terminal.Right("SESSIONS"), terminal.Right("ARCHIVED"), terminal.Left("LOOKED IN"))
	total := 0
	for _, s := range inv.Sources {
		roots := make([]string, len(s.Roots))
		for i, root := range s.Roots {
			roots[i] = p.Path(root)
		}
		t.Row(terminal.Source(s.Name), terminal.Count(s.Sessions), terminal.Count(s.Archived), terminal.Dim(strings.Join(roots, ", ")))
		total += s.Sessions
	}
	t.End()
	p.Printf("\n%s in %s; read %s.\n", terminal.Bold(p.Plural(total, "session")), p.Path(inv.Index), p.Plural(inv.Read, "transcript"))
	if inv.Rejudged > 0 {
		p.Printf("Brought the masking, verdicts and titles of %s up to date.\n", p.Plural(inv.Rejudged, "stored session"))
	}
	for _, s := range inv.Sources {
		for _, note := range s.Notes {
			p.Printf("%s: %s\n", terminal.Source(s.Name), note)
		}
	}
}
