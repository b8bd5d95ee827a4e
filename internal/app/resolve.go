package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// PathIn makes a path absolute: from the top of the project named, or without
// one, from the working folder.
func (a *App) PathIn(ctx context.Context, project, path string) (string, error) {
	if isForeignPath(path) {
		return path, nil
	}
	if project == "" || filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
		return a.Env.Abs(path), nil
	}
	p, err := a.Project(ctx, project)
	return filepath.Join(p.Root, path), err
}

// FileIn returns a file's path from the root of p. A person in a subfolder names
// files from there, and an agent from the root.
func (a *App) FileIn(p project.Project, file string) string {
	if file == "" {
		return ""
	}
	if rel, inside := project.Rel(p.Root, a.Env.Abs(file)); inside && a.Surface == CLI {
		return rel
	}
	rel, _ := project.Rel(p.Root, file)
	return rel
}

// Session finds the session that an id, or the start of one, names, and reads it
// up to its last line. Where the id is ambiguous, the preferred sources settle it.
func (a *App) Session(ctx context.Context, id string, preferred Sources) (*index.Index, model.Session, error) {
	ix, err := a.FreshIndex(ctx)
	if err != nil {
		return nil, model.Session{}, err
	}
	session, err := ix.Session(ctx, strings.TrimSpace(id), preferred...)
	if fail.KindOf(err) == fail.NotFound && a.Surface == MCP {
		err = fail.New(fail.NotFound, "%w", err).Try("list_sessions and search_history give ids")
	}
	return ix, session, err
}

// sourceFilter picks those of the sources that are turned on.
func (a *App) sourceFilter(sources Sources) (f index.Filter, _ error) {
	enabled, err := agent.Enabled(a.Env)
	if err != nil {
		return f, err
	}
	f.Sources = slices.DeleteFunc(enabled, func(s model.Source) bool { return !sources.Has(s) })
	switch len(f.Sources) {
	case 0:
		return f, fail.New(fail.Usage, "AGENT_HISTORY_SOURCES leaves out %s", sources[0]).Try("add it there, or unset the variable")
	case len(model.Sources()):
		f.Sources = nil
	}
	return f, nil
}

// Filter refreshes the index, and returns it with the filter for the usual
// arguments. An empty project means all projects. For dates, see [App.Period].
func (a *App) Filter(ctx context.Context, sources Sources, project string) (*index.Index, index.Filter, error) {
	f, err := a.sourceFilter(sources)
	if err != nil {
		return nil, f, err
	}
	return a.inProject(ctx, f, project)
}

// inProject refreshes the index, and returns it with f narrowed to a project, if
// one is named.
func (a *App) inProject(ctx context.Context, f index.Filter, project string) (*index.Index, index.Filter, error) {
	ix, err := a.Index(ctx)
	if err != nil || strings.TrimSpace(project) == "" {
		return ix, f, err
	}
	projects, err := a.projects(ctx, project)
	for _, p := range projects {
		f.Projects = append(f.Projects, p.Key)
	}
	return ix, f, err
}

// Project returns the one project that an argument names: a path, existing or
// not, a key or a name, of a project that has sessions or saved memory. Empty means
// the working folder's. For a folder that exists, it does not refresh the index.
func (a *App) Project(ctx context.Context, arg string) (project.Project, error) {
	if a.LacksProject(arg) {
		a.Notef("This server was started in %s, which says nothing of your project. "+
			"Call again with the project: the absolute path of the folder that you work in.", a.Env.Dir)
	}
	if dir := a.Env.Abs(arg); !isWord(arg) && isFolder(dir) {
		if p := project.Of(dir, ""); p.Seen {
			a.trackMove(ctx, dir)
			return p, nil
		}
	}
	found, err := a.projects(ctx, arg)
	if err != nil {
		return project.Project{}, err
	}
	if here := slices.DeleteFunc(slices.Clone(found), func(p index.Project) bool { return p.Elsewhere }); len(here) > 0 {
		found = here
	}
	if len(found) > 1 {
		roots := make([]string, len(found))
		for i, p := range found {
			roots[i] = p.Root
			if p.Elsewhere {
				roots[i] = p.Key
			}
		}
		return project.Project{}, fail.New(fail.Ambiguous, "%d projects are named %q", len(found), arg).
			Try("give its path: %s", strings.Join(roots, ", "))
	}
	var p project.Project
	if !found[0].Elsewhere {
		p = project.Of(found[0].Root, "")
	}
	if p.Key != found[0].Key {
		p.Repository = "" // its folder holds something else now
	}
	p.Key, p.Name, p.Root = found[0].Key, found[0].Name, found[0].Root
	return p, nil
}

