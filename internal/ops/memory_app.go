package ops

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
)

// Memory returns the store of what people and agents have saved.
func (a *App) Memory() *memory.Store {
	store, _ := Keep(a, func() (*memory.Store, error) { // opening touches no file, and cannot fail
		return memory.Open(memory.Options{Dir: a.Env.DataDir(), Now: a.Env.Now, Unmasked: !a.Env.Redact()}), nil
	})
	return store
}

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

// handoffProject is the argument that names the project of a handoff. A tool
// must be told the path, since its server may run anywhere.
type handoffProject struct {
	Project string `json:"project_path" flag:"project" required:"tool" help:"a path or a project's name (default: the working folder)" toolhelp:"absolute"`
}

// read returns the project, and what a result says about it.
func (in handoffProject) read(ctx context.Context, app *App) (project.Project, view.Place, error) {
	if app.Surface != CLI && in.Project != "" {
		if err := app.checkProjectFolder("project_path", in.Project); err != nil {
			return project.Project{}, view.Place{}, err
		}
	}
	p, err := app.Project(ctx, in.Project)
	if err != nil {
		return p, view.Place{}, err
	}
	paused, err := app.Memory().Paused(ctx, p)
	return p, view.Place{Project: p.Name, ProjectKey: p.Key, Paused: paused}, err
}

// write returns the project to save to.
func (in handoffProject) write(ctx context.Context, app *App) (project.Project, error) {
	p, _, err := in.read(ctx, app)
	if err != nil {
		return p, err
	}
	dir := app.Env.Abs(in.Project)
	if isWord(in.Project) || in.Project == p.Key {
		dir = p.Root
	}
	return p, app.checkProjectFolder(app.Pick("--project", "project_path"), dir)
}

// withholds reports whether the caller is to get nothing of a paused project.
func (a *App) withholds(place view.Place) bool { return place.Paused && a.Surface == MCP }

// checkProjectFolder refuses what cannot be a project. A client that starts its
// servers in the home folder would otherwise pool all projects' memory there.
func (a *App) checkProjectFolder(argument, dir string) error {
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

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// bases holds, by project key, the handoff that a connection last got or saved.
type bases struct{ sync.Map }

func (a *App) bases() *bases {
	b, _ := Keep(a, func() (*bases, error) { return &bases{}, nil })
	return b
}

// Delivered notes that the caller was given the latest handoff of p, or with nil
// told that there is none. Their next handoff is based on it.
func (a *App) Delivered(p project.Project, latest *memory.Revision) {
	id := memory.NoBase
	if latest != nil {
		id = latest.ID
	}
	a.bases().Store(p.Key, id)
}

// base returns what Delivered noted, or "".
func (a *App) base(ctx context.Context, p project.Project) string {
	stored, _ := a.bases().Load(p.Key)
	id, _ := stored.(string)
	if id == "" || id == memory.NoBase {
		return id
	}
	if _, err := a.Memory().Handoff(ctx, p, id); fail.KindOf(err) == fail.NotFound {
		return memory.NoBase // it has been purged since
	}
	return id
}
