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

// ForgetSession deletes the files of ours that cite a session, and returns those
// that stay because they were edited. PROJECT.ftmd cites none, and is never deleted.
func (w Worktree) ForgetSession(ctx context.Context, id string) (left []string, _ error) {
	names := slices.Concat([]string{ContextFile, LatestFile, jsonFile}, w.recent(), w.dated(handoffSuffix), w.dated(handoffSuffix+doneSuffix))
	quoting := slices.DeleteFunc(names, func(name string) bool {
		f, _ := w.open(name)
		return f == nil || !strings.Contains(string(f.data), citation(id)) && !strings.Contains(string(f.data), `"`+id+`"`)
	})
	if len(quoting) == 0 {
		return nil, nil
	}
	k, err := sealerOf(ctx, w.Store, false)
	unedited := w.sealed(k, slices.Clone(quoting))
	left = slices.DeleteFunc(quoting, func(name string) bool { return slices.Contains(unedited, name) })
	return left, errors.Join(err, w.removeAll(unedited))
}

// WroteProjectFile reports whether there is a PROJECT.ftmd that we wrote, edited since or not.
func (w Worktree) WroteProjectFile() bool {
	f, _ := w.open(ProjectFile)
	return f != nil && strings.Contains(decode(f.data), sealMark)
}
