package app

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/team"
)

// TeamConfig returns the team's settings, or an error if there are none.
func (a *App) TeamConfig() (*team.Config, error) {
	c, err := team.Load(a.Env.DataDir())
	if err == nil && c == nil {
		err = fail.New(fail.Refused, "no team server is set").Try("name one with: agent-history team init URL")
	}
	return c, err
}

// TeamServer connects. The caller closes the server.
func (a *App) TeamServer(ctx context.Context) (*team.Config, *team.Server, error) {
	c, err := a.TeamConfig()
	if err != nil {
		return nil, nil, err
	}
	server, err := team.Connect(ctx, c)
	return c, server, err
}

// TeamLocal refreshes the index, and returns this machine's side of an exchange.
func (a *App) TeamLocal(ctx context.Context, bar *terminal.Progress) (*team.Local, error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return nil, err
	}
	if err := ix.TrackMoves(ctx); err != nil {
		return nil, err
	}
	opts, err := a.RefreshOptions(ctx)
	return &team.Local{
		Index: ix, Memory: a.Memory(), Exclude: opts.Exclude, Notef: a.Notef,
		Progress: func(done, total int) { bar.Set(terminal.Plural(total, "session"), int64(done), int64(total)) },
	}, err
}

// TeamProject returns the server's key for an argument: one of the keys, the
// name of one, or else a project of this machine.
func (a *App) TeamProject(ctx context.Context, c *team.Config, keys []string, arg string) (string, error) {
	switch named := team.Named(keys, arg); {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return "", fail.New(fail.Ambiguous, "%d projects are named %q", len(named), arg).Try("give its key, one of: %q", named)
	}
	p, err := a.Project(ctx, arg)
	if fail.KindOf(err) == fail.NotFound {
		err = fail.New(fail.NotFound, "no project that you can see is named %q", arg).Try("`agent-history team status` lists them")
	}
	if err != nil || slices.Contains(keys, c.Key(p.Key)) {
		return c.Key(p.Key), err
	}
	for _, key := range a.FormerKeys(ctx, p) { // it was renamed, and is still shared as it was
		if slices.Contains(keys, c.Key(key)) {
			return c.Key(key), nil
		}
	}
	return c.Key(p.Key), nil
}
