package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/salvage"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/render/transcript"
	"github.com/agent-history/agent-history/model"
)

type forgetArgs struct {
	IDs     []string    `json:"session_ids" arg:"[ID...]" complete:"session" help:"sessions to forget: ids, or the starts of them"`
	Project *string     `json:"project" help:"forget this project's sessions: a path or a name"`
	Before  *string     `json:"before" help:"forget the sessions that ended before this: 2026-03-14, 90d"`
	Source  app.Sources `json:"source" default:"all" help:"only sessions of these agents"`
	Damaged bool        `json:"damaged" help:"delete the damaged stores that were set aside, with all that they hold"`
	Dropped bool        `json:"dropped" help:"forget only what the sessions' transcripts no longer hold"`
	Apply   bool        `json:"apply" help:"delete, instead of showing what would go"`
	Yes     bool        `json:"yes" short:"y" help:"the same as --apply"`
}

func forgetOp() op.Op {
	return op.Define(op.Spec{
		Command: "forget",
		Summary: "Delete sessions from the index, for good.",
		Details: "Without `--apply`, it shows what would go. What is forgotten is erased from the index's files and never read again. " +
			"Reports in the data folder, and the briefs inside the project's checkpoints, go too. " +
			"A damaged store that was set aside cannot be edited, and stays unless you add `--damaged`, which also works alone. " +
			"If you have edited a transcript to be rid of something, `--dropped` erases that and keeps the rest of the session. " +
			"The agents' own files are not touched. To keep out a project's future sessions too, exclude it in config.toml.",
		Example: "agent-history forget 3f09c1\nagent-history forget --project ~/src/diary --apply\nagent-history forget --before 2026-01-01\nagent-history forget --damaged --apply",
		Effect:  op.Deletes,
		Network: true,
	}, forget)
}

type forgetResult struct {
	Applied  bool            `json:"applied"`
	Sessions []model.Session `json:"sessions"`
	// Relatives are not forgotten, and hold turns of those that are.
	Relatives []model.Session `json:"forks,omitempty"`
	Damaged   []string        `json:"damaged_stores,omitempty"` // the files that --damaged deletes
	Dropped   *int            `json:"dropped_events,omitempty"` // set by --dropped
}

func forget(ctx context.Context, a *app.App, in forgetArgs) (forgetResult, error) {
	if in.Dropped {
		return forgetDropped(ctx, a, in)
	}
	choose := in.bySelection
	switch selects := in.Project != nil || in.Before != nil; {
	case isBlank(in.Project) || isBlank(in.Before): // as from an unset shell variable; it must not widen the selection
		return forgetResult{}, fail.New(fail.Usage, "--project and --before cannot be empty")
	case len(in.IDs) == 0 && !selects && in.Damaged && len(in.Source) > 0:
		return forgetResult{}, fail.New(fail.Usage, "a damaged store is deleted whole, for all agents").Try("leave out --source")
	case len(in.IDs) == 0 && !selects && in.Damaged:
		choose = func(context.Context, *app.App, *index.Index) ([]model.Session, error) { return nil, nil }
	case len(in.IDs) == 0 && !selects:
		return forgetResult{}, fail.New(fail.Usage, "say what to forget").Try("give a session's id, --project, --before or --damaged")
	case len(in.IDs) > 0 && selects:
		return forgetResult{}, fail.New(fail.Usage, "ids cannot be combined with --project or --before")
	case len(in.IDs) > 0:
		choose = in.byID
	}
	ix, err := a.Index(ctx)
	if err != nil {
		return forgetResult{}, err
	}
	sessions, err := choose(ctx, a, ix)
	if err != nil {
		return forgetResult{}, err
	}
	result := forgetResult{Sessions: sessions}
	if result.Relatives, err = ix.Relatives(ctx, sessions); err != nil {
		return forgetResult{}, err
	}
	if aside := slices.Concat(salvage.Asides(ix.Path()), salvage.Asides(a.Memory().Path())); in.Damaged {
		result.Damaged = aside
	} else if len(sessions) > 0 {
		a.NoteSetAside(aside)
	}
	if len(sessions)+len(result.Damaged) == 0 || !in.Apply && !in.Yes {
		return result, nil
	}
	result.Applied = true
	return result, a.Erase(ctx, ix, sessions, result.Damaged)
}

