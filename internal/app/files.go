package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/snapshot"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/rules/instructions"
)

// Worktree returns the memory files of p.
func (a *App) Worktree(p project.Project) files.Worktree {
	return files.Worktree{Env: a.Env, Store: a.Memory(), Project: p}
}

// ImportFiles takes in the memory files that others wrote. Trouble costs only those.
func (a *App) ImportFiles(ctx context.Context, p project.Project) {
	if err := a.Worktree(p).Import(ctx); err != nil {
		a.Notef("The project's memory files were not read: %v", err)
	}
}

// WriteFiles writes the state of the work on p in the given formats.
func (a *App) WriteFiles(ctx context.Context, p project.Project, formats []files.Format) (written []files.Written, err error) {
	// The state is read under the lock too, or an older one could replace a newer.
	err = safefile.Exclusively(ctx, a.Env.DataDir(), func() error {
		s, err := a.Snapshot(ctx, p, "")
		if err == nil {
			written, err = a.Worktree(p).Write(ctx, s, formats)
		}
		return err
	})
	return written, err
}

// RenderSaved follows a save, which stands whatever becomes of the files.
func (a *App) RenderSaved(ctx context.Context, p project.Project) {
	formats, err := a.Worktree(p).Formats(ctx)
	if len(formats) > 0 && isFolder(p.Root) {
		var written []files.Written
		written, err = a.WriteFiles(ctx, p, formats)
		for _, w := range written {
			if w.Backup != "" {
				a.Notef("What others wrote in %s was imported as far as it can be. The whole file is kept as %s.", w.File, w.Backup)
			}
		}
	}
	if err != nil {
		a.Notef("It is saved, but not in every file: %v", err)
	}
}

// InitFiles turns on the memory files of the given formats, and writes them. The
// format "none" turns all off.
func (a *App) InitFiles(ctx context.Context, arg string, formats []files.Format, pointer bool) (files.Report, error) {
	p, err := a.ProjectToWrite(ctx, arg)
	if err != nil {
		return files.Report{}, err
	}
	result := files.Report{Root: p.Root, Formats: slices.Compact(slices.Sorted(slices.Values(formats)))}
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
	return result, a.offerPointer(ctx, p, pointer, &result)
}

// offerPointer adds the line that leads agents to the files, if the user agrees.
func (a *App) offerPointer(ctx context.Context, p project.Project, agreed bool, result *files.Report) error {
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
		if agreed, err = a.Confirm(ctx, a.Env.Lang.Text("Add this, so that agents read the files?")); err != nil {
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

// pointerTargets returns the instruction file that each agent reads. Only an agent
// that falls back to no other's gets a new one: none that would hide a file, now
// or later, unless that agent is installed.
func pointerTargets(layout instructions.Layout) (paths []string) {
	for _, source := range layout.Agents() {
		path := layout.Target(source, instructions.Project)
		_, err := os.Lstat(path)
		_, costs := layout.Opening(path)
		worthCreating := agent.Of(source).Instructions.Standard && (len(costs) == 0 || layout.Installed(source))
		if err == nil || worthCreating {
			paths = append(paths, path)
		}
	}
	// Those who come with .shared-context/ look for the line here. It is a file or a folder.
	rules := filepath.Join(layout.Project.Root, ".clinerules")
	switch info, err := os.Stat(rules); {
	case err == nil && !info.IsDir():
		paths = append(paths, rules)
	case err == nil || layout.Installed("cline"):
		paths = append(paths, filepath.Join(rules, "agent-history-handoff.md"))
	}
	return paths
}

// planPointer plans the line for each instruction file.
func (a *App) planPointer(p project.Project, line string) (changes []safefile.Change, err error) {
	layout := instructions.Layout{Env: a.Env, Project: p}
	for _, path := range pointerTargets(layout) {
		_, err := os.Lstat(path)
		missing := err != nil
		opening, _ := layout.Opening(path) // the diff shows it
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
