package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
)

// Author returns the start of an entry that the caller saves in p: who they
// are, and what is checked out. agent is the name that they gave, if any.
func (a *App) Author(p project.Project, agent string) memory.Meta {
	if strings.TrimSpace(agent) == "" {
		agent = a.Pick(memory.Person, a.Client)
	}
	head := project.HeadOf(p.Root)
	return memory.Meta{Agent: agent, Branch: head.Branch, Commit: head.Commit}
}

// savedProjects returns the projects with saved memory that an argument names: by
// key, by name, or by the folder that they were last saved from.
func (a *App) savedProjects(ctx context.Context, arg string) (found []index.Project) {
	overviews, _ := a.Memory().Overviews(ctx) // a damaged store is reported by what reads it
	for _, o := range overviews {
		if o.ProjectKey == arg || strings.EqualFold(o.Project, arg) || !isWord(arg) && o.Root == project.Clean(a.Env.Abs(arg)) {
			found = append(found, index.Project{Key: o.ProjectKey, Name: o.Project, Root: o.Root})
		}
	}
	return found
}

// isWord reports whether a project argument could be a name.
func isWord(arg string) bool { return strings.Trim(arg, ".~") != "" && !strings.ContainsAny(arg, `/\`) }

// SavedProject returns the project whose saved memory an argument names, and
// what a result says about it.
func (a *App) SavedProject(ctx context.Context, arg string) (project.Project, view.Place, error) {
	if a.Surface != CLI && arg != "" {
		if err := a.CheckProjectFolder("project_path", arg); err != nil {
			return project.Project{}, view.Place{}, err
		}
	}
	p, err := a.Project(ctx, arg)
	if err != nil {
		return p, view.Place{}, err
	}
	paused, err := a.Memory().Paused(ctx, p)
	return p, view.Place{Project: p.Name, ProjectKey: p.Key, Paused: paused}, err
}

// ProjectToSave returns the project that an argument names, if it can be saved to.
// One that is known from its sessions or its memory needs no folder for that.
func (a *App) ProjectToSave(ctx context.Context, arg string) (project.Project, error) {
	p, _, err := a.SavedProject(ctx, arg)
	if err != nil || a.isGone(p, arg) {
		return p, err
	}
	return p, a.CheckProjectFolder(a.Pick("--project", "project_path"), a.folderOf(p, arg))
}

// ProjectToWrite returns the project that an argument names, if it has a folder for files.
func (a *App) ProjectToWrite(ctx context.Context, arg string) (project.Project, error) {
	p, _, err := a.SavedProject(ctx, arg)
	if err != nil {
		return p, err
	}
	return p, a.CheckProjectFolder(a.Pick("--project", "project_path"), a.folderOf(p, arg))
}

// isGone reports whether p, which arg names, has no folder on this machine.
func (a *App) isGone(p project.Project, arg string) bool {
	_, err := os.Stat(a.folderOf(p, arg))
	return arg != "" && errors.Is(err, fs.ErrNotExist) && !isFolder(p.Root)
}

// folderOf returns the folder that the caller means by arg, which names p.
func (a *App) folderOf(p project.Project, arg string) string {
	if isWord(arg) || arg == p.Key {
		return p.Root
	}
	return a.Env.Abs(arg)
}

// Withholds reports whether the caller is to get nothing of a paused project.
func (a *App) Withholds(place view.Place) bool { return place.Paused && a.Surface == MCP }

// CheckProjectFolder refuses what cannot be a project. A client that starts its
// servers in the home folder would otherwise pool all projects' memory there.
func (a *App) CheckProjectFolder(argument, dir string) error {
	const hint = "give the absolute path of the project's own folder"
	if !filepath.IsAbs(dir) {
		return fail.New(fail.Usage, "%s: %.200q is not an absolute path", argument, dir).Try(hint)
	}
	folder, err := os.Stat(dir)
	if err != nil || !folder.IsDir() {
		return fail.New(fail.Usage, "%s: %.200q is not an existing folder", argument, dir).Try(hint)
	}
	resolved, _ := filepath.EvalSymlinks(a.Env.Home) // without a home, nothing is above it
	for _, home := range []string{a.Env.Home, resolved} {
		for last := ""; filepath.IsAbs(home) && home != last; last, home = home, filepath.Dir(home) {
			if above, err := os.Stat(home); err == nil && os.SameFile(folder, above) {
				return fail.New(fail.Usage, "%s: %.200q is the home folder or above it, not a project", argument, dir).Try(hint)
			}
		}
	}
	return nil
}

// StartedInProject reports whether the working folder can be a project.
func (a *App) StartedInProject() bool { return a.CheckProjectFolder("", a.Env.Dir) == nil }

// LacksProject reports whether an agent has left the project to a server that
// was started outside any, as editors start theirs.
func (a *App) LacksProject(arg string) bool {
	return (arg == "" || arg == ".") && a.Surface == MCP && !a.StartedInProject()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
