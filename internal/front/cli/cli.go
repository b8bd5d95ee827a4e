// Package cli is the command line: one command for each operation.
package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/front/hook"
	"github.com/agent-history/agent-history/internal/ops/op"
)

const program = "agent-history"

// The exit codes.
const (
	exitOK          = 0
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// An exitCode is a failure that has been reported already.
type exitCode int //nolint:errname // it reads as what it holds

func (exitCode) Error() string { return "failed" }

// Main runs a command line, without the program's name, and returns the exit code.
func Main(ctx context.Context, env config.Env, args []string) int {
	// Hooks run on every tool call of an agent: "hook" is dispatched here, before
	// any command is built.
	if namesHook(args) {
		hook.Run(ctx, env, hook.ParseArgs(args[1:]))
		return exitOK
	}
	if len(args) == 0 {
		args = []string{"serve"}
	}
	if namesDemoCommand(args) {
		return inDemo(ctx, env, args[1:])
	}
	root := newRoot(env, args)
	root.SetArgs(protectText(root, args))
	cmd, err := root.ExecuteContextC(ctx)
	if _, badFlag := errors.AsType[*pflag.NotExistError](err); badFlag && cmd.HasSubCommands() && cmd.Flags().NArg() > 0 {
		err = unknownCommand(cmd, cmd.Flags().Args()) // the flag is that of the command that was meant
	}
	if code, reported := errors.AsType[exitCode](err); reported {
		return int(code)
	}
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		return exitInterrupted
	}
	// Operations report their own errors, so this one is about the command line.
	return report(env, usageError(cmd, err))
}

// report prints an error and returns its exit code.
func report(env config.Env, err error) int {
	p := terminal.New(env.Stderr, terminal.Detect(env, env.Stderr))
	p.Printf("%s %s\n", terminal.Bad(program+":"), fail.Explain(fail.In(env.Lang, err)))
	_ = p.Flush() // there is nowhere left to report that
	if fail.KindOf(err) == fail.Usage {
		return exitUsage
	}
	return exitFailure
}

// newRoot builds as much of the tree of commands as args can reach. Only those that
// args mention get their flags, so that no run pays for all of them.
func newRoot(env config.Env, args []string) *cobra.Command {
	root := &cobra.Command{
		Use:           program,
		Args:          onlyFlags,
		RunE:          showHelp,
		Version:       env.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.PersistentFlags().Bool("json", false, "print one JSON object")

	place(root, []string{"serve"}) // cobra adds its command only beside another
	root.InitDefaultCompletionCmd()

	for _, o := range reachable(args) {
		words := strings.Fields(o.Command)
		cmd := place(root, words)
		cmd.Short = strings.TrimSuffix(o.Summary, ".")
		if slices.Contains(args, words[0]) {
			bind(env, cmd, *o)
		}
	}
	describeGroups(root)
	addHelp(root)
	return root
}

// reachable returns the operations under the word that args start with. If there are
// none, it returns all: help, completions and the guesses for a typo need them.
func reachable(args []string) []*op.Op {
	if slices.Equal(args, []string{"--version"}) {
		return nil
	}
	var all, named []*op.Op
	for _, area := range areas() {
		for i := range area.Ops {
			o := &area.Ops[i]
			if !o.On(app.CLI) {
				continue
			}
			all = append(all, o)
			if first, _, _ := strings.Cut(o.Command, " "); len(args) > 0 && first == args[0] {
				named = append(named, o)
			}
		}
	}
	if named == nil {
		return all
	}
	return named
}

// place returns the command at a path of words, adding what is missing. Until
// an operation is bound to it, a command only leads to its subcommands.
func place(parent *cobra.Command, words []string) *cobra.Command {
	if len(words) == 0 {
		return parent
	}
	siblings := parent.Commands()
	if i := slices.IndexFunc(siblings, func(c *cobra.Command) bool { return c.Name() == words[0] }); i >= 0 {
		return place(siblings[i], words[1:])
	}
	cmd := &cobra.Command{Use: words[0], Args: onlyFlags, RunE: showHelp}
	parent.AddCommand(cmd)
	return place(cmd, words[1:])
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

// describeGroups sums up each command that only leads to others.
func describeGroups(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		if cmd.Short != "" {
			continue
		}
		var names []string
		for _, sub := range cmd.Commands() {
			names = append(names, sub.Name())
			if cmd.Example == "" {
				cmd.Example = sub.Example
			}
		}
		cmd.Short = "Subcommands: " + strings.Join(names, ", ")
	}
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ")
}
