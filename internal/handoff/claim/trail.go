package claim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

const (
	// trailSessions and trailRuns bound the search for a run, which a hook waits for.
	trailSessions = 6
	trailRuns     = 100
	// settle is how long after its recorded end a command may still write files.
	settle = 2 * time.Second
)

// A trail is the last checks in a worktree, and the last edit to its code.
type trail struct {
	runs      []run // oldest first
	edited    string
	editOrder int
}

type run struct {
	script  *shell.Script
	outcome model.Outcome
	order   int
	ended   time.Time
	where   string
}

func (r run) does(check model.Check) bool {
	return slices.ContainsFunc(r.script.Commands(), func(c shell.Command) bool { return c.Check == check })
}

func (r run) resolvedBy(later run) bool {
	return later.outcome == model.Passed && shell.Covers(later.script, r.script)
}

// label is the script's checks alone.
func (r run) label() string {
	var checks []string
	for _, c := range r.script.Commands() {
		if c.Check != "" {
			checks = append(checks, c.Text)
		}
	}
	return strings.Join(checks, " && ")
}

// A step is a call, and where it is recorded.
type step struct {
	*model.Event
	at      time.Time
	session *model.Session
	thread  string
}

func (c *Checker) history(ctx context.Context) *trail {
	if c.trail != nil {
		return c.trail
	}
	t, steps := &trail{editOrder: -1}, c.steps(ctx)
	for i, s := range slices.Backward(steps) {
		if file := c.codeEditedBy(s.Call); file != "" && t.edited == "" {
			t.edited, t.editOrder = file, i
		}
		if isCheck(s.Call) && len(t.runs) < trailRuns {
			where := fmt.Sprintf("at [m%d] of %s", s.N, terminal.ShortID(s.session.ID))
			if s.thread != "" {
				where = "in a subagent of " + terminal.ShortID(s.session.ID)
			}
			t.runs = append(t.runs, run{shell.Parse(s.Call.Command), s.Call.Outcome, i, cmp.Or(s.Call.Ended, s.at), where})
		}
	}
	slices.Reverse(t.runs)
	c.trail = t
	return t
}

// isCheck leaves out a run on stashed changes, which is of other code.
func isCheck(c *model.Call) bool {
	ended := c.Outcome == model.Passed || c.Outcome == model.Failed || c.Outcome == model.Unknown
	return c.Check != "" && ended && !slices.ContainsFunc(c.Steps, func(s string) bool { return strings.HasPrefix(s, "git stash") })
}

func (c *Checker) codeEditedBy(call *model.Call) string {
	for _, file := range call.Paths {
		if rel, inside := project.Rel(c.Project.Root, file); call.Changed() && inside && work.IsCode(rel) {
			return rel
		}
	}
	return ""
}

// steps returns the calls of the worktree's last sessions, in order of time.
func (c *Checker) steps(ctx context.Context) []step {
	var steps []step
	for _, t := range c.transcripts(ctx) {
		for _, thread := range t.Threads {
			own := thread.Own()
			for i := range own {
				if e := &own[i]; e.Call != nil && (e.Call.Check != "" || e.Call.Changed()) {
					steps = append(steps, step{e, cmp.Or(e.Time, t.Session.Ended), &t.Session, thread.Subagent})
				}
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return a.at.Compare(b.at) })
	return steps
}

// transcripts passes over what cannot be read: that only leaves a claim in doubt.
func (c *Checker) transcripts(ctx context.Context) []*model.Transcript {
	list := slices.DeleteFunc(slices.Clone(c.Fresh), func(t *model.Transcript) bool { return t.Session.Root != c.Project.Root })
	if c.Index == nil {
		return list
	}
	sessions, _ := c.Index.Sessions(ctx, index.Filter{Projects: []string{c.Project.Key}, Own: true})
	for _, s := range sessions {
		known := slices.ContainsFunc(list, func(t *model.Transcript) bool { return t.Session.ID == s.ID })
		if known || s.Root != c.Project.Root || s.ToolCalls == 0 || len(list) >= trailSessions {
			continue
		}
		if t, err := c.Index.Transcript(ctx, s, index.Events); err == nil {
			list = append(list, t)
		}
	}
	return list
}

// writtenAfter returns a code file that changed after a run in a way that no
// transcript shows as an edit: by hand, by a script, by a pull.
func (c *Checker) writtenAfter(ctx context.Context, r run) string {
	repo := c.git()
	if repo == nil {
		return ""
	}
	files, err := repo.WrittenSince(ctx, r.ended.Add(settle))
	if err != nil {
		return "the worktree, for all that git could tell"
	}
	if i := slices.IndexFunc(files, work.IsCode); i >= 0 {
		return files[i]
	}
	return ""
}
