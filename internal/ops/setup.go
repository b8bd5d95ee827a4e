package ops

import (
	"context"
	"os"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/rules"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/internal/setup"
	"github.com/agent-history/agent-history/internal/setup/doctor"
)

func setupArea() op.Area {
	return op.Area{Name: "setup", Title: "Setup", Ops: translated([]op.Op{setupOp(), doctorOp()})}
}

type setupArgs struct {
	Yes         bool     `json:"yes" short:"y" help:"ask nothing; leaves out the optional hooks, and what you declined before"`
	Clients     []string `json:"clients" flag:"client" complete:"client" help:"only this client, found or not"`
	NoHooks     bool     `json:"no_hooks" help:"do without hooks, now and in later runs"`
	AllHooks    bool     `json:"all_hooks" help:"also add the re-read guard and the fix, stop and prompt hooks"`
	Toolsets    string   `json:"toolsets" complete:"toolset" help:"the tools that agents are offered: lean (the default), all, or others as for serve"`
	DryRun      bool     `json:"dry_run" help:"show the changes, and make none"`
	Remove      bool     `json:"remove" help:"take out all that setup added"`
	PrintConfig bool     `json:"print_config" help:"print the settings for you to add, and change nothing"`
	Reset       bool     `json:"reset" help:"forget what you declined"`
}

type setupResult struct {
	setup.Report
	Index *app.Inventory `json:"index,omitempty"`
}

func (r setupResult) WriteText(p *terminal.Printer) {
	r.WriteChanges(p)
	if r.Index != nil {
		p.Println()
		r.Index.WriteText(p)
	}
	r.WriteAdvice(p)
}

func setupOp() op.Op {
	return op.Define(op.Spec{
		Command: "setup",
		Summary: "Connect the agents and editors on this machine, and build the index.",
		Details: "It shows what it would change and asks first. Each file is backed up, keeps its comments and order, " +
			"and is given back as it was by --remove. A file that cannot be parsed is left alone, and the exit code is then 1.",
		Example: "agent-history setup\nagent-history setup --yes --client codex --all-hooks\nagent-history setup --remove",
		Effect:  op.Writes,
	}, runSetup)
}

func runSetup(ctx context.Context, a *app.App, in setupArgs) (result setupResult, err error) {
	request := setup.Request{
		Remove: in.Remove, DryRun: in.DryRun, PrintConfig: in.PrintConfig,
		NoHooks: in.NoHooks, AllHooks: in.AllHooks, Reset: in.Reset,
	}
	if request.Clients, err = setup.ParseClients(in.Clients); err != nil {
		return result, err
	}
	if request.Toolsets, err = ParseToolsets(in.Toolsets); err != nil {
		return result, err
	}
	if err := request.Check(); err != nil {
		return result, err
	}
	switch {
	case in.Yes || in.DryRun || in.PrintConfig:
	case a.Interactive():
		request.Person = a
	case !in.Remove: // which touches nothing but what we added
		return result, fail.New(fail.Refused, "setup asks before it changes your agents' settings, and there is no terminal to ask on").
			Try("pass --yes to go ahead, or --dry-run to see the changes")
	}
	installer, err := setup.New(ctx, a.Env, a.Memory())
	if err != nil {
		return result, err
	}
	if result.Report, err = installer.Run(ctx, request); err != nil || !result.Applied || in.Remove {
		return result, err
	}
	// The settings have changed, and the user must hear of that whatever the index does.
	if inventory, err := a.Refresh(ctx, false); err != nil {
		a.Notef("The index was not built: %s", fail.Explain(fail.In(a.Env.Lang, err)))
	} else {
		result.Index = &inventory
	}
	return result, nil
}

type doctorArgs struct {
	Fix         bool   `json:"fix" help:"connect or update the clients that you have not declined, and make our folder private"`
	Yes         bool   `json:"yes" short:"y" help:"accepted with --fix, which never asks"`
	CheckUpdate bool   `json:"check_update" help:"also ask GitHub whether there is a newer release; nothing else in doctor connects"`
	Project     string `json:"project" complete:"dir" help:"the folder whose memory files to check; by default the working folder"`
}

func doctorOp() op.Op {
	return op.Define(op.Spec{
		Command: "doctor",
		Summary: "Check the clients, the history, the stores and the project's memory files.",
		Details: "Each problem comes with its fix. The exit code is 1 if something is broken, and 0 for warnings.",
		Example: "agent-history doctor\nagent-history doctor --fix",
		Effect:  op.Writes,
	}, runDoctor)
}

// runDoctor goes on past whatever fails: those failures are its result.
func runDoctor(ctx context.Context, a *app.App, in doctorArgs) (doctor.Report, error) {
	report := doctor.Report{Version: a.Env.Version, Lang: a.Env.Lang}
	if in.Fix {
		_ = a.SalvageMemory(ctx) // if it fails, the check below finds the damage
	}
	if _, err := os.Stat(a.Env.IndexPath()); err == nil && in.Fix {
		if err := a.Salvage(ctx); err != nil {
			report.Fail("index", err, a.Env.Lang.Text("put that right, and run `agent-history doctor --fix` again"))
		}
	}
	ix, err := a.StoredIndex(ctx)
	sound := report.CheckIndex(ctx, a.Env, ix, err)
	saved := report.CheckSaved(ctx, a.Memory())
	report.CheckPrivacy(a.Env, in.Fix)
	if saved {
		installer, err := setup.New(ctx, a.Env, a.Memory())
		if err == nil {
			err = report.CheckClients(ctx, a.Env, installer, in.Fix)
		}
		if err != nil {
			report.Fail("clients", err, a.Env.Lang.Text("run `agent-history setup`"))
		}
	}
	if sound && saved { // a damaged index is not written to
		if inventory, err := a.Refresh(ctx, false); err != nil {
			report.Fail("history", err, a.Env.Lang.Text("run `agent-history refresh` once that is put right"))
		} else {
			sources := make([]doctor.Source, len(inventory.Sources))
			for i, source := range inventory.Sources {
				sources[i] = doctor.Source(source)
			}
			report.CheckSources(sources)
			report.CheckExclusions(inventory.UnmatchedExclusions)
		}
	}
	here := project.Of(a.Env.Abs(in.Project), "")
	survey, err := rules.Survey(ctx, instructions.Layout{Env: a.Env, Project: here})
	if err != nil {
		return report, err
	}
	report.CheckMemory(survey)
	if saved {
		report.CheckHandoffFiles(ctx, a.Worktree(here))
	}
	if in.CheckUpdate {
		report.CheckUpdate(ctx, a.Env)
	}
	report.FindUnread(a.Env)
	report.Measure()
	return report, ctx.Err()
}
