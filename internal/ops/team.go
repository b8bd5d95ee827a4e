package ops

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/team"
)

func teamArea() Area {
	return Area{Name: "team", Title: "Teams", Ops: []Op{
		Define(Spec{
			Command: "team init",
			Summary: "Name the team's PostgreSQL server, and set it up if nobody has.",
			Details: "Nothing is sent until you push a project. What the URL leaves out comes from the PG variables and ~/.pgpass. " +
				"The role that sets the server up administers it.",
			Example: "agent-history team init postgres://dev@db.example.com/history",
			Effect:  Saves, Network: true,
		}, teamInit),
		Define(Spec{
			Command: "team push",
			Summary: "Send what is new in the projects that you share.",
			Details: "Naming a project shares it from now on: the push first shows what would leave, and asks. " +
				"Sessions and saved handoffs go, always with their secrets masked. An interrupted push goes on where it stopped.",
			Example: "agent-history team push .\nagent-history team push --dry-run\nagent-history team push",
			Effect:  Writes, Network: true,
		}, teamPush),
		Define(Spec{
			Command: "team pull",
			Summary: "Mirror the team's sessions and handoffs into the local index.",
			Details: "Naming a project mirrors it from now on. A pull also erases what its owner forgot, and what you are no longer granted.",
			Example: "agent-history team pull shop\nagent-history team pull\nagent-history team pull shop --drop",
			Effect:  Saves, Network: true,
		}, teamPull),
		Define(Spec{
			Command: "team status",
			Summary: "Show the server's projects, and what is waiting to be pushed.",
			Example: "agent-history team status",
			Effect:  ReadOnly, Network: true,
		}, teamStatus),
		Define(Spec{
			Command: "team withdraw",
			Summary: "Stop sharing a project, and delete what you pushed to it.",
			Example: "agent-history team withdraw shop",
			Effect:  Deletes, Network: true,
		}, teamWithdraw),
		Define(Spec{
			Command: "team leave",
			Summary: "Erase the mirror and forget the server. What you pushed stays there.",
			Example: "agent-history team leave",
			Effect:  Deletes,
		}, teamLeave),
		Define(Spec{
			Command: "team grant",
			Summary: "Let a PostgreSQL role read a project and push to it.",
			Example: "agent-history team grant developers 'github.com/acme/*'",
			Effect:  Writes, Network: true,
		}, changeGrant(true)),
		Define(Spec{
			Command: "team revoke",
			Summary: "Take a grant back.",
			Example: "agent-history team revoke developers 'github.com/acme/*'",
			Effect:  Writes, Network: true,
		}, changeGrant(false)),
	}}
}

// teamConfig returns the team's settings, or an error if there are none.
func (a *App) teamConfig() (*team.Config, error) {
	c, err := team.Load(a.Env.DataDir())
	if err == nil && c == nil {
		err = fail.New(fail.Refused, "no team server is set").Try("name one with: agent-history team init URL")
	}
	return c, err
}

// teamServer connects. The caller closes the server.
func (a *App) teamServer(ctx context.Context) (*team.Config, *team.Server, error) {
	c, err := a.teamConfig()
	if err != nil {
		return nil, nil, err
	}
	server, err := team.Connect(ctx, c)
	return c, server, err
}

// teamLocal refreshes the index, and returns this machine's side of an exchange.
func (a *App) teamLocal(ctx context.Context, bar *terminal.Progress) (*team.Local, error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return nil, err
	}
	opts, err := a.RefreshOptions(ctx)
	return &team.Local{
		Index: ix, Memory: a.Memory(), Exclude: opts.Exclude, Notef: a.Notef,
		Progress: func(done, total int) { bar.Set(terminal.Plural(total, "session"), int64(done), int64(total)) },
	}, err
}

type teamInitArgs struct {
	URL string `json:"-" arg:"[URL]" help:"the server (default: what PGHOST or PGSERVICE names)"`
}

