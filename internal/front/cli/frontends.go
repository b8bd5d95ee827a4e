package cli

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/front/mcpserver"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/ops/op"
)

const frontEndsTitle = "Other ways in"

// areas lists every command: the operations, and then the commands that start
// another front end. Those import ops, and so cannot be listed there.
func areas() []op.Area {
	return append(ops.Areas(), op.Area{Title: frontEndsTitle, Ops: []op.Op{
		serve(),
		webOp(),
		browseOp(),
		hookOp(),
		rereadGuardOp(),
		demoOp(),
		completionOp(),
	}})
}

type serveArgs struct {
	Toolsets string `json:"toolsets" default:"all" complete:"toolset" help:"groups of tools to offer, separated by commas: all, lean, core, or the name of an area"`
}

func serve() op.Op {
	return op.Define(op.Spec{
		Command: "serve",
		Summary: "Serve MCP on standard input and output.",
		Details: "This is what an agent starts, and what runs when no command is given. It ends when standard input closes. " +
			"The toolset `lean`, which `setup` registers, lists the everyday tools and two that run the others by name.",
		Example: "agent-history serve --toolsets lean",
		Effect:  op.Writes,
	}, func(ctx context.Context, a *app.App, in serveArgs) (op.Done, error) {
		toolsets, err := ops.ParseToolsets(in.Toolsets)
		if err != nil {
			return op.Done{}, err
		}
		if a.Interactive() {
			a.Tell(func(p *terminal.Printer) {
				p.Hintf("Waiting for an MCP client. Press Ctrl-C to stop; `agent-history --help` lists the commands.")
			})
		}
		return op.Done{}, mcpserver.Serve(ctx, a.Env, ops.Offered(toolsets))
	})
}
