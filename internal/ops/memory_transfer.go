package ops

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/transfer"
)

// transferOps returns export and import, each also as a subcommand of handoff.
func transferOps() []op.Op {
	var ops []op.Op
	for _, parent := range []string{"", "handoff "} {
		ops = append(ops, op.Define(op.Spec{
			Command: parent + "export",
			Summary: "Write saved handoffs, checkpoints and notes as JSON Lines.",
			Details: "With `--sessions`, your sessions go too, and the export is compressed with zstd. " +
				"`--all --sessions` is a complete backup: it also holds what is forgotten, paused and excluded.",
			Example: fmt.Sprintf("agent-history %[1]sexport --all -o memory.jsonl\nssh box agent-history %[1]sexport --all --sessions | agent-history %[1]simport -", parent),
			Effect:  op.Writes,
		}, exportMemory), op.Define(op.Spec{
			Command: parent + "import",
			Summary: "Add what an export holds and this machine lacks.",
			Details: "The whole file is checked and masked before anything is stored. Dates, agents and commits are kept, " +
				"nothing is added twice, and paused projects stay paused. What this machine exported comes back as its own.",
			Example: fmt.Sprintf("agent-history %[1]simport memory.jsonl --dry-run\nagent-history %[1]simport shop.jsonl --path ~/src/shop", parent),
			Effect:  op.Saves,
		}, importMemory))
	}
	return ops
}

type exportArgs struct {
	handoffProject
	All      bool   `json:"all" help:"every project, and the global notes"`
	Sessions bool   `json:"sessions" help:"the sessions too"`
	Output   string `json:"output" short:"o" complete:"file" help:"the file to write, readable by you alone (default: standard output)"`
}

func exportMemory(ctx context.Context, a *app.App, in exportArgs) (op.Result, error) {
	var opts transfer.ExportOptions
	if in.All && in.Project != "" {
		return nil, fail.New(fail.Usage, "--all and --project exclude each other")
	}
	if !in.All {
		p, _, err := a.SavedProject(ctx, in.Project)
		if err != nil {
			return nil, err
		}
		opts.Project = &p
	}
	var file bytes.Buffer
	out, piped := a.Env.Stdout, in.Output == "" || in.Output == "-"
	if !piped {
		out = &file
	}
	if in.Sessions && piped && terminal.IsTerminal(out) {
		return nil, fail.New(fail.Usage, "an export with sessions is compressed, and not for a terminal").Try("pipe it, or give -o FILE")
	}
	counts, err := a.Export(ctx, out, opts, in.Sessions)
	if err != nil {
		return nil, err
	}
	if counts == (transfer.Counts{}) && !in.All {
		a.Notef("nothing is saved for %s; --all exports every project", opts.Project.Key)
	}
	if piped {
		return op.Done{}, nil
	}
	path := a.Env.Abs(in.Output)
	return transfer.Exported{File: path, Exported: counts}, a.WriteExport(path, file.Bytes())
}

type importArgs struct {
	File    string `json:"-" arg:"FILE" complete:"file" help:"an export, or - for standard input"`
	Path    string `json:"path" complete:"dir" help:"file the export's project under the project in this folder"`
	Into    string `json:"project" help:"the same as --path, also by name"`
	Restore bool   `json:"restore" help:"take a backup of another machine as this one's own, as when it replaces that one"`
	DryRun  bool   `json:"dry_run" help:"check it and count, but store nothing"`
}

func importMemory(ctx context.Context, a *app.App, in importArgs) (transfer.Imported, error) {
	opts := transfer.ImportOptions{DryRun: in.DryRun, Restore: in.Restore}
	if in.Path != "" {
		in.Into = a.Env.Abs(in.Path)
		if err := a.CheckProjectFolder("--path", in.Into); err != nil {
			return transfer.Imported{}, err
		}
	}
	if in.Into != "" {
		p, err := a.ProjectToSave(ctx, in.Into)
		if err != nil {
			return transfer.Imported{}, err
		}
		opts.Into = &p
	}
	name, source := "standard input", a.Env.Stdin
	if in.File != "-" {
		f, err := os.Open(a.Env.Abs(in.File))
		if err != nil {
			return transfer.Imported{}, fail.New(fail.NotFound, "cannot import: %w", err)
		}
		defer f.Close()
		name, source = in.File, f
	}
	imported, err := a.Import(ctx, source, opts)
	if err != nil {
		return transfer.Imported{}, fmt.Errorf("import %s: %w", name, err)
	}
	return imported, nil
}
