package ops

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/team"
)

type teamPushArgs struct {
	Projects []string `json:"-" arg:"[PROJECT...]" complete:"project" help:"projects to share from now on: paths or names"`
	DryRun   bool     `json:"dry_run" help:"show what would leave, and send nothing"`
	Held     bool     `json:"held" help:"also send what was held back because its project is in doubt; shows it first, and asks"`
	Yes      bool     `json:"yes" short:"y" help:"share the named projects without asking"`
}

func teamPush(ctx context.Context, a *app.App, in teamPushArgs) (op.Result, error) {
	c, err := a.TeamConfig()
	if err != nil {
		return nil, err
	}
	bar := terminal.NewProgress(a.Env)
	defer bar.Clear()
	local, err := a.TeamLocal(ctx, bar)
	if err != nil {
		return nil, err
	}
	shared := len(c.Push)
	if c.Push, err = withProjects(ctx, a, c.Push, in.Projects); err != nil {
		return nil, err
	}
	if len(c.Push) == 0 {
		a.Notef("No project is shared. Share one with: agent-history team push PROJECT")
	}
	server, err := team.Connect(ctx, c)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	if in.Held {
		shared = 0 // ask about all again
	}
	plan, err := server.Plan(ctx, local, c.Push, c.Push[shared:])
	if err != nil || in.DryRun {
		return plan, err
	}
	if len(c.Push) > shared {
		if err := optIn(ctx, a, plan, shared, in.Yes); err != nil {
			return nil, err
		}
		if err := c.Save(); err != nil {
			return nil, err
		}
	}
	return server.Push(ctx, local, plan)
}

// withProjects adds the keys of the projects that args name.
func withProjects(ctx context.Context, a *app.App, keys, args []string) ([]string, error) {
	for _, arg := range args {
		if isBlank(&arg) { // as from an unset shell variable; it must not share the working folder
			return nil, fail.New(fail.Usage, "a project's name cannot be empty")
		}
		p, err := a.Project(ctx, arg)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(keys, p.Key) {
			keys = append(keys, p.Key)
		}
	}
	return keys, nil
}

// optIn asks about the plan's projects after the first so many.
func optIn(ctx context.Context, a *app.App, plan *team.Plan, shared int, yes bool) error {
	for _, out := range plan.Projects[shared:] {
		if !out.Granted {
			return fail.New(fail.Refused, "you are not granted %s", out.Key).
				Try("ask the team's administrator to run: agent-history team grant %s %q", plan.Role, out.Key)
		}
	}
	if !yes {
		a.Tell(app.Tidy(plan, a.Scrub).WriteText)
	}
	return a.Agree(ctx, yes, "Share this, and what follows in these projects, with all who are granted them?")
}

type teamPullArgs struct {
	Projects []string `json:"-" arg:"[PROJECT...]" complete:"project" help:"projects to mirror from now on: names, paths, or the server's keys"`
	All      bool     `json:"all" help:"mirror every project that you are granted, from now on"`
	Drop     bool     `json:"drop" help:"stop mirroring those projects instead, and erase their copies"`
}

func teamPull(ctx context.Context, a *app.App, in teamPullArgs) (done team.Pulled, _ error) {
	c, err := a.TeamConfig()
	if err != nil {
		return done, err
	}
	bar := terminal.NewProgress(a.Env)
	defer bar.Clear()
	local, err := a.TeamLocal(ctx, bar)
	if err != nil {
		return done, err
	}
	if in.Drop {
		return in.drop(ctx, a, c, local)
	}
	server, err := team.Connect(ctx, c)
	if err != nil {
		return done, err
	}
	defer server.Close()
	if err := in.follow(ctx, a, c, server); err != nil {
		return done, err
	}
	im, err := a.Importer(ctx, index.ImportOptions{})
	if err != nil {
		return done, err
	}
	return server.Pull(ctx, local, im)
}

func (in teamPullArgs) follow(ctx context.Context, a *app.App, c *team.Config, server *team.Server) error {
	if len(in.Projects) == 0 && !in.All {
		if len(c.Pull) == 0 {
			a.Notef("No project is mirrored. Name one that `agent-history team status` lists, or pass --all.")
		}
		return nil
	}
	keys, err := server.Keys(ctx)
	if err != nil {
		return err
	}
	for _, arg := range in.Projects {
		key, err := a.TeamProject(ctx, c, keys, arg)
		if err != nil {
			return err
		}
		c.Pull = append(c.Pull, key)
		if !slices.Contains(keys, key) {
			a.Notef("The server has nothing of %s that you are granted, so far.", key)
		}
	}
	if in.All {
		c.Pull = append(c.Pull, team.Everything)
	}
	return c.Save()
}

func (in teamPullArgs) drop(ctx context.Context, a *app.App, c *team.Config, local *team.Local) (done team.Pulled, _ error) {
	switch {
	case len(in.Projects) == 0 && !in.All:
		return done, fail.New(fail.Usage, "say what to drop").Try("name a project, or pass --all")
	case !in.All && slices.Contains(c.Pull, team.Everything):
		return done, fail.New(fail.Refused, "every project is mirrored").Try("drop --all, and then pull the ones that you want")
	}
	var keys []string
	for _, arg := range in.Projects {
		key, err := a.TeamProject(ctx, c, c.Pull, arg)
		if err != nil {
			return done, err
		}
		keys = append(keys, key)
	}
	chosen := func(key string) bool { return in.All || slices.Contains(keys, key) }
	c.Pull = slices.DeleteFunc(c.Pull, chosen)
	if err := c.Save(); err != nil {
		return done, err
	}
	return team.Drop(ctx, local, chosen)
}
