package ops

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func fileOps() []op.Op {
	return []op.Op{
		op.Define(op.Spec{
			Command: "handoff init",
			Summary: "Keep this project's memory in files too, for agents without MCP.",
			Details: "From then on, each save writes the files. The formats given replace those that were on; `none` turns all off.",
			Example: "agent-history handoff init --format handoff,shared-context,ftmd --pointer",
			Effect:  op.Writes,
		}, func(ctx context.Context, a *app.App, in initFilesArgs) (files.Report, error) {
			return a.InitFiles(ctx, in.Project, in.Formats, in.Pointer)
		}),
		op.Define(op.Spec{
			Command: "handoff render",
			Summary: "Write the project's memory files now.",
			Example: "agent-history handoff render\nagent-history handoff render --format ftmd",
			Effect:  op.Writes,
		}, renderFiles),
		op.Define(op.Spec{
			Command: "handoff doctor",
			Summary: "Check the project's memory files, handoff, git and tests, and recommend one thing to do.",
			Details: "It runs no tests: the last session's transcript tells how they ended.",
			Example: "agent-history handoff doctor",
			Effect:  op.ReadOnly,
		}, func(ctx context.Context, a *app.App, in noteProject) (files.Checkup, error) {
			return a.Checkup(ctx, in.Project)
		}),
		op.Define(op.Spec{
			Tool:    "copy_context",
			Command: "handoff copy",
			Summary: "Show a one-page snapshot of the work; with apply, write it to .shared-context/.",
			Example: "agent-history handoff copy --apply",
			Effect:  op.Writes,
		}, copyContext),
	}
}

type initFilesArgs struct {
	Formats []files.Format `json:"format" default:"handoff" enum:"handoff,shared-context,ftmd,none" help:"the files to keep, separated by commas"`
	Pointer bool           `json:"pointer" help:"also add a line to AGENTS.md and the like that tells agents to read them"`
	noteProject
}

type renderFilesArgs struct {
	Formats []files.Format `json:"format" enum:"handoff,shared-context,ftmd" help:"the files to write (default: those that are on)"`
	noteProject
}

func renderFiles(ctx context.Context, a *app.App, in renderFilesArgs) (files.Report, error) {
	p, err := a.ProjectToWrite(ctx, in.Project)
	if err == nil && len(in.Formats) == 0 {
		in.Formats, err = a.Worktree(p).Formats(ctx)
	}
	if err != nil {
		return files.Report{}, err
	}
	if len(in.Formats) == 0 {
		return files.Report{}, fail.New(fail.Refused, "%s keeps no memory files", p.Name).
			Try("turn them on with agent-history handoff init, or pass --format to write them once")
	}
	written, err := a.WriteFiles(ctx, p, in.Formats)
	return files.Report{Root: p.Root, Formats: in.Formats, Written: written}, err
}

type copyContextArgs struct {
	Task  string `json:"task" help:"the goal to state (default: that of the last session)" toolhelp:"-"`
	Apply bool   `json:"apply" help:"write the files" toolhelp:"-"`
	noteProject
}

func copyContext(ctx context.Context, a *app.App, in copyContextArgs) (result files.Copy, err error) {
	take := func() error {
		p, s, err := a.SnapshotOf(ctx, in.Project, in.Task)
		if err != nil {
			return err
		}
		result.Root, result.Formats = p.Root, []files.Format{files.SharedContext}
		result.Markdown, result.Applied = a.Worktree(p).Preview(files.LatestFile, s), in.Apply
		if in.Apply {
			result.Written, err = a.Worktree(p).Write(ctx, s, result.Formats)
		}
		return err
	}
	if !in.Apply {
		err = take()
	} else if _, err = a.ProjectToWrite(ctx, in.Project); err == nil {
		// The state is read under the lock too, or an older one could replace a newer.
		err = safefile.Exclusively(ctx, a.Env.DataDir(), take)
	}
	return result, err
}
