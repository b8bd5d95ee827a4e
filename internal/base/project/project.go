// Package project says which repository a folder belongs to.
//
// It reads git's files and runs no program, since an index build asks about
// every folder in the history and a hook has a few milliseconds.
//
// Paths come from transcripts, perhaps of another system, so they are handled
// as text: those that this package returns have forward slashes everywhere.
package project

import "strings"

// A Project is a repository: its worktrees, subfolders and clones.
type Project struct {
	// Key is the normalised origin remote ("github.com/acme/shop"), else the
	// path of the main worktree, else the folder itself.
	Key  string `json:"key"`
	Name string `json:"name"` // short, for people; not unique
	Root string `json:"root"` // the top of the worktree that holds the folder
	Main string `json:"main"` // the top of the main worktree
	// Seen is true if this was read from the repository, and false if it is a
	// guess from the path and the transcript's remote.
	Seen bool `json:"seen"`
	// Repository is set if Seen is. It outlasts a change of Key or Main.
	Repository RepositoryID `json:"-"`
}

// Of identifies the project of dir, an absolute path that need not exist.
// remote is what a transcript says, or empty; a repository that is still there
// knows better. With neither, the result is the zero Project.
func Of(dir, remote string) Project {
	dir, exists := resolve(Clean(dir))
	repo, found := enclosing(dir, exists)
	tree, inLayout := worktreeOf(dir)
	if inLayout && found && len(tree.root) <= len(repo.root) {
		inLayout = false // the repository is the worktree, or lies in it
	}

	p := Project{Key: dir, Root: dir, Main: dir}
	switch {
	case inLayout:
		p = Of(tree.main, "")
		p.Root, p.Seen, p.Repository = tree.root, false, ""
	case found:
		p = Project{Key: repo.key(), Root: repo.root, Main: repo.main(), Seen: exists}
		if exists {
			p.Repository = repo.id()
		}
	}
	if key := Remote(remote); !p.Seen && key != "" && key != p.Key {
		p.Key = key
		if !inLayout { // a repository of its own, which lay inside another
			p.Root, p.Main = dir, dir
		}
	}
	p.Name = NameOf(p.Key)
	return p
}

// enclosing returns the nearest repository at or above dir.
func enclosing(dir string, exists bool) (repository, bool) {
	if !isLocal(dir) {
		return repository{}, false
	}
	for top := dir; ; top = parent(top) {
		if repo, ok := open(top); ok {
			// A home kept in git holds dotfiles, not the projects below it.
			rest, _ := within(top, dir)
			return repo, exists && strings.HasPrefix(rest, ".") || !isHome(top)
		}
		if parent(top) == top {
			return repository{}, false
		}
	}
}
