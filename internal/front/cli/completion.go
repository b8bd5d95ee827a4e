package cli

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/setup"
)

type completionArgs struct {
	Install   bool      `json:"install" help:"have your shell load the completions"`
	Uninstall bool      `json:"uninstall" help:"take that out again"`
	Shell     shellName `json:"shell" help:"the shell to change, if not the one that you use"`
}

type shellName string

func (shellName) Choices() []string { return setup.Names(shellsAmong(setup.Clients())) }

func shellsAmong(clients []setup.Client) []setup.Client {
	return slices.DeleteFunc(clients, func(c setup.Client) bool { return !c.IsShell() })
}

// completionOp is bound to cobra's command, whose subcommands print the scripts.
func completionOp() op.Op {
	return op.Define(op.Spec{
		Command: "completion",
		Summary: "Complete commands, flags, sessions and projects with the Tab key.",
		Details: "`setup` installs this too. " +
			"With the name of a shell (bash, zsh, fish or powershell), it prints the script for you to load.",
		Example: "agent-history completion --install\nagent-history completion powershell | Out-String | Invoke-Expression",
		Effect:  op.Writes,

		Translated: true,
	}, func(ctx context.Context, a *app.App, in completionArgs) (op.Result, error) {
		if in.Install == in.Uninstall {
			return nil, fail.New(fail.Usage, "say what to do").
				Try("pass --install or --uninstall, or name a shell to print its script: bash, zsh, fish or powershell")
		}
		installer, err := setup.New(ctx, a.Env, a.Memory())
		if err != nil {
			return nil, err
		}
		shells := shellsAmong(installer.Found())
		if in.Shell != "" {
			if shells, err = setup.ParseClients([]string{string(in.Shell)}); err != nil {
				return nil, err
			}
		}
		if len(shells) == 0 {
			return nil, fail.New(fail.NotFound, "cannot tell which shell you use").Try("pass --shell")
		}
		return installer.Run(ctx, setup.Request{Clients: shells, Remove: in.Uninstall})
	})
}
