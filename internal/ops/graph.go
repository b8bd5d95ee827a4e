package ops

import (
	"context"
	"strings"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func graphArea() op.Area {
	return op.Area{Name: "graph", Title: "Errors, files and their links", Ops: []op.Op{Fix().Op, Blame().Op, Graph().Op}}
}

// graphScope is the arguments that all questions to the graph share.
type graphScope struct {
	Sources app.Sources `json:"sources" default:"all" help:"agents to search, separated by commas" toolhelp:"-"`
	Max     int         `json:"max_results" short:"n" default:"5" help:"results to show; 0 for all" toolhelp:"-"`
	Project *string     `json:"project" help:"only this project: a path or a name" toolhelp:"path or name"`
}

func (in graphScope) ReplyTokens() int { return op.BudgetFor(in.Max, 5) }

type graphArgs struct {
	Query string `json:"query" arg:"QUERY..." help:"a file, a command, an API, an error or a topic" toolhelp:"-"`
	graphScope
	Node string `json:"node" enum:"command,path,api,error,topic" help:"show only the node of this kind that has exactly this name" toolhelp:"query is exactly such a node"`
}

// Graph is the operation search_graph.
func Graph() op.Of[graph.Result] {
	return op.Typed(op.Spec{
		Tool:    "search_graph",
		Command: "graph",
		Summary: "Show the tasks, decisions and fixes around a file, command, API, error or topic.",
		Details: "A command fails with an error, an error is fixed by edits or commands, files change together, " +
			"a topic involves files. Each link points to an event that shows it.",
		Example: "agent-history graph redis timeout\nagent-history graph cache/pool.go --node path",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in graphArgs) (result graph.Result, _ error) {
		ix, filter, err := a.Filter(ctx, in.Sources, op.Value(in.Project))
		if err != nil {
			return result, err
		}
		if in.Node == "" {
			result, err = graph.Search(ctx, ix, filter, in.Query, in.Max)
		} else {
			result, err = graph.Around(ctx, ix, filter, graph.Node{Kind: graph.Kind(in.Node), Name: in.Query}, in.Max)
		}
		if err == nil && len(result.Results) == 0 {
			a.NoteEmpty(ctx, ix, filter)
		}
		if err == nil {
			err = a.AddSavedDecisions(ctx, &result, filter)
		}
		return result, err
	})
}

type blameArgs struct {
	Path   string `json:"path" arg:"[PATH]" complete:"file" help:"a file or a folder, which need not exist any more, or FILE:LINE or FILE:FROM-TO" toolhelp:"also FILE:LINE, FILE:FROM-TO"`
	Commit string `json:"commit" help:"ask who wrote this commit: an id, a branch or HEAD" toolhelp:"id or HEAD"`
	graphScope
}

// Blame is the operation blame_file.
func Blame() op.Of[graph.Blamed] {
	return op.Typed(op.Spec{
		Tool:    "blame_file",
		Command: "blame",
		Summary: "Find the sessions that wrote a line, a file or a commit, and why.",
		Details: "All worktrees and clones of the repository count, and only edits that succeeded. " +
			"With `--project`, a relative path starts at the top of that project.",
		Example: "agent-history blame cache/pool.go:42\nagent-history blame --commit HEAD\nagent-history blame migrations --project shop -n 0",
		Effect:  op.ReadOnly,
	}, func(ctx context.Context, a *app.App, in blameArgs) (graph.Blamed, error) {
		ix, filter, err := a.Filter(ctx, in.Sources, op.Value(in.Project))
		if err != nil {
			return graph.Blamed{}, err
		}
		req := graph.BlameRequest{Path: in.Path, Commit: strings.TrimSpace(in.Commit), Filter: filter, Max: in.Max}
		result, err := a.Blame(ctx, ix, strings.TrimSpace(op.Value(in.Project)), req)
		if err == nil && len(result.Results) == 0 {
			a.NoteEmpty(ctx, ix, filter)
		}
		return result, err
	})
}

type fixArgs struct {
	Error string `json:"error" arg:"ERROR..." stdin:"piped" help:"an error message, or a failed command's whole output" toolhelp:"message or whole output"`
	graphScope
}

// Fix is the operation find_fix.
func Fix() op.Of[graph.Fixes] {
	return op.Typed(op.Spec{
		Tool:    "find_fix",
		Command: "fix",
		Summary: "Find where an error was seen before, and what made the command pass.",
		Details: "Folders, line numbers and ids may differ. If the error itself was never solved, the same message or check about another name is shown.",
		Example: `agent-history fix "redis: connection pool timeout"` + "\ngo test ./... 2>&1 | agent-history fix",
		Effect:  op.ReadOnly,
		Core:    true,
	}, func(ctx context.Context, a *app.App, in fixArgs) (graph.Fixes, error) {
		ix, filter, err := a.Filter(ctx, in.Sources, op.Value(in.Project))
		if err != nil {
			return graph.Fixes{}, err
		}
		here, err := ix.ProjectAt(ctx, a.Env.Abs(""))
		if err != nil {
			return graph.Fixes{}, err
		}
		// What is stored is masked, so a secret in the error must be too.
		result, err := graph.Fix(ctx, ix, graph.FixRequest{Error: a.Mask(in.Error), Filter: filter, Here: here.Key, Max: in.Max})
		if err == nil && len(result.Results) == 0 {
			a.NoteEmpty(ctx, ix, filter)
		}
		return result, err
	})
}
