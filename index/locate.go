package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
)

// A locator says which project a working folder held when a transcript was
// written. The evidence, from the strongest:
//
//  1. The repository that is there now, if it is older than the transcript. If it
//     has just been moved in over another, the session is filed as presumed.
//  2. The remote that the transcript names.
//  3. What is stored of that folder, or else of a worktree around it.
//  4. The repository that is there now, although it is younger. Most often it is
//     a fresh clone, so the session is filed there, but as presumed.
//  5. The path. Of its spellings on Windows, the one with the earliest capitals counts.
//
// Several goroutines may call locate, as long as none calls put.
type locator struct {
	rows         map[string]*folder
	byDir        map[string][]*folder
	byTop        map[string][]*folder // the identified ones, by the tops of their worktrees
	byPath       map[string][]*folder // the others, by their keys
	byRepository map[project.RepositoryID][]*folder
	earlierRoots map[project.RepositoryID][]string // as stored before any call of put

	mu     sync.Mutex
	looked map[[2]string]project.Project // by folder and remote
}

// newLocator returns a usable locator even with an error.
func newLocator(ctx context.Context, q querier) (*locator, error) {
	l := &locator{
		rows: make(map[string]*folder), byDir: make(map[string][]*folder), byTop: make(map[string][]*folder),
		byRepository: make(map[project.RepositoryID][]*folder), looked: make(map[[2]string]project.Project),
		byPath: make(map[string][]*folder), earlierRoots: make(map[project.RepositoryID][]string),
	}
	stored, err := loadFolders(ctx, q)
	for _, f := range stored {
		if !f.sent {
			l.put(f)
			l.earlierRoots[f.Repository] = append(l.earlierRoots[f.Repository], f.Root)
		}
	}
	return l, err
}

// put adds a row, or replaces the one of the same name.
func (l *locator) put(f folder) {
	if old := l.rows[f.row]; old != nil {
		isOld := func(other *folder) bool { return other == old }
		l.relist(old, func(list []*folder) []*folder { return slices.DeleteFunc(list, isOld) })
	}
	l.rows[f.row] = &f
	l.relist(&f, func(list []*folder) []*folder { return append(list, &f) })
}

// relist changes each list in which f belongs.
func (l *locator) relist(f *folder, change func([]*folder) []*folder) {
	l.byDir[f.dir] = change(l.byDir[f.dir])
	if f.Repository != "" {
		l.byRepository[f.Repository] = change(l.byRepository[f.Repository])
	}
	if f.identified() {
		for _, top := range slices.Compact([]string{folded(f.Root), folded(f.Main)}) {
			l.byTop[top] = change(l.byTop[top])
		}
	} else {
		l.byPath[folded(f.Key)] = change(l.byPath[folded(f.Key)])
	}
}

// folded returns the same text for all spellings of a Windows path.
func folded(path string) string {
	if project.HasDrive(path) {
		return strings.ToLower(path)
	}
	return path
}

// sorted returns copies of the rows, in the order of their names.
func (l *locator) sorted() (rows []folder) {
	for _, name := range slices.Sorted(maps.Keys(l.rows)) {
		rows = append(rows, *l.rows[name])
	}
	return rows
}

// look returns what the disk shows now. A folder that is gone from within a
// repository still has that repository.
func (l *locator) look(dir, remote string) project.Project {
	l.mu.Lock()
	defer l.mu.Unlock()
	p, ok := l.looked[[2]string{dir, remote}]
	if ok {
		return p
	}
	if p = project.Of(dir, remote); !p.Seen && p.Main != project.Clean(dir) {
		if main := project.Of(p.Main, ""); main.Key == p.Key {
			p.Repository = main.Repository
		}
	}
	l.looked[[2]string{dir, remote}] = p
	return p
}

