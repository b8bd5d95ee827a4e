package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/setup"
	"github.com/agent-history/agent-history/model"
)

func completePositionals(env config.Env, params []op.Param) cobra.CompletionFunc {
	return func(cmd *cobra.Command, given []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(given) >= len(params) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completer(env, params[len(given)])(cmd, given, typed)
	}
}

// completer offers an argument's values. It never refreshes the index.
func completer(env config.Env, p op.Param) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		choices := p.Enum
		switch p.Complete {
		case "file":
			return nil, cobra.ShellCompDirectiveDefault
		case "dir":
			return nil, cobra.ShellCompDirectiveFilterDirs
		case "session", "project":
			choices = fromIndex(cmd.Context(), env, p.Complete)
		case "toolset":
			choices = nextInList(typed, ops.Toolsets())
		case "client":
			choices = nextInList(typed, setup.Names(setup.Clients()))
		case "source":
			choices = nextInList(typed, append(model.Sources(), "all"))
		}
		var matches []string
		for _, choice := range choices {
			if strings.HasPrefix(choice, typed) {
				matches = append(matches, choice)
			}
		}
		if matches == nil && p.Complete == "project" {
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		return matches, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// fromIndex lists the sessions or the projects, newest first, each with a
// description after a tab. A shell has no use for an error.
func fromIndex(ctx context.Context, env config.Env, what string) (choices []string) {
	if _, err := os.Stat(env.IndexPath()); err != nil {
		return nil // pressing Tab creates nothing
	}
	a := app.New(env, app.CLI)
	defer a.Close()
	ix, err := a.StoredIndex(ctx)
	if err != nil {
		return nil
	}
	const longest = 80
	if what == "project" {
		projects, _ := ix.Projects(ctx, index.Filter{})
		for _, p := range projects {
			choices = append(choices, plain.Line(p.Name, longest)+"\t"+plain.Line(p.Root, longest))
		}
		return choices
	}
	sessions, _ := ix.Sessions(ctx, index.Filter{})
	for _, s := range sessions {
		choices = append(choices, plain.Line(s.ID, longest)+"\t"+plain.Line(string(s.Source)+": "+s.Title, longest))
	}
	return choices
}

// nextInList offers each name after the last comma typed.
func nextInList[S ~string](typed string, names []S) []string {
	before := typed[:strings.LastIndexByte(typed, ',')+1]
	choices := make([]string, len(names))
	for i, name := range names {
		choices[i] = before + string(name)
	}
	return choices
}
