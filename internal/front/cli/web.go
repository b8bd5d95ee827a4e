package cli

import (
	"context"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/front/web"
	"github.com/agent-history/agent-history/internal/ops/op"
)

type webArgs struct {
	Port   *int `json:"port" help:"the port on 127.0.0.1; 0 picks a free one (default: 7433, or a free one)"`
	NoOpen bool `json:"no_open" help:"print the address, and do not open a browser"`
}

func webOp() op.Op {
	return op.Define(op.Spec{
		Command: "web",
		Summary: "Browse your history in a local web app.",
		Details: "It is read-only, listens on loopback, and needs the token in the address that it prints. It also serves a JSON API.",
		Example: "agent-history web\nagent-history web --port 0 --no-open",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in webArgs) (op.Done, error) {
		return op.Done{}, web.Serve(ctx, a.Env, web.Options{Port: in.Port, Open: !in.NoOpen, JSON: a.JSON})
	})
}