// locate returns the folder of a transcript that names remote, if any. The zero
// time stands for now.
func (l *locator) locate(dir, remote string, written time.Time) folder {
	named := project.Remote(remote)
	if named == "" {
		remote = "" // a local path says nothing of the project
	}
	f := folder{dir: dir, remote: remote, Project: l.look(dir, remote)}
	tooYoung := f.Repository.CreatedAfter(written)
	if f.Repository == "" || !f.Seen || tooYoung {
		if known, ok := l.recall(f, named, written); ok {
			return known
		}
	}
	if tooYoung && named != "" && named != f.Key {
		clean := project.Clean(dir)
		f.Project = project.Project{Key: named, Name: project.NameOf(named), Root: clean, Main: clean}
		return f
	}
	for _, other := range l.byPath[folded(f.Key)] {
		if !f.identified() && other.Key < f.Key {
			f.Key, f.Name = other.Key, other.Name
		}
	}
	f.presumed = named == "" && (tooYoung || l.wasMovedIn(f.Project))
	f.addFormer(named)
	for _, other := range l.byRepository[f.Repository] {
		f.addFormer(append(slices.Clone(other.former), other.Key)...)
	}
	return f
}

// wasMovedIn reports whether p is new to its folder, where another project was, and
// cannot have been made there: it is known from elsewhere, or is the older of the two.
// No file says when it arrived, so a transcript that is new to us may be of either.
func (l *locator) wasMovedIn(p project.Project) bool {
	roots := l.earlierRoots[p.Repository]
	if p.Repository == "" || slices.Contains(roots, p.Root) {
		return false
	}
	return slices.ContainsFunc(l.byTop[folded(p.Root)], func(row *folder) bool {
		isPredecessor := row.Root == p.Root && row.Key != p.Key && row.Repository != p.Repository
		return isPredecessor && row.Seen && (len(roots) > 0 || p.Repository.Created().Before(row.Repository.Created()))
	})
}

// recall returns what the stored rows say of f, if they say anything.
func (l *locator) recall(f folder, named string, written time.Time) (folder, bool) {
	fits := func(row *folder) bool {
		agrees := named == "" || named == row.Key || slices.Contains(row.former, named)
		return agrees && row.identified() && !row.presumed && !row.Repository.CreatedAfter(written)
	}
	if row, doubtful := latest(l.byDir[f.dir], func(row *folder) bool { return row.settled() && fits(row) }); row != nil {
		known := *row
		known.presumed = doubtful
		return known, true
	}
	if named != "" {
		return f, false
	}
	// A repository around the one that is there now is not its predecessor.
	for top := folded(f.Main); top != ""; top = top[:max(strings.LastIndexByte(top, '/'), 0)] {
		isEvidence := func(row *folder) bool { return fits(row) && (row.settled() || row.dir != f.dir) }
		if row, doubtful := latest(l.byTop[top], isEvidence); row != nil {
			if f.Repository != "" && !f.Repository.CreatedAfter(written) {
				return f, false
			}
			if f.Root == f.Main {
				f.Root = f.Main[:min(len(top), len(f.Main))] // a subfolder, not a worktree of its own
			}
			f.Key, f.Name, f.Main, f.Repository = row.Key, row.Name, row.Main, row.Repository
			f.former, f.presumed = row.former, doubtful
			return f, true
		}
		if f.Repository != "" {
			break
		}
	}
	return f, false
}

// latest returns the row of the youngest repository among those that fit. It is
// doubtful if another project's row fits too, and their order is unknown.
func latest(rows []*folder, fits func(*folder) bool) (best *folder, doubtful bool) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *folder) bool { return !fits(row) })
	if len(rows) == 0 {
		return nil, false
	}
	best = slices.MaxFunc(rows, func(a, b *folder) int {
		return cmp.Or(a.Repository.Created().Compare(b.Repository.Created()), cmp.Compare(b.row, a.row))
	})
	return best, slices.ContainsFunc(rows, func(row *folder) bool { return row.Key != best.Key && row.Repository == "" })
}
