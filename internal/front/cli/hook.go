package cli

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/front/hook"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// namesHook reports whether args run a hook, and do not just ask about one.
func namesHook(args []string) bool {
	return len(args) > 1 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

// A hookName is an argument that names a hook.
type hookName agent.Hook

func (hookName) Choices() (names []string) {
	for _, hook := range agent.AllHooks() {
		names = append(names, string(hook))
	}
	return names
}

// A hookClient is an argument that names an agent with hooks.
type hookClient string

func (hookClient) Choices() []string { return agent.Names(agent.Where((*agent.Agent).HasHooks)) }

type hookArgs struct {
	Name     hookName   `json:"name" arg:"NAME" help:"the hook"`
	Source   hookClient `json:"source" default:"claude" help:"the client that runs the hook"`
	Project  string     `json:"project" help:"the project's folder, if the payload names none"`
	Exclude  *string    `json:"exclude_source" help:"agents whose sessions stay out of the brief, or none; by default the client itself"`
	Sessions int        `json:"sessions" default:"1" help:"sessions in the brief"`
}

// hookOp describes the command. [Main] runs it without coming here, unless a flag
// stands before it.
func hookOp() op.Op {
	return op.Define(op.Spec{
		Command: "hook",
		Summary: "Answer an agent's hook.",
		Details: "Agents run this, with a JSON payload on standard input; `agent-history setup` tells them to. " +
			"It answers in the client's own protocol, keeps to a deadline, and exits with 0 whatever happens. Failures go to hooks.log.",
		Example: "agent-history hook session-start --source codex",
		Effect:  op.Saves,
	}, func(ctx context.Context, a *app.App, in hookArgs) (op.Done, error) {
		hook.Run(ctx, a.Env, hook.Options{
			Name: agent.Hook(in.Name), Client: string(in.Source),
			Project: in.Project, Exclude: in.Exclude, Sessions: max(in.Sessions, 1),
		})
		return op.Done{}, nil
	})
}

type guardArgs struct {
	State string `json:"state" arg:"[STATE]" default:"status" enum:"on,off,status" help:"what to do"`
}

type guardResult struct {
	On bool `json:"on"`
}

func rereadGuardOp() op.Op {
	return op.Define(op.Spec{
		Command: "reread-guard",
		Summary: "Turn the re-read guard on or off.",
		Details: "The guard refuses, once, to read the same part of an unchanged file again. " +
			"It acts in the agents that run the pre-tool-use hook.",
		Example: "agent-history reread-guard off",
		Effect:  op.Saves,
	}, func(_ context.Context, a *app.App, in guardArgs) (guardResult, error) {
		var err error
		if in.State != "status" {
			err = hook.SetGuard(a.Env, in.State == "on")
		}
		return guardResult{On: hook.GuardOn(a.Env)}, err
	})
}

func (r guardResult) WriteText(p *terminal.Printer) {
	if r.On {
		p.Println("The re-read guard is on.")
	} else {
		p.Println("The re-read guard is off.")
	}
}
