package files

import (
	"cmp"
	"context"
	"fmt"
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
	c := Checkup{Project: w.Project.Name, Checks: append(checks, w.checkHandoff(ctx, b), checkGit(b), checkTests(b))}
	for _, state := range []State{Problem, Warning, Unknown} {
		for _, check := range c.Checks {
			if check.State == state {
				c.Recommendation = cmp.Or(c.Recommendation, check.advice)
			}
		}
	}
	c.Recommendation = cmp.Or(c.Recommendation, "Nothing needs doing.")
	return c, nil
}

func (w Worktree) checkFiles(ctx context.Context) (checks []Check, err error) {
	faults, err := w.Faults(ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range faults {
		checks = append(checks, Check{f.File, Problem, f.Reason, f.File + ": " + f.Fix + "."})
	}
	formats, err := w.Formats(ctx)
	const render = "Write the memory files: `agent-history handoff render`."
	for _, format := range []Format{Handoff, SharedContext, FTMD} {
		name, on := format.Entrance(), slices.Contains(formats, format)
		switch f, _ := w.open(name); {
		case slices.ContainsFunc(faults, func(f Fault) bool { return f.File == name }):
		case f == nil && on:
			checks = append(checks, Check{name, Warning, "missing", render})
		case f != nil && on:
			checks = append(checks, Check{name, Fine, "written at each save", ""})
		case f != nil:
			advice := "To keep " + name + " up to date: `agent-history handoff init --format " + string(format) + "`."
			checks = append(checks, Check{name, Warning, "read, but not written at each save", advice})
		}
	}
	if unread := w.dated(handoffSuffix); len(unread) > 0 {
		checks = append(checks, Check{unread[len(unread)-1], Fine, "waits for the next session", ""})
	}
	if len(checks) == 0 {
		checks = append(checks, Check{"memory files", Fine, "none are turned on", ""})
	}
	return checks, err
}

func (w Worktree) checkHandoff(ctx context.Context, b *handoff.Brief) Check {
	const about, save = "handoff", "Save a handoff: `agent-history handoff save -s TEXT -n TEXT`."
	h := b.Handoff
	edited := slices.ContainsFunc(b.Sessions, func(f handoff.Facts) bool {
		return len(f.Files) > 0 && (h == nil || f.Ended.Sub(h.Saved) > snapshot.SameSitting)
	})
	switch {
	case h == nil && edited:
		return Check{about, Warning, "none is saved, and a session has edited files", save}
	case h == nil:
		return Check{about, Fine, "none is saved", ""}
	case edited:
		return Check{about, Warning, "a session that edited files went on after it", save}
	}
	meta := h.Meta
	meta.File = "" // where it came from does not make it old
	if doubts := memory.Doubts(meta, memory.DriftOf(ctx, meta, w.Project.Root, w.Env.Vars), w.Env.Now()); len(doubts) > 0 {
		return Check{about, Warning, strings.Join(doubts, " "), save}
	}
	return Check{about, Fine, "the latest is by " + h.Agent + ", and no commit came after it", ""}
}

func checkGit(b *handoff.Brief) Check {
	const about = "git"
	if b.Git == nil {
		return Check{about, Unknown, "no repository was read here", ""}
	}
	branch := cmp.Or(b.Git.Branch, "no branch")
	if n := len(b.Git.Changes); n > 0 {
		finding := fmt.Sprintf("on %s, with %s", branch, terminal.Plural(n, "uncommitted file"))
		return Check{about, Warning, finding, "Commit the work; `agent-history handoff commit` proposes a message."}
	}
	return Check{about, Fine, "on " + branch + ", with nothing uncommitted", ""}
}

func checkTests(b *handoff.Brief) Check {
	const about, longest = "tests", 80
	var runs []handoff.Run
	if len(b.Sessions) > 0 {
		runs = slices.Concat(b.Sessions[0].Unresolved, b.Sessions[0].Checks)
	}
	i := slices.IndexFunc(runs, func(r handoff.Run) bool { return r.Check == model.Test })
	if i < 0 {
		return Check{about, Unknown, "no run of them was recognised in the last session", ""}
	}
	run, command := runs[i], "`"+plain.Line(runs[i].Command, longest)+"`"
	switch {
	case run.Outcome == model.Failed:
		return Check{about, Problem, command + " failed in the last session", "Run " + command + ", and fix what still fails."}
	case run.Outcome != model.Passed:
		return Check{about, Unknown, command + " ran, but its outcome is not known", "Run " + command + " again."}
	case run.ChangedAfter != nil:
		return Check{about, Warning, command + " passed, but files changed afterwards", "Run " + command + " again."}
	}
	return Check{about, Fine, command + " passed in the last session", ""}
}

// WriteText prints the list, and the recommendation.
func (c Checkup) WriteText(p *terminal.Printer) {
	marks := map[State]any{
		Fine: terminal.Good("✓"), Unknown: terminal.Dim("?"), Warning: terminal.Warn("!"), Problem: terminal.Bad("✗"),
	}
	for _, check := range c.Checks {
		p.Printf("%s %s: %s\n", marks[check.State], terminal.Bold(check.About), check.Finding)
	}
	p.Printf("\n%s %s\n", terminal.Bold("Recommendation:"), c.Recommendation)
}
