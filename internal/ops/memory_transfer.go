package ops

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/memory/view"
	"github.com/agent-history/agent-history/internal/transfer"
)

// transferOps returns export and import, each also as a subcommand of handoff.
func transferOps() []Op {
	var ops []Op
	for _, parent := range []string{"", "handoff "} {
		ops = append(ops, Define(Spec{
			Command: parent + "export",
			Summary: "Write saved handoffs, checkpoints and notes as JSON Lines.",
			Details: "With `--sessions`, your sessions go too, and the export is compressed with zstd.",
			Example: fmt.Sprintf("agent-history %[1]sexport --all -o memory.jsonl\nssh box agent-history %[1]sexport --all --sessions | agent-history %[1]simport -", parent),
			Effect:  Writes,
		}, exportMemory), Define(Spec{
			Command: parent + "import",
			Summary: "Add what an export holds and this machine lacks.",
			Details: "The whole file is checked and masked before anything is stored. Dates, agents and commits are kept, " +
				"nothing is added twice, and paused projects stay paused.",
			Example: fmt.Sprintf("agent-history %[1]simport memory.jsonl --dry-run\nagent-history %[1]simport shop.jsonl --path ~/src/shop", parent),
			Effect:  Saves,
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

func exportMemory(ctx context.Context, app *App, in exportArgs) (Result, error) {
	opts := transfer.ExportOptions{Now: app.Env.Now(), Machine: app.Env.Machine(), Unmasked: !app.Env.Redact(), Notef: app.Notef}
	if in.All && in.Project != "" {
		return nil, fail.New(fail.Usage, "--all and --project exclude each other")
	}
	if !in.All {
		p, _, err := in.read(ctx, app)
		if err != nil {
			return nil, err
		}
		opts.Project = &p
	}
	var file bytes.Buffer
	out, piped := app.Env.Stdout, in.Output == "" || in.Output == "-"
	if !piped {
		out = &file
	}
	if in.Sessions {
		if piped && terminal.IsTerminal(out) {
			return nil, fail.New(fail.Usage, "an export with sessions is compressed, and not for a terminal").Try("pipe it, or give -o FILE")
		}
		var err error
		if opts.Sessions, err = app.Index(ctx); err != nil {
			return nil, err
		}
	}
	counts, err := transfer.Export(ctx, out, app.Memory(), opts)
	if err != nil {
		return nil, err
	}
	if counts == (transfer.Counts{}) && !in.All {
		app.Notef("nothing is saved for %s; --all exports every project", opts.Project.Key)
	}
	if piped {
		return Done{}, nil
	}
	path := app.Env.Abs(in.Output)
	return view.Exported{File: path, Exported: counts}, app.writeExport(path, file.Bytes())
}

// writeExport replaces the file at path, after backing it up unless it is an export.
func (a *App) writeExport(path string, data []byte) error {
	change, err := safefile.Write("", path, data)
	if err != nil {
		return err
	}
	change.Mode = 0o600
	return a.replaceFile(path, change, transfer.IsExport)
}

type importArgs struct {
	File   string `json:"-" arg:"FILE" complete:"file" help:"an export, or - for standard input"`
	Path   string `json:"path" complete:"dir" help:"file the export's project under the project in this folder"`
	Into   string `json:"project" help:"the same as --path, also by name"`
	DryRun bool   `json:"dry_run" help:"check it and count, but store nothing"`
}

// importer returns an importer that follows the user's settings. The index is
// refreshed first, so that it knows which sessions are this machine's.
func (a *App) importer(ctx context.Context, opts index.ImportOptions) (*index.Importer, error) {
	ix, err := a.Index(ctx)
	if err != nil {
		return nil, err
	}
	reading, err := a.RefreshOptions(ctx)
	opts.Unmasked, opts.Exclude = reading.Unmasked, reading.Exclude
	return ix.NewImporter(opts), err
}

func importMemory(ctx context.Context, app *App, in importArgs) (view.Imported, error) {
	opts := transfer.ImportOptions{DryRun: in.DryRun, Scratch: app.Env.Temp, Notef: app.Notef}
	opts.Sessions = func(ctx context.Context) (*index.Importer, error) {
		how := index.ImportOptions{DryRun: in.DryRun}
		if opts.Into != nil {
			how.Into = opts.Into.Key
		}
		return app.importer(ctx, how)
	}
	if in.Path != "" {
		in.Into = app.Env.Abs(in.Path)
		if err := app.checkProjectFolder("--path", in.Into); err != nil {
			return view.Imported{}, err
		}
	}
	if in.Into != "" {
		p, err := handoffProject{in.Into}.write(ctx, app)
		if err != nil {
			return view.Imported{}, err
		}
		opts.Into = &p
	}
	name, source := "standard input", app.Env.Stdin
	if in.File != "-" {
		f, err := os.Open(app.Env.Abs(in.File))
		if err != nil {
			return view.Imported{}, fail.New(fail.NotFound, "cannot import: %w", err)
		}
		defer f.Close()
		name, source = in.File, f
	}
	imported, err := transfer.Import(ctx, source, app.Memory(), opts)
	if err != nil {
		return view.Imported{}, fmt.Errorf("import %s: %w", name, err)
	}
	return view.Imported{Imported: imported}, nil
}
