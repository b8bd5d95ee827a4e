// Package ops declares what the program can do. Each operation is declared
// once, and the command, the MCP tool, the HTTP route and the reference page
// all come from that declaration.
//
// A feature area has one file here that returns its [op.Area], and one line in
// [Areas]. The work is done in package app and in the feature's own package; an
// operation only turns arguments into a call.
//
//	type searchArgs struct {
//		Query   string      `json:"query" arg:"QUERY..." help:"words or an error message"`
//		Sources app.Sources `json:"sources" default:"all" help:"agents to search"`
//		Max     int         `json:"max_results" short:"n" default:"5" help:"sessions to show"`
//	}
//
//	op.Define(op.Spec{
//		Tool:    "search_history",
//		Command: "search",
//		Summary: "Find past sessions from any agent.",
//		Example: `agent-history search "redis timeout"`,
//		Effect:  op.ReadOnly,
//	}, func(ctx context.Context, a *app.App, in searchArgs) (search.Result, error) {
//		...
//	})
package ops
