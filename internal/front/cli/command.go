package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// A command runs one operation.
type command struct {
	env   config.Env
	op    op.Op
	input *op.Input
	flags map[string]*flagValue
}

// bind makes cmd run op, with its help, flags and completions.
func bind(env config.Env, cmd *cobra.Command, o op.Op) {
	c := &command{env: env, op: o, input: o.NewInput(app.CLI), flags: map[string]*flagValue{}}
	cmd.Long = o.Summary
	if o.Details != "" {
		cmd.Long += "\n\n" + wrap(o.Details)
	}
	cmd.Example = indent(o.Example)
	cmd.Flags().SortFlags = false
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if p, known := c.input.Lookup(name); known && p.Positional == "" {
			name = p.Name
		}
		return pflag.NormalizedName(name)
	})

	var positionals []op.Param
	for _, p := range c.input.Params() {
		if p.Positional == "" {
			c.flags[p.Name] = addFlag(env, cmd, p)
			continue
		}
		positionals = append(positionals, p)
		if len(positionals) == 1 {
			cmd.Long += "\n\nArguments:"
		}
		cmd.Use += " " + placeholder(p)
		cmd.Long += fmt.Sprintf("\n  %-10s %s", p.Positional, usage(p))
		if p.Variadic && p.Type == op.String {
			cmd.Annotations = map[string]string{takesText: "true"}
		}
	}
	switch {
	case slices.ContainsFunc(positionals, func(p op.Param) bool { return p.Variadic }):
		cmd.Args = cobra.ArbitraryArgs
	case len(positionals) > 0:
		cmd.Args = cobra.MaximumNArgs(len(positionals))
	default:
		cmd.Args = onlyFlags
	}
	cmd.ValidArgsFunction = completePositionals(env, positionals)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if o.Command == "completion" && cmd.Flags().NFlag() == 0 {
			return cmd.Help()
		}
		asJSON, _ := cmd.Flags().GetBool("json") // the root defines it
		if o.Translated && !asJSON {
			c.env.Lang = lang.Of(env.Get)
		}
		err := c.runUntilStopped(cmd.Context(), words, asJSON)
		if _, reported := errors.AsType[exitCode](err); err == nil || reported || cmd.Context().Err() != nil {
			return err
		}
		return exitCode(report(c.env, err))
	}
}

// onlyFlags refuses any word.
func onlyFlags(cmd *cobra.Command, words []string) error {
	if len(words) == 0 {
		return nil
	}
	return unknownCommand(cmd, words)
}

// stopPatience is how long a command may take to stop by itself after a signal.
const stopPatience = 500 * time.Millisecond

// runUntilStopped returns soon after ctx ends, whatever the operation is doing. The
// process must end then, which the stores and our file writes survive at any point.
func (c *command) runUntilStopped(ctx context.Context, words []string, asJSON bool) error {
	if c.op.StartsAgent {
		return c.run(ctx, words, asJSON)
	}
	done := make(chan error, 1)
	go func() { done <- c.run(ctx, words, asJSON) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(stopPatience):
		return ctx.Err()
	}
}

func (c *command) run(ctx context.Context, words []string, asJSON bool) (err error) {
	if err := c.collect(ctx, words); err != nil {
		return err
	}
	a := app.New(c.env, app.CLI)
	a.JSON = asJSON
	defer func() { err = errors.Join(err, a.Close()) }()

	reply, err := c.op.Call(ctx, a, c.input)
	defer a.Tell(func(p *terminal.Printer) {
		for _, note := range reply.Notes {
			p.Println(terminal.Warn(p.Text("note:")), note)
		}
	})
	switch {
	case err != nil:
	case asJSON:
		err = reply.WriteJSON(c.env.Stdout)
	default:
		style := terminal.Detect(c.env, c.env.Stdout)
		style.SourceColor = agent.TerminalColor
		err = reply.WriteText(c.env.Stdout, style)
	}
	if verdict, ok := reply.Result.(op.Verdict); err == nil && ok && verdict.Failed() {
		return exitCode(exitFailure)
	}
	return err
}

// collect hands the flags, the positional words and standard input to the operation.
func (c *command) collect(ctx context.Context, words []string) error {
	stdinRead := false
	for _, p := range c.input.Params() {
		var values []string
		switch {
		case p.Positional == "":
			values = c.flags[p.Name].values
		case len(words) == 0:
		case !p.Variadic:
			values, words = words[:1], words[1:]
		case p.Type == op.List:
			values, words = words, nil
		default:
			values, words = []string{strings.Join(words, " ")}, nil
		}
		dash := p.Stdin != "" && len(values) == 1 && values[0] == "-"
		if dash || p.Stdin == "piped" && values == nil && !terminal.IsTerminal(c.env.Stdin) {
			if stdinRead {
				return fail.New(fail.Usage, "%s: only one argument can come from standard input", p.Label())
			}
			text, err := readInput(ctx, c.env.Stdin)
			if err != nil {
				return err
			}
			values, stdinRead = []string{text}, true
		}
		if values != nil {
			if err := c.input.Set(p.Name, values...); err != nil {
				return err
			}
		}
	}
	return nil
}

// readInput reads an argument from standard input, and gives up when ctx ends.
func readInput(ctx context.Context, stdin io.Reader) (string, error) {
	const limit = 4 << 20 // far more than any argument that is accepted
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(stdin, limit+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", fmt.Errorf("read standard input: %w", err)
		}
	}
	if len(data) > limit {
		return "", fail.New(fail.Usage, "standard input holds more than 4 MiB").Try("pass only the part that matters")
	}
	return strings.TrimRight(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n"), nil
}

// wrap breaks long lines of prose for --help. Indented lines stay as they are.
func wrap(text string) string {
	const width = 88
	var out []string
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > width && line[0] != ' ' {
			at := strings.LastIndexByte(line[:width], ' ')
			if at < 0 {
				break
			}
			out, line = append(out, line[:at]), line[at+1:]
		}
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}
