package cli

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/front/browse"
	"github.com/agent-history/agent-history/internal/ops/op"
)

type browseArgs struct {
	Query   string      `json:"query" arg:"[QUERY...]" help:"what to search for at first"`
	Sources app.Sources `json:"sources" default:"all" help:"agents to list, separated by commas"`
	Project string      `json:"project" help:"only this project: a path or a name"`
}

func browseOp() op.Op {
	return op.Define(op.Spec{
		Command: "browse",
		Summary: "Pick a session in the terminal, searching as you type.",
		Details: "Enter resumes the session in its agent, and Ctrl-Y copies its brief. " +
			"A session that its agent no longer has is handed to that agent as a brief.",
		Example: "agent-history browse\nagent-history browse --project . redis",
		Effect:  op.Writes,

		StartsAgent: true,
	}, func(ctx context.Context, a *app.App, in browseArgs) (op.Done, error) {
		ix, filter, err := a.Filter(ctx, in.Sources, in.Project)
		if err != nil {
			return op.Done{}, err
		}
		return op.Done{}, browse.Run(ctx, a, ix, filter, in.Query)
	})
}
