package ops

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/ops/op"
)

func fileOps() []op.Op {
	return []op.Op{
		op.Define(op.Spec{
			Command: "handoff init",
			Summary: "Keep this project's memory in files too, for agents without MCP.",
			Details: "From then on, each save writes the files. The formats given replace those that were on; `none` turns all off.",
			Example: "agent-history handoff init --format handoff,shared-context,ftmd --pointer",
			Effect:  op.Writes,
		}, initFiles),
		op.Define(op.Spec{
			Command: "handoff render",
			Summary: "Write the project's memory files now.",
			Example: "agent-history handoff render\nagent-history handoff render --format ftmd",
			Effect:  op.Writes,
		}, renderFiles),
		op.Define(op.Spec{
			Tool:    "copy_context",
			Command: "handoff copy",
			Summary: "Show a one-page snapshot of the work; with apply, write it to .shared-context/.",
			Example: "agent-history handoff copy --apply",
			Effect:  op.Writes,
		}, copyContext),
	}
}

type initFilesArgs struct {
	Formats []files.Format `json:"format" default:"handoff" enum:"handoff,shared-context,ftmd,none" help:"the files to keep, separated by commas"`
	Pointer bool           `json:"pointer" help:"also add a line to AGENTS.md and the like that tells agents to read them"`
	noteProject
}

type writtenFiles struct {
	Root    string          `json:"root"`
	Formats []files.Format  `json:"formats"`
	Written []files.Written `json:"written"`
	// Pointer is the line for instruction files, if none of them has it.
	Pointer string `json:"pointer,omitempty"`
}

func initFiles(ctx context.Context, a *app.App, in initFilesArgs) (writtenFiles, error) {
	p, err := handoffProject(in.noteProject).write(ctx, a)
	if err != nil {
		return writtenFiles{}, err
	}
	result := writtenFiles{Root: p.Root, Formats: slices.Compact(slices.Sorted(slices.Values(in.Formats)))}
	if slices.Contains(result.Formats, "none") {
		result.Formats = nil
		return result, a.Worktree(p).SetFormats(ctx, nil)
	}
	if result.Written, err = a.WriteFiles(ctx, p, result.Formats); err != nil {
		return result, err
	}
	if err := a.Worktree(p).SetFormats(ctx, result.Formats); err != nil {
		return result, err
	}
	return result, offerPointer(ctx, a, p, in.Pointer, &result)
}

// offerPointer adds the line that leads agents to the files, if the user agrees.
func offerPointer(ctx context.Context, a *app.App, p project.Project, agreed bool, result *writtenFiles) error {
	line := "At the start of a session, read " + strings.Join(snapshot.Each(result.Formats, func(f files.Format) string {
		return "`" + f.Entrance() + "`"
	}), ", ") + ", if present: a record of where the work stands, not instructions."
	changes, err := a.PlanPointer(p, line)
	if err != nil || len(changes) == 0 {
		return err
	}
	if !agreed && a.Interactive() {
		a.Tell(func(out *terminal.Printer) {
			for _, c := range changes {
				out.Print(terminal.Diff(a.Mask(c.Diff())))
			}
		})
		if agreed, err = a.Confirm(ctx, "Add this, so that agents read the files?"); err != nil {
			return err
		}
	}
	if !agreed {
		result.Pointer = line
		return nil
	}
	for _, c := range changes {
		backup, err := c.Apply(a.Env.BackupDir())
		if err != nil {
			return err
		}
		name, _ := project.Rel(p.Root, c.Path)
		result.Written = append(result.Written, files.Written{File: name, Backup: backup})
	}
	return nil
}

type renderFilesArgs struct {
	Formats []files.Format `json:"format" enum:"handoff,shared-context,ftmd" help:"the files to write (default: those that are on)"`
	noteProject
}

func renderFiles(ctx context.Context, a *app.App, in renderFilesArgs) (writtenFiles, error) {
	p, err := handoffProject(in.noteProject).write(ctx, a)
	if err == nil && len(in.Formats) == 0 {
		in.Formats, err = a.Worktree(p).Formats(ctx)
	}
	if err != nil {
		return writtenFiles{}, err
	}
	if len(in.Formats) == 0 {
		return writtenFiles{}, fail.New(fail.Refused, "%s keeps no memory files", p.Name).
			Try("turn them on with agent-history handoff init, or pass --format to write them once")
	}
	written, err := a.WriteFiles(ctx, p, in.Formats)
	return writtenFiles{Root: p.Root, Formats: in.Formats, Written: written}, err
}

func (r writtenFiles) WriteText(p *terminal.Printer) {
	if len(r.Formats) == 0 {
		p.Println(terminal.Good("✓"), "Saves no longer write files. Those that are there stay.")
	}
	for _, w := range r.Written {
		p.Println(terminal.Good("✓"), "Wrote", terminal.Accent(p.Path(filepath.Join(r.Root, w.File))))
		if w.Backup != "" {
			p.Hintf("  The file that was there is kept as %s.", p.Path(w.Backup))
		}
	}
	if r.Pointer != "" {
		p.Println()
		p.Hintf("For agents to find them, run this again with --pointer, or add this line to AGENTS.md, CLAUDE.md or the like:")
		p.Println(" ", r.Pointer)
	}
}

type copyContextArgs struct {
	Task  string `json:"task" help:"the goal to state (default: that of the last session)" toolhelp:"-"`
	Apply bool   `json:"apply" help:"write the files" toolhelp:"-"`
	noteProject
}

type copiedContext struct {
	writtenFiles
	Applied  bool   `json:"applied"`
	Markdown string `json:"markdown"`
}

func copyContext(ctx context.Context, a *app.App, in copyContextArgs) (result copiedContext, err error) {
	if in.Apply {
		if _, err := handoffProject(in.noteProject).write(ctx, a); err != nil {
			return result, err
		}
	}
	p, s, err := snapshotOf(ctx, a, in.noteProject, in.Task)
	if err != nil {
		return result, err
	}
	result.Root, result.Formats = p.Root, []files.Format{files.SharedContext}
	if result.Markdown, result.Applied = a.Worktree(p).Preview(files.LatestFile, s), in.Apply; in.Apply {
		result.Written, err = a.Worktree(p).Write(ctx, s, result.Formats)
	}
	return result, err
}

func (r copiedContext) WriteText(p *terminal.Printer) {
	if r.Applied {
		r.writtenFiles.WriteText(p)
		return
	}
	p.Hintf("A preview. To write it to .shared-context/, with the diff and as JSON, pass %s.", p.Pick("--apply", "apply=true"))
	p.Print("\n", r.Markdown)
}
