package files

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/safefile"
)

// Earlier states of latest.md are kept in recentFolder, named by their time.
const (
	recentFolder = ".shared-context/snapshots"
	recentName   = "2006-01-02T150405Z.md"
	maxRecent    = 10
)

// keepRecent copies latest.md, if it has changed, and drops the oldest copies.
func (w Worktree) keepRecent(k sealer, latest plan, taken time.Time) error {
	if !latest.Changes() {
		return nil
	}
	name := path.Join(recentFolder, taken.UTC().Format(recentName))
	change, err := safefile.Write(w.Project.Root, name, latest.New)
	if err != nil {
		return err
	}
	if _, err := w.apply(plan{Change: change, theirs: k.originOf(name, change.Old) != ours}); err != nil {
		return err
	}
	kept := w.sealed(k, w.recent())
	return w.removeAll(kept[:max(len(kept)-maxRecent, 0)])
}

// recent returns the names in recentFolder, oldest first.
func (w Worktree) recent() (names []string) {
	entries, _ := os.ReadDir(filepath.Join(w.Project.Root, recentFolder)) // a folder that cannot be read has none
	for _, e := range entries {
		names = append(names, path.Join(recentFolder, e.Name()))
	}
	return names
}

// ForgetSession deletes the shared-context files of ours that quote a session.
func (w Worktree) ForgetSession(ctx context.Context, id string) error {
	quoting := slices.DeleteFunc(append(w.recent(), LatestFile, jsonFile), func(name string) bool {
		f, _ := w.open(name)
		return f == nil || !strings.Contains(string(f.data), citation(id)) && !strings.Contains(string(f.data), `"`+id+`"`)
	})
	if len(quoting) == 0 {
		return nil
	}
	k, err := sealerOf(ctx, w.Store, false)
	return errors.Join(err, w.removeAll(w.sealed(k, quoting)))
}
