package ops

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func snapshotOps() []op.Op {
	return []op.Op{
		op.Define(op.Spec{
			Tool:    "get_resume_pack",
			Command: "handoff pack",
			Summary: "Get the notes, checked claims and open work needed to resume, widest scope first.",
			Example: "agent-history handoff pack\nagent-history handoff pack --task refunds --deep",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in packArgs) (snapshot.Pack, error) {
			_, s, err := a.SnapshotOf(ctx, in.Project, in.Task)
			return snapshot.Pack{Snapshot: s, Task: in.Task, Deep: in.Deep}, err
		}),
		op.Define(op.Spec{
			Tool:    "commit_session",
			Command: "handoff commit",
			Summary: "Save the finished work as a note and propose a commit message. It does not commit.",
			Example: `agent-history handoff commit "Round refunds down" --task refunds`,
			Effect:  op.Saves,
		}, func(ctx context.Context, a *app.App, in commitSessionArgs) (snapshot.Committed, error) {
			return a.Commit(ctx, in.Project, in.Summary, in.Task)
		}),
		op.Define(op.Spec{
			Command: "handoff status",
			Summary: "Say in one line where the project stands.",
			Example: "agent-history handoff status",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in noteProject) (snapshot.Status, error) {
			_, s, err := a.SnapshotOf(ctx, in.Project, "")
			if err != nil {
				return snapshot.Status{}, err
			}
			return s.Status(), nil
		}),
		op.Define(op.Spec{
			Command: "handoff timeline",
			Summary: "List the project's decisions and failures, oldest first.",
			Example: "agent-history handoff timeline",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in noteProject) (snapshot.Timeline, error) {
			_, s, err := a.SnapshotOf(ctx, in.Project, "")
			if err != nil {
				return snapshot.Timeline{}, err
			}
			return s.Timeline(), nil
		}),
	}
}

type packArgs struct {
	Task string `json:"task" help:"the task at hand, whose notes are included" toolhelp:"-"`
	Deep bool   `json:"deep" help:"whole lists, the changed files, and the notes of every task and file" toolhelp:"more detail"`
	noteProject
}

func (in packArgs) ReplyTokens() int {
	if in.Deep {
		return 3 * op.DefaultBudget
	}
	return op.DefaultBudget
}

type commitSessionArgs struct {
	Summary string `json:"summary" arg:"[SUMMARY]" stdin:"dash" help:"what was finished (default: what the snapshot shows as done)" toolhelp:"what was finished"`
	Task    string `json:"task" help:"the task's name, or the id of a task note to close" toolhelp:"name, or a task note's id to close"`
	noteProject
}
