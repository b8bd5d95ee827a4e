package instructions

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/model"
)

// A view is a layout as one agent sees it, with its settings applied.
type view struct {
	Layout
	agent.Instructions
	home string // the agent's
}

func (l Layout) viewOf(source model.Source) view {
	a := agent.Of(source)
	v := view{l, a.Instructions, a.Path(l.Env, a.Home)}
	if v.Configure != nil && v.home != "" {
		v.Configure(&v.Instructions, agent.Site{
			Home: v.home, Root: l.root(), Main: cmp.Or(l.Project.Main, l.Project.Root),
			Has: func(p agent.Place) bool { return exists(a.Path(l.Env, p)) },
		})
	}
	return v
}

// A place is one folder's files for one agent. Its names are paths.
type place struct {
	agent.FileSet
	scope  Scope
	outer  bool   // in a folder above the project
	nested bool   // in a subfolder
	hider  string // a file in another folder that hides all alternatives but the first
}

// choose returns the files of p that are read, those that are hidden, and what hides them.
func (l Layout) choose(p place) (read, hidden []string, by string) {
	for i, paths := range p.Alternatives {
		paths = l.present(paths)
		switch {
		case by != "":
			hidden = append(hidden, paths...)
		case len(paths) > 0:
			read, by = paths, paths[0]
		case i == 0:
			by = p.hider
		}
	}
	return append(read, l.present(p.Always)...), hidden, by
}

func (l Layout) present(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isFile(path) && !slices.Contains(l.planned, path) })
}

// places lists where an agent looks, from the widest scope to the narrowest.
func (v view) places() []place {
	user := v.place(User, v.User, v.home)
	if v.root() == "" {
		return []place{user}
	}
	var folders []place
	if v.Above {
		for _, dir := range slices.Backward(ancestors(v.root())) {
			// The user's own file may lie in such a folder, and hides nothing.
			paths := slices.DeleteFunc(v.paths(dir, v.Instructions.Project.Alternatives[0]), func(path string) bool { return path == user.Fresh })
			folders = append(folders, place{FileSet: agent.FileSet{Alternatives: [][]string{paths}}, scope: User, outer: true})
		}
	}
	for i, dir := range v.dirs() {
		p := v.place(Project, v.Instructions.Project, dir)
		p.nested = i > 0
		folders = append(folders, p)
	}
	if v.Above {
		v.hideAcross(folders)
	}
	extra := place{scope: Project}
	for _, pattern := range v.Extra {
		matches, _ := filepath.Glob(filepath.Join(v.root(), pattern)) // a bad pattern matches nothing
		extra.Always = append(extra.Always, matches...)
	}
	return slices.Concat([]place{user}, folders, []place{extra})
}

// hideAcross lets a file of the first alternative in any folder hide the other alternatives in all.
func (l Layout) hideAcross(folders []place) {
	hider := ""
	for _, p := range folders {
		hider = cmp.Or(append(l.present(p.Alternatives[0]), hider)...)
	}
	for i := range folders {
		folders[i].hider = hider
	}
}

// main returns an agent's main place in a scope.
func (v view) main(scope Scope) place {
	places := v.places()
	if i := slices.IndexFunc(places, func(p place) bool { return p.scope == scope && !p.outer }); i >= 0 {
		return places[i]
	}
	return place{}
}

// place returns the files of a set in a folder.
func (l Layout) place(scope Scope, set agent.FileSet, dir string) place {
	if dir == "" || set.Fresh == "" {
		return place{scope: scope}
	}
	p := place{FileSet: set, scope: scope}
	p.Alternatives = nil
	for _, names := range set.Alternatives {
		p.Alternatives = append(p.Alternatives, l.paths(dir, names))
	}
	p.Always, p.Writable, p.Fresh = l.paths(dir, set.Always), l.paths(dir, set.Writable), filepath.Join(dir, set.Fresh)
	if set.Spare != "" {
		p.Spare = filepath.Join(dir, set.Spare)
	}
	return p
}

// paths returns what the names of an [agent.FileSet] stand for in a folder.
func (l Layout) paths(dir string, names []string) (paths []string) {
	for _, name := range names {
		switch folder, ext, isPattern := strings.Cut(name, "/*"); {
		case isPattern:
			paths = append(paths, below(filepath.Join(dir, folder), ext)...)
		case strings.HasPrefix(name, "~/"):
			paths = append(paths, l.Env.Abs(name))
		default:
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func (l Layout) root() string { return filepath.FromSlash(l.Project.Root) }

// dirs returns the project's folder, and each below it down to where the agent starts.
func (l Layout) dirs() []string {
	dirs := []string{l.root()}
	if rel, err := filepath.Rel(l.root(), l.Dir); err == nil && rel != "." && filepath.IsLocal(rel) {
		for name := range strings.SplitSeq(rel, string(filepath.Separator)) {
			dirs = append(dirs, filepath.Join(dirs[len(dirs)-1], name))
		}
	}
	return dirs
}

// ancestors returns the folders above dir, the nearest first.
func ancestors(dir string) []string {
	var all []string
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		all = append(all, parent)
	}
	return all
}

// below returns the files under dir with an extension, sorted. A folder that
// cannot be read has none, for the agent as for us.
func below(dir, ext string) []string {
	var paths []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(name) == ext {
			paths = append(paths, filepath.Join(dir, filepath.FromSlash(name)))
		}
		return nil
	})
	return paths
}
