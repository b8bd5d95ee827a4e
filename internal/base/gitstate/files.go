package gitstate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Files returns the files that git tracks, and the others that it does not ignore.
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return fields(out), err
}

// WrittenSince returns the files that were changed after t, committed or not. A
// file's time counts only where git sees a change, since a checkout touches
// files too. A deletion has no time, and is not among them.
func (r *Repo) WrittenSince(ctx context.Context, t time.Time) ([]string, error) {
	const enough = 50 // commits
	status, err := r.Status(ctx)
	if err != nil {
		return nil, err
	}
	changes := status.Changes
	if status.Head != "" {
		commits, err := r.Commits(ctx, Query{Since: t, Max: enough})
		if err != nil {
			return nil, err
		}
		for _, c := range commits {
			changes = append(changes, c.Changes...)
		}
	}
	var written []string
	for _, c := range changes {
		if info, err := os.Lstat(filepath.Join(r.Root, c.Path)); err == nil && info.ModTime().After(t) {
			written = append(written, c.Path)
		}
	}
	slices.Sort(written)
	return slices.Compact(written), nil
}