func teamInit(ctx context.Context, app *App, in teamInitArgs) (team.Joined, error) {
	if in.URL == "" && app.Env.Get("PGHOST")+app.Env.Get("PGSERVICE") == "" {
		return team.Joined{}, fail.New(fail.Usage, "name the server").Try("give a URL such as postgres://USER@HOST/DATABASE, or set PGHOST")
	}
	old, err := team.Load(app.Env.DataDir())
	if err != nil {
		return team.Joined{}, err
	}
	c := team.NewConfig(app.Env.DataDir(), in.URL, app.Env.Machine())
	server, created, err := team.Init(ctx, c)
	if err != nil {
		return team.Joined{}, err
	}
	defer server.Close()
	// Consent to share was given for one server, and does not pass to another.
	if old != nil && old.Joined == c.Joined {
		old.URL, c = c.URL, old
	} else if old != nil {
		app.Notef("This replaces %s. No project is shared with the new server or mirrored from it yet.", old.Joined)
	}
	if server.InTheClear() {
		app.Notef("The connection is not encrypted. Add ?sslmode=verify-full to the URL.")
	}
	return team.Joined{Server: server.Address, Machine: c.Machine, Created: created}, c.Save()
}

func teamStatus(ctx context.Context, app *App, _ struct{}) (team.Status, error) {
	c, err := team.Load(app.Env.DataDir())
	if err != nil || c == nil {
		return team.Status{}, err
	}
	local, err := app.teamLocal(ctx, nil)
	if err != nil {
		return team.Status{}, err
	}
	return team.StatusOf(ctx, c, local)
}

type teamWithdrawArgs struct {
	Project string `json:"-" arg:"PROJECT" complete:"project" help:"a path, a name, or the server's key"`
	Yes     bool   `json:"yes" short:"y" help:"do not ask"`
}

func teamWithdraw(ctx context.Context, app *App, in teamWithdrawArgs) (done team.Withdrawn, _ error) {
	c, server, err := app.teamServer(ctx)
	if err != nil {
		return done, err
	}
	defer server.Close()
	keys, err := server.Keys(ctx)
	if err != nil {
		return done, err
	}
	for _, key := range c.Push {
		keys = append(keys, c.Key(key))
	}
	if done.Key, err = app.teamProject(ctx, c, keys, in.Project); err != nil {
		return done, err
	}
	if err := app.agree(ctx, in.Yes, "Delete all that you pushed to "+done.Key+"?"); err != nil {
		return done, err
	}
	c.Push = slices.DeleteFunc(c.Push, func(key string) bool { return c.Key(key) == done.Key })
	if err := c.Save(); err != nil {
		return done, err
	}
	done.Sessions, done.Handoffs, err = server.Withdraw(ctx, done.Key)
	return done, err
}

// agree returns an error unless the user says yes, or has.
func (a *App) agree(ctx context.Context, has bool, question string) error {
	if has {
		return nil
	}
	yes, err := a.Confirm(ctx, question)
	if err == nil && !yes {
		err = fail.New(fail.Refused, "nothing was done")
	}
	return err
}

// teamProject returns the server's key for an argument: one of the keys, the
// name of one, or else a project of this machine.
func (a *App) teamProject(ctx context.Context, c *team.Config, keys []string, arg string) (string, error) {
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
	return c.Key(p.Key), err
}

func teamLeave(ctx context.Context, app *App, _ struct{}) (team.Pulled, error) {
	c, err := app.teamConfig()
	if err != nil {
		return team.Pulled{}, err
	}
	local, err := app.teamLocal(ctx, nil)
	if err != nil {
		return team.Pulled{}, err
	}
	done, err := team.Drop(ctx, local, func(string) bool { return true })
	if err != nil {
		return done, err
	}
	app.Notef("Left %s. What you pushed is still there.", c.Joined)
	return done, c.Delete()
}

type grantArgs struct {
	Role    string `json:"-" arg:"ROLE" help:"a PostgreSQL role: a person, or a group"`
	Project string `json:"-" arg:"KEY" help:"a project's key on the server, in which * stands for any text"`
}

func changeGrant(granted bool) func(context.Context, *App, grantArgs) (team.GrantChange, error) {
	return func(ctx context.Context, app *App, in grantArgs) (team.GrantChange, error) {
		key, err := team.GrantKey(in.Project)
		if err != nil {
			return team.GrantChange{}, err
		}
		_, server, err := app.teamServer(ctx)
		if err != nil {
			return team.GrantChange{}, err
		}
		defer server.Close()
		change := server.Revoke
		if granted {
			change = server.Grant
		}
		return team.GrantChange{Grant: team.Grant{Role: in.Role, Project: key}, Granted: granted}, change(ctx, in.Role, key)
	}
}
