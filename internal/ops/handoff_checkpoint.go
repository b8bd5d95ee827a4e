package ops

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/memory/view"
	"github.com/agent-history/agent-history/internal/ops/op"
)

type checkpointArgs struct {
	Note    string  `json:"note" arg:"NOTE..." stdin:"dash" help:"what the next worker should know; - reads standard input" toolhelp:"what the next worker should know"`
	Project *string `json:"project" complete:"project" help:"a path or a name; by default the working folder" toolhelp:"default cwd"`
	Apply   bool    `json:"apply" help:"also write .agent-context/HANDOFF.md in the project"`
}

func checkpointOp() op.Op {
	return op.Define(op.Spec{
		Tool:       "save_checkpoint",
		Command:    "checkpoint",
		Summary:    "Save a note together with the project's brief, for whoever continues.",
		Details:    "Later briefs show the newest checkpoint's note. Nothing is written into the project without `--apply`.",
		Example:    "agent-history checkpoint \"retry loop done; the cap is next\" --apply",
		Effect:     op.Writes,
		Unframed:   true,
		Translated: true,
	}, func(ctx context.Context, a *app.App, in checkpointArgs) (view.SavedCheckpoint, error) {
		return a.SaveCheckpoint(ctx, op.Value(in.Project), in.Note, in.Apply)
	})
}
