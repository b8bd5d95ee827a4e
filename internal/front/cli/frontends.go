package cli

import (
	"context"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/front/mcpserver"
	"github.com/agent-history/agent-history/internal/ops"
)

const frontEndsTitle = "Other ways in"

// areas lists every command: the operations, and then the commands that start
// another front end. Those import ops, and so cannot be listed there.
func areas() []ops.Area {
	return append(ops.Areas(), ops.Area{Title: frontEndsTitle, Ops: []ops.Op{
		serve(),
		webOp(),
		browseOp(),
		hookOp(),
		rereadGuardOp(),
		demoOp(),
	}})
}

type serveArgs struct {
	Toolsets string `json:"toolsets" default:"all" complete:"toolset" help:"groups of tools to offer, separated by commas: all, core, or the name of an area"`
}

func serve() ops.Op {
	return ops.Define(ops.Spec{
		Command: "serve",
		Summary: "Serve MCP on standard input and output.",
		Details: "This is what an agent starts, and what runs when no command is given. It ends when standard input closes.",
		Example: "agent-history serve --toolsets core",
		Effect:  ops.Writes,
	}, func(ctx context.Context, app *ops.App, in serveArgs) (ops.Done, error) {
		if app.Interactive() {
			app.Tell(func(p *terminal.Printer) {
				p.Hintf("Waiting for an MCP client. Press Ctrl-C to stop; `agent-history --help` lists the commands.")
			})
		}
		toolsets := strings.Fields(strings.ToLower(strings.ReplaceAll(in.Toolsets, ",", " ")))
		if len(toolsets) == 0 {
			toolsets = []string{"all"}
		}
		return ops.Done{}, mcpserver.Serve(ctx, app.Env, toolsets)
	})
}
