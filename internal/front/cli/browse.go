package cli

import (
	"context"

	"github.com/agent-history/agent-history/internal/front/browse"
	"github.com/agent-history/agent-history/internal/ops"
)

type browseArgs struct {
	Query   string      `json:"query" arg:"[QUERY...]" help:"what to search for at first"`
	Sources ops.Sources `json:"sources" default:"all" help:"agents to list, separated by commas"`
	Project string      `json:"project" help:"only this project: a path or a name"`
}

func browseOp() ops.Op {
	return ops.Define(ops.Spec{
		Command: "browse",
		Summary: "Pick a session in the terminal, searching as you type.",
		Details: "Enter resumes the session in its agent, and Ctrl-Y copies its brief. " +
			"A session that its agent no longer has is handed to that agent as a brief.",
		Example: "agent-history browse\nagent-history browse --project . redis",
		Effect:  ops.Writes,
	}, func(ctx context.Context, app *ops.App, in browseArgs) (ops.Done, error) {
		ix, filter, err := app.Filter(ctx, in.Sources, in.Project)
		if err != nil {
			return ops.Done{}, err
		}
		return ops.Done{}, browse.Run(ctx, app, ix, filter, in.Query)
	})
}
