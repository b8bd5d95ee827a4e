package ops

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/team"
)

func teamArea() op.Area {
	return op.Area{Name: "team", Title: "Teams", Ops: []op.Op{
		op.Define(op.Spec{
			Command: "team init",
			Summary: "Name the team's PostgreSQL server, and set it up if nobody has.",
			Details: "Nothing is sent until you push a project. What the URL leaves out comes from the PG variables and ~/.pgpass. " +
				"The role that sets the server up administers it.",
			Example: "agent-history team init postgres://dev@db.example.com/history",
			Effect:  op.Saves, Network: true,
		}, teamInit),
		op.Define(op.Spec{
			Command: "team push",
			Summary: "Send what is new in the projects that you share.",
			Details: "Naming a project shares it from now on: the push first shows what would leave, and asks. " +
				"Sessions and saved handoffs go, always with their secrets masked. An interrupted push goes on where it stopped.",
			Example: "agent-history team push .\nagent-history team push --dry-run\nagent-history team push",
			Effect:  op.Writes, Network: true,
		}, teamPush),
		op.Define(op.Spec{
			Command: "team pull",
			Summary: "Mirror the team's sessions and handoffs into the local index.",
			Details: "Naming a project mirrors it from now on. A pull also erases what its owner forgot, and what you are no longer granted.",
			Example: "agent-history team pull shop\nagent-history team pull\nagent-history team pull shop --drop",
			Effect:  op.Saves, Network: true,
		}, teamPull),
		op.Define(op.Spec{
			Command: "team status",
			Summary: "Show the server's projects, and what is waiting to be pushed.",
			Example: "agent-history team status",
			Effect:  op.ReadOnly, Network: true,
		}, teamStatus),
		op.Define(op.Spec{
			Command: "team withdraw",
			Summary: "Stop sharing a project, and delete what you pushed to it.",
			Example: "agent-history team withdraw shop",
			Effect:  op.Deletes, Network: true,
		}, teamWithdraw),
		op.Define(op.Spec{
			Command: "team leave",
			Summary: "Erase the mirror and forget the server. What you pushed stays there.",
			Example: "agent-history team leave",
			Effect:  op.Deletes,
		}, teamLeave),
		op.Define(op.Spec{
			Command: "team grant",
			Summary: "Let a PostgreSQL role read a project and push to it.",
			Example: "agent-history team grant developers 'github.com/acme/*'",
			Effect:  op.Writes, Network: true,
		}, changeGrant(true)),
		op.Define(op.Spec{
			Command: "team revoke",
			Summary: "Take a grant back.",
			Example: "agent-history team revoke developers 'github.com/acme/*'",
			Effect:  op.Writes, Network: true,
		}, changeGrant(false)),
	}}
}

type teamInitArgs struct {
	URL string `json:"-" arg:"[URL]" help:"the server (default: what PGHOST or PGSERVICE names)"`
}

func teamInit(ctx context.Context, a *app.App, in teamInitArgs) (team.Joined, error) {
	if in.URL == "" && a.Env.Get("PGHOST")+a.Env.Get("PGSERVICE") == "" {
		return team.Joined{}, fail.New(fail.Usage, "name the server").Try("give a URL such as postgres://USER@HOST/DATABASE, or set PGHOST")
	}
	old, err := team.Load(a.Env.DataDir())
	if err != nil {
		return team.Joined{}, err
	}
	c := team.NewConfig(a.Env.DataDir(), in.URL, a.Env.Machine())
	server, created, err := team.Init(ctx, c)
	if err != nil {
		return team.Joined{}, err
	}
	defer server.Close()
	// Consent to share was given for one server, and does not pass to another.
	if old != nil && old.Joined == c.Joined {
		old.URL, c = c.URL, old
	} else if old != nil {
		a.Notef("This replaces %s. No project is shared with the new server or mirrored from it yet.", old.Joined)
	}
	if server.InTheClear() {
		a.Notef("The connection is not encrypted. Add ?sslmode=verify-full to the URL.")
	}
	return team.Joined{Server: server.Address, Machine: c.Machine, Created: created}, c.Save()
}

func teamStatus(ctx context.Context, a *app.App, _ struct{}) (team.Status, error) {
	c, err := team.Load(a.Env.DataDir())
	if err != nil || c == nil {
		return team.Status{}, err
	}
	local, err := a.TeamLocal(ctx, nil)
	if err != nil {
		return team.Status{}, err
	}
	return team.StatusOf(ctx, c, local)
}

type teamWithdrawArgs struct {
	Project string `json:"-" arg:"PROJECT" complete:"project" help:"a path, a name, or the server's key"`
	Yes     bool   `json:"yes" short:"y" help:"do not ask"`
}

func teamWithdraw(ctx context.Context, a *app.App, in teamWithdrawArgs) (done team.Withdrawn, _ error) {
	c, server, err := a.TeamServer(ctx)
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
	if done.Key, err = a.TeamProject(ctx, c, keys, in.Project); err != nil {
		return done, err
	}
	if err := a.Agree(ctx, in.Yes, "Delete all that you pushed to "+done.Key+"?"); err != nil {
		return done, err
	}
	c.Push = slices.DeleteFunc(c.Push, func(key string) bool { return c.Key(key) == done.Key })
	if err := c.Save(); err != nil {
		return done, err
	}
	done.Sessions, done.Handoffs, err = server.Withdraw(ctx, done.Key)
	return done, err
}

func teamLeave(ctx context.Context, a *app.App, _ struct{}) (team.Pulled, error) {
	c, err := a.TeamConfig()
	if err != nil {
		return team.Pulled{}, err
	}
	local, err := a.TeamLocal(ctx, nil)
	if err != nil {
		return team.Pulled{}, err
	}
	done, err := team.Drop(ctx, local, func(string) bool { return true })
	if err != nil {
		return done, err
	}
	a.Notef("Left %s. What you pushed is still there.", c.Joined)
	return done, c.Delete()
}

type grantArgs struct {
	Role    string `json:"-" arg:"ROLE" help:"a PostgreSQL role: a person, or a group"`
	Project string `json:"-" arg:"KEY" help:"a project's key on the server, in which * stands for any text"`
}

func changeGrant(granted bool) func(context.Context, *app.App, grantArgs) (team.GrantChange, error) {
	return func(ctx context.Context, a *app.App, in grantArgs) (team.GrantChange, error) {
		key, err := team.GrantKey(in.Project)
		if err != nil {
			return team.GrantChange{}, err
		}
		_, server, err := a.TeamServer(ctx)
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
