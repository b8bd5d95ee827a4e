package index

import (
	"context"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/internal/base/project"
)

// TrackMove lets the sessions of the repository at dir follow it, if it has
// another remote or folder than when it was last seen. Otherwise it writes
// nothing. It never waits: if another process is writing, the next call does it.
func (ix *Index) TrackMove(ctx context.Context, dir string) error {
	p := project.Of(dir, "")
	if p.Repository == "" {
		return nil
	}
	var due bool
	err := queryRow(ctx, ix.db, `
		SELECT EXISTS (SELECT 1 FROM folders
			WHERE iif(repository = '', seen AND main = ?3, repository = ?1 AND (key, main) != (?2, ?3)))`,
		p.Repository, p.Key, p.Main).Scan(&due)
	if err != nil || !due {
		return err
	}
	lock, err := ix.db.Lock(ctx, 0)
	if lock == nil {
		return err
	}
	defer lock.Close()
	return ix.write(ctx, func(w *writer) error {
		w.trackMove(ctx, p)
		return nil
	})
}

// TrackMoves is [Index.TrackMove] for every folder that is known, and waits for
// its turn to write.
func (ix *Index) TrackMoves(ctx context.Context) error {
	mains, err := column[string](ctx, ix.db, "SELECT DISTINCT main FROM folders WHERE seen OR repository != '' ORDER BY 1")
	if err != nil {
		return fmt.Errorf("list the repositories: %w", err)
	}
	l, err := newLocator(ctx, ix.db)
	if err != nil {
		return fmt.Errorf("list the repositories: %w", err)
	}
	mains = slices.DeleteFunc(mains, func(main string) bool {
		p := l.look(main, "")
		return len(l.outdated(p))+len(l.unmarked(p)) == 0
	})
	if len(mains) == 0 {
		return nil
	}
	return ix.exclusively(ctx, func() error {
		return ix.write(ctx, func(w *writer) error {
			for _, main := range mains {
				w.trackMove(ctx, l.look(main, ""))
			}
			return nil
		})
	})
}

// trackMove brings the rows of p's repository in line with its key and place.
func (w *writer) trackMove(ctx context.Context, p project.Project) {
	l := w.locator(ctx)
	if rows := l.unmarked(p); len(rows) > 0 {
		written, err := lastWritten(ctx, w.conn)
		w.check(err)
		for _, f := range rows {
			if f.Key == p.Key || !p.Repository.CreatedAfter(written[f.row]) {
				f.Repository = p.Repository
				w.saveFolder(ctx, f)
			}
		}
	}
	moved := l.outdated(p)
	for _, f := range l.companions(moved, p) {
		f.rename(p.Key)
		w.saveFolder(ctx, f)
	}
	for _, f := range moved {
		f.rename(p.Key)
		f.Main, f.moved = p.Main, f.moved || f.Main != p.Main
		w.saveFolder(ctx, f)
	}
}

// unmarked returns the rows of format 1 that may be of p's repository: that
// format did not tell repositories apart.
func (l *locator) unmarked(p project.Project) (rows []folder) {
	for _, f := range l.byTop[folded(p.Main)] {
		if p.Repository != "" && f.Repository == "" && f.Seen && f.Main == p.Main {
			rows = append(rows, *f)
		}
	}
	return rows
}

// outdated returns the rows of p's repository that have another key or place.
func (l *locator) outdated(p project.Project) (rows []folder) {
	for _, f := range l.byRepository[p.Repository] {
		if f.Key == p.Key && f.Main == p.Main {
			continue
		}
		// One disk can be mounted in two places.
		there := l.look(f.Main, "")
		if stillThere := f.Main != p.Main && there.Main == f.Main && there.Repository == p.Repository; !stillThere {
			rows = append(rows, *f)
		}
	}
	return rows
}

// companions returns the other rows that follow when the moved ones get p's key:
// the whole project, with its deleted clones and worktrees. But while another
// clone has the old key, p is a fork, and takes only what was done in its folder.
// The same goes for a path, since what it held earlier was something else.
func (l *locator) companions(moved []folder, p project.Project) (rows []folder) {
	mains := make(map[string]string) // by old key
	for _, f := range moved {
		if f.Key != p.Key {
			mains[f.Key] = f.Main
		}
	}
	if len(mains) == 0 {
		return nil
	}
	others := slices.DeleteFunc(l.sorted(), func(f folder) bool { return mains[f.Key] == "" || f.Repository == p.Repository })
	staying := make(map[string]bool)
	for _, f := range others {
		clone := l.look(f.Main, "")
		staying[f.Key] = staying[f.Key] || project.IsPath(f.Key) || clone.Seen && clone.Key == f.Key
	}
	return slices.DeleteFunc(others, func(f folder) bool {
		inItsFolder := f.Repository == "" && !f.Seen && project.Holds(mains[f.Key], f.Main)
		return staying[f.Key] && !inItsFolder
	})
}
