package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func memoryArea() op.Area {
	return op.Area{
		Name:  "memory",
		Title: "Saved memory",
		Ops:   translated(slices.Concat(savedHandoffOps(), noteOps(), snapshotOps(), fileOps(), upkeepOps(), transferOps())),
		Instructions: "Call memory_get when you start on a project, and memory_save before you stop.\n" +
			"As you work, save decisions, blockers and finished tasks with save_memory.",
	}
}

func savedHandoffOps() []op.Op {
	return []op.Op{
		op.Define(op.Spec{
			Tool:    "memory_save",
			Command: "handoff save",
			Summary: "Save a handoff: what was done and decided, for whoever works on this project next.",
			Details: "The branch and commit are saved with it, and secrets are masked. A field holds at most 16 KiB.",
			Example: `agent-history handoff save -s "Checkout works; refunds still fail" -n "Fix the rounding in refund.go"` + "\n" +
				`git log -5 --format=%s | agent-history handoff save -s - -n "Release"`,
			Effect: op.Saves,
			Core:   true,
		}, saveHandoff),
		op.Define(op.Spec{
			Tool:    "memory_get",
			Command: "handoff show",
			Summary: "Show the latest saved handoff, with the commits since and its claims checked.",
			Example: "agent-history handoff show\nagent-history handoff show b41f",
			Effect:  op.ReadOnly,
			Core:    true,
		}, func(ctx context.Context, a *app.App, in showHandoffArgs) (view.Shown, error) {
			return a.ShowHandoff(ctx, in.Project, in.ID)
		}),
		op.Define(op.Spec{
			Tool:    "memory_history",
			Command: "handoff history",
			Summary: "Show earlier saved handoffs, newest first.",
			Example: "agent-history handoff history -l 3",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in handoffHistoryArgs) (view.History, error) {
			return a.HandoffHistory(ctx, in.Project, in.Limit, in.Team)
		}),
		op.Define(op.Spec{
			Command: "handoff log",
			Summary: "Draw the saved handoffs as a graph, with a lane for each agent or branch.",
			Example: "agent-history handoff log --by branch",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in handoffLogArgs) (view.Log, error) {
			history, err := a.HandoffHistory(ctx, in.Project, in.Limit, false)
			return view.Log{History: history, By: in.By}, err
		}),
		op.Define(op.Spec{
			Command: "handoff diff",
			Summary: "Compare two saved handoffs word by word.",
			Example: "agent-history handoff diff\nagent-history handoff diff b41f e07c",
			Effect:  op.ReadOnly,
		}, diffHandoffs),
		op.Define(op.Spec{
			Command: "handoff restore",
			Summary: "Make a copy of an earlier handoff the latest.",
			Example: "agent-history handoff restore b41f",
			Effect:  op.Saves,
		}, restoreHandoff),
	}
}

type saveHandoffArgs struct {
	handoffProject
	Summary     string   `json:"summary" short:"s" required:"true" stdin:"dash" help:"what was done and decided, and where the work stopped"`
	NextActions []string `json:"next_actions" type:"string" flag:"next" short:"n" required:"schema" stdin:"dash" help:"what to do next; repeat it for a list" toolhelp:"-"`
	Stack       string   `json:"stack" stdin:"dash" help:"languages, frameworks and tools"`
	Agent       string   `json:"agent" short:"a" help:"who writes it (default: cli)" toolhelp:"your name, such as claude"`
	BasedOn     string   `json:"based_on" help:"the id of the handoff that this one builds on" toolhelp:"a handoff's id; default: the last one that you got"`
}

func saveHandoff(ctx context.Context, a *app.App, in saveHandoffArgs) (view.Saved, error) {
	return a.SaveHandoff(ctx, in.Project, in.Agent, memory.Handoff{
		Summary: in.Summary, NextActions: snapshot.Bullets(in.NextActions), Stack: in.Stack,
		BasedOn: strings.TrimSpace(in.BasedOn),
	})
}

type showHandoffArgs struct {
	ID string `json:"-" arg:"[ID]" help:"a handoff's id, or the start of it (default: the latest)"`
	handoffProject
}

type handoffHistoryArgs struct {
	handoffProject
	Limit int  `json:"limit" short:"l" default:"10" help:"handoffs to show; 0 for all" toolhelp:"-"`
	Team  bool `json:"team" help:"also the teammates' that were pulled" toolhelp:"-"`
}

func (in handoffHistoryArgs) ReplyTokens() int { return op.BudgetFor(in.Limit, 10) }

type handoffLogArgs struct {
	handoffProject
	Limit int    `json:"limit" short:"l" default:"30" help:"handoffs to show; 0 for all"`
	By    string `json:"by" default:"agent" enum:"agent,branch" help:"what gets a lane"`
}

type diffHandoffsArgs struct {
	Old string `json:"-" arg:"[OLD]" help:"a handoff's id (default: the one before the latest)"`
	New string `json:"-" arg:"[NEW]" help:"a handoff's id (default: the latest)"`
	handoffProject
}

func diffHandoffs(ctx context.Context, a *app.App, in diffHandoffsArgs) (view.Diff, error) {
	p, _, err := a.SavedProject(ctx, in.Project)
	if err != nil {
		return view.Diff{}, err
	}
	pair, err := a.Memory().Handoffs(ctx, p, 2) // the new one, then the old
	if err != nil {
		return view.Diff{}, err
	}
	if len(pair) < 2 {
		return view.Diff{}, fail.New(fail.NotFound, "%s has fewer than two handoffs to compare", p.Name).Try("see agent-history handoff log")
	}
	for i, id := range []string{in.New, in.Old} {
		if id == "" {
			continue
		}
		if pair[i], err = a.Memory().Handoff(ctx, p, id); err != nil {
			return view.Diff{}, err
		}
	}
	return view.DiffOf(pair[1].Handoff, pair[0].Handoff, a.Mask), nil
}

type restoreHandoffArgs struct {
	ID string `json:"-" arg:"ID" help:"a handoff's id, or the start of it"`
	handoffProject
}

func restoreHandoff(ctx context.Context, a *app.App, in restoreHandoffArgs) (view.Saved, error) {
	p, _, err := a.SavedProject(ctx, in.Project)
	if err != nil {
		return view.Saved{}, err
	}
	restored, err := a.Memory().Restore(ctx, p, in.ID, memory.Person)
	if err == nil {
		a.RenderSaved(ctx, p)
	}
	return view.Saved{Handoff: restored}, err
}

// handoffProject is the argument that names the project of a handoff. A tool
// must be told the path, since its server may run anywhere.
type handoffProject struct {
	Project string `json:"project_path" flag:"project" required:"tool" help:"a path or a project's name (default: the working folder)" toolhelp:"absolute path"`
}