// projects returns at least one project, or an error. A word that could be a
// name or a subfolder is a name first.
func (a *App) projects(ctx context.Context, arg string) ([]index.Project, error) {
	arg = withoutKeyKind(arg)
	dir := arg // a path of another system stays as it is
	if !isForeignPath(arg) {
		dir = a.Env.Abs(arg)
	}
	_, statErr := os.Stat(dir)
	exists := statErr == nil
	name, mayBeName := nameIn(arg, exists)

	open := a.Index
	if exists && !mayBeName {
		open = a.StoredIndex
	}
	ix, err := open(ctx)
	if err != nil {
		return nil, err
	}
	var missing error = fail.New(fail.NotFound, "%.200q is no folder, and has no sessions or saved memory", arg).
		Try("`agent-history sessions` shows the projects' names")
	if mayBeName {
		named, err := ix.FindProject(ctx, name)
		if fail.KindOf(err) != fail.NotFound {
			return named, err
		}
		if saved := a.savedProjects(ctx, name); len(saved) > 0 {
			return saved, nil
		}
		missing = err
	}
	if !exists {
		if saved := a.savedProjects(ctx, arg); len(saved) > 0 {
			return saved[:1], nil
		}
	}
	a.trackMove(ctx, dir)
	p, err := ix.ProjectAt(ctx, dir)
	if err != nil || exists {
		return []index.Project{p}, err
	}
	if worked, err := workedIn(ctx, ix, p, dir); err != nil || worked && !isWord(arg) {
		return []index.Project{p}, err
	}
	return nil, missing
}

// withoutKeyKind reads the keys of Handoff CLI, "git:HOST/REPO" and "path:FOLDER".
func withoutKeyKind(arg string) string {
	if kind, key, _ := strings.Cut(arg, ":"); key != "" && (kind == "path" || kind == "git" && key[0] != '/') {
		return key
	}
	return arg
}

// nameIn returns the name or key that an argument may stand for: "shop/" and the
// address of a remote count too. exists says whether it also is a path.
func nameIn(arg string, exists bool) (name string, ok bool) {
	if key := project.Remote(arg); key != "" && !exists && !isForeignPath(arg) {
		return key, true
	}
	name = strings.TrimSpace(arg)
	if !exists {
		name = strings.TrimRight(name, `/\`)
	}
	relative := name == "." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "~")
	return name, !relative && filepath.IsLocal(name) && !isForeignPath(arg)
}

// workedIn reports whether a folder that is gone was one of p. Where p itself is
// still there, a session must have run in it: the rest are slips of the hand.
func workedIn(ctx context.Context, ix *index.Index, p index.Project, dir string) (bool, error) {
	f := index.Filter{Projects: []string{p.Key}}
	if !isFolder(p.Root) {
		f.Limit = 1
	}
	sessions, err := ix.Sessions(ctx, f)
	return slices.ContainsFunc(sessions, func(s model.Session) bool {
		return f.Limit == 1 || project.Holds(project.Clean(dir), project.Clean(s.CWD))
	}), err
}

// isForeignPath recognises an absolute path of Unix or Windows, on either.
func isForeignPath(path string) bool {
	absolute := strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\\`) || len(path) > 2 && (path[1:3] == `:\` || path[1:3] == ":/")
	return absolute && !filepath.IsAbs(path)
}

// NoteEmpty says where we looked. An operation calls it when it found nothing.
func (a *App) NoteEmpty(ctx context.Context, ix *index.Index, f index.Filter) {
	f.Limit = 0
	matching, err := ix.Sessions(ctx, f)
	if err != nil {
		return // the result stands without the note
	}
	if len(matching) > 0 {
		a.Notef("Looked in %s.", a.describe(len(matching), f))
		return
	}
	if others, err := ix.Sessions(ctx, index.Filter{Sources: f.Sources}); err == nil && len(others) > 0 {
		a.Notef("The index has %s, but %s.", a.describe(len(others), index.Filter{Sources: f.Sources}), a.describe(0, f))
		return
	}
	opts, err := a.RefreshOptions(ctx)
	if err != nil {
		return
	}
	var roots []string
	for _, adapter := range opts.Adapters {
		if slices.Contains(f.Sources, adapter.Source()) || len(f.Sources) == 0 && a.isListed(adapter.Source()) {
			roots = append(roots, adapter.Roots()...)
		}
	}
	next := "`agent-history refresh` says what was skipped, and `agent-history demo` has a sample to try."
	if a.Surface == MCP {
		next = "refresh_history_index says what was skipped."
	}
	a.Notef("No history was found in %s. %s", strings.Join(roots, ", "), next)
}

// describe puts a filter into words: "3 sessions of codex since 2026-03-14 09:30".
func (a *App) describe(sessions int, f index.Filter) string {
	return terminal.Render(terminal.Plain(a.Env), func(p *terminal.Printer) {
		p.Print(terminal.Plural(sessions, "session"))
		for i, source := range f.Sources {
			if i == 0 {
				p.Print(" of ", source)
			} else {
				p.Print(" or ", source)
			}
		}
		if len(f.Projects) > 0 {
			p.Print(" in ", strings.Join(f.Projects, " or "))
		}
		if len(f.Branches) > 0 {
			p.Print(" on the branch ", strings.Join(f.Branches, " or "))
		}
		if f.IDs != nil {
			p.Print(" of that pull request")
		}
		if f.Owner != "" {
			p.Print(" by ", f.Owner)
		}
		if f.Machine != "" {
			p.Print(" from ", f.Machine)
		}
		if !f.Since.IsZero() {
			p.Print(" since ", p.Time(f.Since))
		}
		if !f.Until.IsZero() {
			p.Print(" before ", p.Time(f.Until))
		}
	})
}
