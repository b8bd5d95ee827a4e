package files

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/model"
)

// A Checkup says whether a project is ready to be handed over.
type Checkup struct {
	Project        string  `json:"project"`
	Checks         []Check `json:"checks"`
	Recommendation string  `json:"recommendation"` // the advice of the worst check
}

// A Check is one line of a [Checkup].
type Check struct {
	About   string `json:"about"`
	State   State  `json:"state"`
	Finding string `json:"finding"`

	advice string
}

// A State is how a check came out.
type State string

// The states.
const (
	Fine    State = "ok"
	Unknown State = "unknown"
	Warning State = "warning"
	Problem State = "problem"
)

// Checkup checks the memory files, the latest handoff, git and the tests. It runs
// no test: the brief, which has been verified, tells how the last ones ended.
func (w Worktree) Checkup(ctx context.Context, b *handoff.Brief) (Checkup, error) {
	checks, err := w.checkFiles(ctx)
	if err != nil {
		return Checkup{}, err
	}
	c := Checkup{Project: w.Project.Name, Checks: append(checks, w.checkHandoff(ctx, b), w.checkGit(b), w.checkTests(b))}
	for _, state := range []State{Problem, Warning, Unknown} {
		for _, check := range c.Checks {
			if check.State == state {
				c.Recommendation = cmp.Or(c.Recommendation, check.advice)
			}
		}
	}
	c.Recommendation = cmp.Or(c.Recommendation, w.Env.Lang.Text("Nothing needs doing."))
	return c, nil
}

func (w Worktree) checkFiles(ctx context.Context) (checks []Check, err error) {
	l := w.Env.Lang
	faults, err := w.Faults(ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range faults {
		checks = append(checks, Check{f.File, Problem, l.Text(f.Reason), f.File + ": " + l.Text(f.Fix) + "."})
	}
	formats, err := w.Formats(ctx)
	render := l.Text("Write the memory files: `agent-history handoff render`.")
	for _, format := range []Format{Handoff, SharedContext, FTMD} {
		name, on := format.Entrance(), slices.Contains(formats, format)
		switch f, _ := w.open(name); {
		case slices.ContainsFunc(faults, func(f Fault) bool { return f.File == name }):
		case f == nil && on:
			checks = append(checks, Check{name, Warning, l.Text("missing"), render})
		case f != nil && on:
			checks = append(checks, Check{name, Fine, l.Text("written at each save"), ""})
		case f != nil:
			advice := l.Sprintf("To keep %s up to date: `agent-history handoff init --format %s`.", name, format)
			checks = append(checks, Check{name, Warning, l.Text("read, but not written at each save"), advice})
		}
	}
	if unread := w.dated(handoffSuffix); len(unread) > 0 {
		checks = append(checks, Check{unread[len(unread)-1], Fine, l.Text("waits for the next session"), ""})
	}
	if len(checks) == 0 {
		checks = append(checks, Check{"memory files", Fine, l.Text("none are turned on"), ""})
	}
	return checks, err
}

func (w Worktree) checkHandoff(ctx context.Context, b *handoff.Brief) Check {
	l := w.Env.Lang
	const about = "handoff"
	save := l.Text("Save a handoff: `agent-history handoff save -s TEXT -n TEXT`.")
	h := b.Handoff
	edited := slices.ContainsFunc(b.Sessions, func(f handoff.Facts) bool {
		return len(f.Files) > 0 && (h == nil || f.Ended.Sub(h.Saved) > snapshot.SameSitting)
	})
	switch {
	case h == nil && edited:
		return Check{about, Warning, l.Text("none is saved, and a session has edited files"), save}
	case h == nil:
		return Check{about, Fine, l.Text("none is saved"), ""}
	case edited:
		return Check{about, Warning, l.Text("a session that edited files went on after it"), save}
	}
	meta := h.Meta
	meta.File = "" // where it came from does not make it old
	if doubts := memory.Doubts(l, meta, memory.DriftOf(ctx, meta, w.Project.Root, w.Env.Vars), w.Env.Now()); len(doubts) > 0 {
		return Check{about, Warning, strings.Join(doubts, " "), save}
	}
	return Check{about, Fine, l.Sprintf("the latest is by %s, and no commit came after it", h.Agent), ""}
}

func (w Worktree) checkGit(b *handoff.Brief) Check {
	l := w.Env.Lang
	const about = "git"
	if b.Git == nil {
		return Check{about, Unknown, l.Text("no repository was read here"), ""}
	}
	branch := cmp.Or(b.Git.Branch, l.Text("no branch"))
	if n := len(b.Git.Changes); n > 0 {
		finding := l.Sprintf("on %s, with %s", branch, terminal.PluralIn(l, n, "uncommitted file"))
		return Check{about, Warning, finding, l.Text("Commit the work; `agent-history handoff commit` proposes a message.")}
	}
	return Check{about, Fine, l.Sprintf("on %s, with nothing uncommitted", branch), ""}
}

func (w Worktree) checkTests(b *handoff.Brief) Check {
	l := w.Env.Lang
	const about, longest = "tests", 80
	var runs []handoff.Run
	if len(b.Sessions) > 0 {
		runs = slices.Concat(b.Sessions[0].Unresolved, b.Sessions[0].Checks)
	}
	i := slices.IndexFunc(runs, func(r handoff.Run) bool { return r.Check == model.Test })
	if i < 0 {
		return Check{about, Unknown, l.Text("no run of them was recognised in the last session"), ""}
	}
	run, command := runs[i], "`"+plain.Line(runs[i].Command, longest)+"`"
	again := l.Sprintf("Run %s again.", command)
	switch {
	case run.Outcome == model.Failed:
		advice := l.Sprintf("Run %s, and fix what still fails.", command)
		return Check{about, Problem, l.Sprintf("%s failed in the last session", command), advice}
	case run.Outcome != model.Passed:
		return Check{about, Unknown, l.Sprintf("%s ran, but its outcome is not known", command), again}
	case run.ChangedAfter != nil:
		return Check{about, Warning, l.Sprintf("%s passed, but files changed afterwards", command), again}
	}
	return Check{about, Fine, l.Sprintf("%s passed in the last session", command), ""}
}

// WriteText prints the list, and the recommendation.
func (c Checkup) WriteText(p *terminal.Printer) {
	marks := map[State]any{
		Fine: terminal.Good("✓"), Unknown: terminal.Dim("?"), Warning: terminal.Warn("!"), Problem: terminal.Bad("✗"),
	}
	for _, check := range c.Checks {
		p.Printf("%s %s: %s\n", marks[check.State], terminal.Bold(p.Text(check.About)), check.Finding)
	}
	p.Printf("\n%s %s\n", terminal.Bold(p.Text("Recommendation:")), c.Recommendation)
}
