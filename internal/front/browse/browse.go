// Package browse is the terminal picker: search as you type, a preview, and a
// key to resume the session or to copy its brief.
package browse

import (
	"context"
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// Run shows the picker over the sessions that filter picks, until the user leaves
// it. If they chose a session, its agent then takes over the terminal.
func Run(ctx context.Context, a *app.App, ix *index.Index, filter index.Filter, query string) error {
	env := a.Env
	if !terminal.IsTerminal(env.Stdin) || !terminal.IsTerminal(env.Stdout) {
		return fail.New(fail.Usage, "browse needs a terminal").Try("in a script, use: agent-history search, or sessions")
	}
	style := terminal.Detect(env, env.Stdout)
	style.SourceColor = agent.TerminalColor
	style.Mask = a.Mask
	p := &picker{ctx: ctx, library: &library{app: a, ix: ix, filter: filter}, style: style, query: query}
	program := tea.NewProgram(p, tea.WithContext(ctx), tea.WithInput(env.Stdin), tea.WithOutput(env.Stdout), tea.WithEnvironment(env.Vars))
	if _, err := program.Run(); errors.Is(err, tea.ErrInterrupted) || ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("run the picker: %w", err)
	}
	if p.chosen == nil {
		return nil
	}
	return p.chosen.Run(ctx, env)
}
