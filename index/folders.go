package index

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/agent-history/agent-history/internal/base/project"
)

// A folder is a working folder, and what is known of its project.
type folder struct {
	path   string
	remote string // as a transcript named it
	project.Project
}

// identified reports whether the project is known by more than its path.
func (f *folder) identified() bool { return f.Seen || f.remote != "" }

func loadFolders(ctx context.Context, q querier) (map[string]folder, error) {
	folders := make(map[string]folder)
	var f folder
	err := eachRow(ctx, q, "SELECT path, remote, key, name, root, main, seen FROM folders WHERE NOT sent", nil,
		[]any{&f.path, &f.remote, &f.Key, &f.Name, &f.Root, &f.Main, &f.Seen}, func() error {
			folders[f.path] = f
			return nil
		})
	return folders, err
}

// An atlas says which project a folder belongs to. It looks at each folder
// once, and goes by what is stored for those that no longer show it.
type atlas struct {
	mu     sync.Mutex
	stored map[string]folder
	looked map[string]folder
}

func newAtlas(ctx context.Context, q querier) (*atlas, error) {
	stored, err := loadFolders(ctx, q)
	return &atlas{stored: stored, looked: make(map[string]folder)}, err
}

func (a *atlas) locate(path, remote string) folder {
	a.mu.Lock()
	defer a.mu.Unlock()
	if f, ok := a.looked[path]; ok && (f.identified() || remote == "") {
		return f
	}
	f := folder{path, remote, project.Of(path, remote)}
	if old, ok := a.stored[path]; ok && outlasts(old, f) {
		f = old
	} else if !f.identified() {
		f = adopt(f, a.stored)
	}
	a.looked[path] = f
	return f
}

// outlasts reports whether what was learned earlier is worth more than what
// the folder shows now.
func outlasts(old, now folder) bool {
	return !now.Seen && (old.Seen || old.remote != "" && now.remote == "")
}

// adopt gives a folder that is known only by its path the project of the
// nearest identified worktree that holds it, if there is one.
func adopt(f folder, known map[string]folder) folder {
	var best folder
	var bestTop string
	for _, other := range known {
		for _, top := range [...]string{other.Root, other.Main} {
			nearer := len(top) > len(bestTop) || top == bestTop && other.path < best.path
			if nearer && other.identified() && top != "" && project.Holds(top, f.Main) {
				best, bestTop = other, top
			}
		}
	}
	if bestTop == "" {
		return f
	}
	if f.Root == f.Main {
		f.Root = bestTop // a subfolder, not a worktree of its own
	}
	f.Key, f.Name, f.Main = best.Key, best.Name, best.Main
	return f
}

func (w *writer) saveFolder(ctx context.Context, f folder) {
	old := folder{path: f.path}
	known := w.get(ctx, "SELECT remote, key, name, root, main, seen FROM folders WHERE path = ?", []any{f.path},
		&old.remote, &old.Key, &old.Name, &old.Root, &old.Main, &old.Seen)
	if known && (old.Project == f.Project && old.identified() == f.identified() || outlasts(old, f)) {
		return
	}
	w.exec(ctx, "INSERT OR REPLACE INTO folders VALUES (?, ?, ?, ?, ?, ?, ?, 0)", f.path, f.remote, f.Key, f.Name, f.Root, f.Main, f.Seen)
	w.mark(ctx, markUnlinked)
}

// linkFolders looks again at the folders that are known only by their paths,
// so that the order in which sessions were read makes no difference.
func (w *writer) linkFolders(ctx context.Context) {
	if due, err := marked(ctx, w.conn, markUnlinked); !w.check(err) || !due {
		return
	}
	a, err := newAtlas(ctx, w.conn)
	if !w.check(err) {
		return
	}
	for _, path := range slices.Sorted(maps.Keys(a.stored)) {
		if f := a.stored[path]; !f.identified() {
			w.saveFolder(ctx, a.locate(path, ""))
		}
	}
	w.unmark(ctx, markUnlinked)
}
