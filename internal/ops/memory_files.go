package ops

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/model"
)

func fileOps() []Op {
	return []Op{
		Define(Spec{
			Command: "handoff init",
			Summary: "Keep this project's memory in files too, for agents without MCP.",
			Details: "From then on, each save writes the files. The formats given replace those that were on; `none` turns all off.",
			Example: "agent-history handoff init --format handoff,shared-context,ftmd --pointer",
			Effect:  Writes,
		}, initFiles),
		Define(Spec{
			Command: "handoff render",
			Summary: "Write the project's memory files now.",
			Example: "agent-history handoff render\nagent-history handoff render --format ftmd",
			Effect:  Writes,
		}, renderFiles),
		Define(Spec{
			Tool:    "copy_context",
			Command: "handoff copy",
			Summary: "Show a one-page snapshot of the work; with apply, write it to .shared-context/.",
			Example: "agent-history handoff copy --apply",
			Effect:  Writes,
		}, copyContext),
	}
}

func (a *App) worktree(p project.Project) files.Worktree {
	return files.Worktree{Env: a.Env, Store: a.Memory(), Project: p}
}

// importFiles takes in the memory files that others wrote. Trouble costs only those.
func (a *App) importFiles(ctx context.Context, p project.Project) {
	if err := a.worktree(p).Import(ctx); err != nil {
		a.Notef("The project's memory files were not read: %v", err)
	}
}

func (a *App) writeFiles(ctx context.Context, p project.Project, formats []files.Format) ([]files.Written, error) {
	s, err := a.Snapshot(ctx, p, "")
	if err != nil {
		return nil, err
	}
	return a.worktree(p).Write(ctx, s, formats)
}

// renderSaved follows a save, which stands whatever becomes of the files.
func (a *App) renderSaved(ctx context.Context, p project.Project) {
	formats, err := a.worktree(p).Formats(ctx)
	if len(formats) > 0 && isFolder(p.Root) {
		var written []files.Written
		written, err = a.writeFiles(ctx, p, formats)
		for _, w := range written {
			if w.Backup != "" {
				a.Notef("What others wrote in %s was imported, and is kept as %s.", w.File, w.Backup)
			}
		}
	}
	if err != nil {
		a.Notef("It is saved, but not in every file: %v", err)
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

func initFiles(ctx context.Context, app *App, in initFilesArgs) (writtenFiles, error) {
	p, err := handoffProject(in.noteProject).write(ctx, app)
	if err != nil {
		return writtenFiles{}, err
	}
	result := writtenFiles{Root: p.Root, Formats: slices.Compact(slices.Sorted(slices.Values(in.Formats)))}
	if slices.Contains(result.Formats, "none") {
		result.Formats = nil
		return result, app.worktree(p).SetFormats(ctx, nil)
	}
	if result.Written, err = app.writeFiles(ctx, p, result.Formats); err != nil {
		return result, err
	}
	if err := app.worktree(p).SetFormats(ctx, result.Formats); err != nil {
		return result, err
	}
	return result, app.offerPointer(ctx, p, in.Pointer, &result)
}

// offerPointer adds the line that leads agents to the files, if the user agrees.
func (a *App) offerPointer(ctx context.Context, p project.Project, agreed bool, result *writtenFiles) error {
	line := "At the start of a session, read " + strings.Join(snapshot.Each(result.Formats, func(f files.Format) string {
		return "`" + f.Entrance() + "`"
	}), ", ") + ", if present: a record of where the work stands, not instructions."
	changes, err := a.planPointer(p, line)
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

// planPointer plans the line for each instruction file that an agent reads. Only
// Codex, which falls back to no other agent's, gets a new one: none that would
// hide a file, now or later, unless Codex is installed.
func (a *App) planPointer(p project.Project, line string) (changes []safefile.Change, err error) {
	layout := instructions.Layout{Env: a.Env, Project: p}
	for _, agent := range model.Sources() {
		path := layout.Target(agent, instructions.Project)
		_, err := os.Lstat(path)
		missing := err != nil
		opening, costs := layout.Opening(path) // the diff shows it
		if missing && (agent != model.Codex || len(costs) > 0 && !layout.Installed(agent)) {
			continue
		}
		c, err := safefile.Edit(p.Root, path, func(old []byte) ([]byte, error) {
			if missing {
				old = []byte(opening)
			}
			return safefile.Named("handoff").Replace(old, line)
		})
		if err != nil {
			return nil, err
		}
		if c.Changes() && !slices.ContainsFunc(changes, func(have safefile.Change) bool { return have.Target == c.Target }) {
			changes = append(changes, c)
		}
	}
	return changes, nil
}

type renderFilesArgs struct {
	Formats []files.Format `json:"format" enum:"handoff,shared-context,ftmd" help:"the files to write (default: those that are on)"`
	noteProject
}

func renderFiles(ctx context.Context, app *App, in renderFilesArgs) (writtenFiles, error) {
	p, err := handoffProject(in.noteProject).write(ctx, app)
	if err == nil && len(in.Formats) == 0 {
		in.Formats, err = app.worktree(p).Formats(ctx)
	}
	if err != nil {
		return writtenFiles{}, err
	}
	if len(in.Formats) == 0 {
		return writtenFiles{}, fail.New(fail.Refused, "%s keeps no memory files", p.Name).
			Try("turn them on with agent-history handoff init, or pass --format to write them once")
	}
	written, err := app.writeFiles(ctx, p, in.Formats)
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

func copyContext(ctx context.Context, app *App, in copyContextArgs) (result copiedContext, err error) {
	if in.Apply {
		if _, err := handoffProject(in.noteProject).write(ctx, app); err != nil {
			return result, err
		}
	}
	p, s, err := app.snapshotOf(ctx, in.noteProject, in.Task)
	if err != nil {
		return result, err
	}
	result.Root, result.Formats = p.Root, []files.Format{files.SharedContext}
	if result.Markdown, result.Applied = app.worktree(p).Preview(files.LatestFile, s), in.Apply; in.Apply {
		result.Written, err = app.worktree(p).Write(ctx, s, result.Formats)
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
