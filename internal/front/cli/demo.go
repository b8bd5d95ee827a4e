package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/front/demo"
	"github.com/agent-history/agent-history/internal/ops/op"
)

// namesDemoCommand reports whether args are "demo" and another command line.
func namesDemoCommand(args []string) bool {
	return args[0] == "demo" && slices.ContainsFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
}

// inDemo runs a command line on the sample machine.
func inDemo(ctx context.Context, env config.Env, args []string) int {
	sample, err := demo.Enter(ctx, env, false)
	if err != nil {
		return report(env, err)
	}
	return Main(ctx, sample, args)
}

type demoArgs struct {
	// Main takes a command line away before flags are parsed; this only documents it.
	Command []string `json:"command" arg:"[COMMAND...]" help:"any command, with its flags"`
}

func demoOp() op.Op {
	return op.Define(op.Spec{
		Command: "demo",
		Summary: "Try any command on a sample history of five agents.",
		Details: "Alone, it builds the sample afresh in a temporary folder and suggests commands. " +
			"With a command, it runs that in the sample's home, which is kept for a day. " +
			"Your own history and settings are neither read nor changed.",
		Example: "agent-history demo\nagent-history demo search \"redis timeout\"",
		Effect:  op.Saves,
	}, func(ctx context.Context, a *app.App, _ demoArgs) (tour, error) {
		env, err := demo.Enter(ctx, a.Env, true)
		if err != nil {
			return tour{}, err
		}
		sample := app.New(env, app.CLI)
		defer sample.Close()
		ix, err := sample.Index(ctx)
		if err != nil {
			return tour{}, err
		}
		sessions, err := ix.Sessions(ctx, index.Filter{})
		if err != nil || len(sessions) == 0 {
			return tour{}, err
		}
		return tour{Home: env.Home, Sessions: len(sessions), Stops: stops(terminal.ShortID(sessions[0].ID))}, nil
	})
}

// A tour says where the sample is, and what to try on it.
type tour struct {
	Home     string `json:"home"`
	Sessions int    `json:"sessions"`
	Stops    []stop `json:"try"`
}

type stop struct {
	Command string `json:"command"`
	Summary string `json:"summary"`
}

// stops picks the commands that show the sample well. id is its newest session.
func stops(id string) []stop {
	arguments := map[string]string{
		"search":         `"redis timeout"`,
		"fix":            `"connection pool timeout"`,
		"sessions":       "",
		"show":           id + " --tools",
		"handoff":        "",
		"analyze":        "",
		"report":         "",
		"rules":          "--all-projects",
		"skills suggest": "",
		"web":            "",
	}
	var list []stop
	for _, area := range areas() {
		for _, o := range area.Ops {
			if args, ok := arguments[o.Command]; ok {
				list = append(list, stop{strings.TrimSpace(program + " demo " + o.Command + " " + args), o.Summary})
			}
		}
	}
	return list
}

func (t tour) WriteText(p *terminal.Printer) {
	p.Printf("Built a sample of %s from five agents in %s\n", terminal.Bold(terminal.Plural(t.Sessions, "session")), t.Home)
	p.Printf("Put %s before any command to run it there:\n", terminal.Accent("demo"))
	for _, s := range t.Stops {
		p.Printf("\n  %s\n  %s\n", terminal.Dim("# "+s.Summary), terminal.Accent(s.Command))
	}
}