func isBlank(given *string) bool { return given != nil && strings.TrimSpace(*given) == "" }

func (in forgetArgs) byID(ctx context.Context, _ *app.App, ix *index.Index) ([]model.Session, error) {
	var sessions []model.Session
	for _, id := range in.IDs {
		s, err := ix.Session(ctx, id, in.Source...)
		if err != nil {
			return nil, err
		}
		if !in.Source.Has(s.Source) {
			return nil, fail.New(fail.NotFound, "%q is a session of %s, which --source leaves out", id, s.Source)
		}
		if !slices.ContainsFunc(sessions, func(have model.Session) bool { return have.ID == s.ID && have.Source == s.Source }) {
			sessions = append(sessions, s)
		}
	}
	return sessions, nil
}

func (in forgetArgs) bySelection(ctx context.Context, a *app.App, ix *index.Index) ([]model.Session, error) {
	before, _, err := a.Date("--before", op.Value(in.Before))
	if err != nil {
		return nil, err
	}
	if in.Before != nil && before.IsZero() {
		return nil, nil // nothing ended before the year 1
	}
	filter := index.Filter{Sources: in.Source, Until: before}
	if in.Project != nil {
		p, err := a.Project(ctx, *in.Project) // one project: a shared name must not take a second
		if err != nil {
			return nil, err
		}
		filter.Projects = []string{p.Key}
	}
	sessions, err := ix.Sessions(ctx, filter)
	if !before.IsZero() {
		sessions = slices.DeleteFunc(sessions, func(s model.Session) bool { return s.Ended.IsZero() || !s.Ended.Before(before) })
	}
	if err == nil && len(sessions) == 0 {
		a.NoteEmpty(ctx, ix, filter)
	}
	return sessions, err
}

func (r forgetResult) WriteText(p *terminal.Printer) {
	if r.Dropped != nil {
		r.writeDropped(p)
		return
	}
	for _, file := range r.Damaged {
		if r.Applied {
			p.Printf("Deleted %s.\n", file)
		} else {
			p.Printf("This would delete %s.\n", file)
		}
	}
	count := terminal.Plural(len(r.Sessions), "session")
	switch {
	case len(r.Sessions)+len(r.Damaged) == 0:
		p.Println("Nothing to forget.")
	case len(r.Sessions) == 0 && r.Applied:
	case len(r.Sessions) == 0:
		p.Printf("Whatever the salvage could not read is then lost for good. Add %s to do it.\n", terminal.Accent("--apply"))
	case r.Applied:
		p.Printf("Forgot %s. The agents' own files were not touched.\n", count)
		p.Hintf("Handoffs and notes that were saved on purpose stay; `agent-history handoff purge` deletes a project's.")
	default:
		transcript.WriteTable(p, r.Sessions)
		p.Printf("\nThis would delete %s from the index, for good. Add %s to do it.\n", terminal.Bold(count), terminal.Accent("--apply"))
	}
	r.writeRelatives(p)
}

func (r forgetResult) writeRelatives(p *terminal.Printer) {
	if len(r.Relatives) == 0 {
		return
	}
	p.Printf("\n%s A fork copies the turns before it, so some of the text stays in:\n", terminal.Warn("!"))
	transcript.WriteTable(p, r.Relatives)
	var ids []string
	for _, s := range r.Relatives {
		ids = append(ids, strings.TrimSuffix(s.ID+"@"+s.Owner, "@"))
	}
	p.Printf("To forget those too: agent-history forget %s --apply\n", strings.Join(ids, " "))
}
