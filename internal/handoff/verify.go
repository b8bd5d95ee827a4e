package handoff

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// Changes are what happened in the repository after a session ended.
type Changes struct {
	Commits int      `json:"commits"`          // at most maxCommits
	Latest  string   `json:"latest,omitempty"` // the subject of the newest
	Files   []string `json:"files"`            // those of the session's that were committed, changed or deleted
	// Untouched says that all of the session's files were looked at, and none has changed.
	Untouched bool `json:"untouched,omitempty"`
}

const (
	maxCommits = 200
	// maxFiles keeps the paths within the command line that Windows allows.
	maxFiles = 200
	// settle is how long after its last record a session may still write files.
	settle = 2 * time.Second
)

// Verify checks the brief against the repository as it is now. It runs git with
// the environment env for as long as ctx allows. On an error, the brief keeps
// what was learned by then, and is still good to compose.
func (b *Brief) Verify(ctx context.Context, env []string) error {
	if b.checker.Env = env; b.Handoff != nil {
		defer func() { b.Claims = b.checker.All(ctx, b.Handoff.Summary) }() // last, since it may take longest
	}
	repo, err := gitstate.Open(b.Project.Root, env)
	if err != nil {
		return err
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return err
	}
	if b.Git = &status; status.Head == "" {
		return nil
	}
	for i := range b.Sessions {
		f := &b.Sessions[i]
		if f.Ended.IsZero() || isFuture(f.Ended, b.now) {
			continue // nothing can be said to have come later
		}
		where := repo
		if other, err := gitstate.Open(f.Root, env); err == nil && f.Root != b.Project.Root {
			where = other // the work is in the session's own worktree
		}
		if f.Since, err = changesSince(ctx, where, f); err != nil {
			return err
		}
	}
	if h := b.Handoff; h != nil {
		commits, err := repo.Commits(ctx, gitstate.Query{After: h.Commit, Since: h.Saved.Truncate(time.Second), Max: maxCommits})
		if err != nil { // its commit may have been rewritten, or be another clone's
			commits, err = repo.Commits(ctx, gitstate.Query{Since: h.Saved, Max: maxCommits})
		}
		b.sinceHandoff = len(commits)
		return err
	}
	return nil
}

func changesSince(ctx context.Context, repo *gitstate.Repo, f *Facts) (*Changes, error) {
	q := gitstate.Query{Since: f.Ended.Add(time.Second), Max: maxCommits}
	commits, err := repo.Commits(ctx, q)
	if err != nil {
		return nil, err
	}
	since := &Changes{Commits: len(commits)}
	if len(commits) > 0 {
		since.Latest = commits[0].Subject
	}
	// A merge lists no changes, and may bring in commits that are older than the session.
	merged := len(commits) == maxCommits || slices.ContainsFunc(commits, func(c gitstate.Commit) bool { return len(c.Changes) == 0 })
	files := slices.DeleteFunc(slices.Clone(f.Files), func(file string) bool { return !filepath.IsLocal(file) })
	files = files[:min(len(files), maxFiles)]
	if len(commits) == maxCommits && len(files) > 0 { // a change may lie behind these
		q.Paths = files
		if commits, err = repo.Commits(ctx, q); err != nil {
			return nil, err
		}
	}
	committed := map[string]bool{}
	for _, commit := range commits {
		for _, change := range commit.Changes {
			committed[change.Path], committed[change.From] = true, true
		}
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	since.Untouched = len(files) > 0 && len(files) == len(f.Files) && (f.Branch == "" || f.Branch == status.Branch)
	for _, file := range files {
		// A checkout touches files too, so a time counts only where git sees a change.
		dirty := slices.ContainsFunc(status.Changes, func(c gitstate.Change) bool { return c.Path == file })
		info, err := os.Lstat(filepath.Join(repo.Root, file))
		written := err != nil || info.ModTime().After(f.Ended.Add(settle))
		if committed[file] || dirty && written {
			since.Files = append(since.Files, file)
		}
		inDoubt := err != nil || written && merged
		since.Untouched = since.Untouched && len(since.Files) == 0 && !inDoubt
	}
	return since, nil
}

func (f *Facts) sinceLine(size int) string {
	since := f.Since
	if since == nil {
		return ""
	}
	text := "Since then: no commits"
	if since.Commits > 0 {
		count := terminal.Plural(since.Commits, "commit")
		if since.Commits == maxCommits {
			count += " or more"
		}
		text = fmt.Sprintf(`Since then: %s, the latest "%s"`, count, textItem(since.Latest, 1))
	}
	switch {
	case len(since.Files) > 0:
		return text + "; " + list("edited files that changed", ", ", since.Files, 3, textItem)(size)
	case since.Untouched:
		return text + "; git shows no later change to the edited files"
	}
	return text
}

func (b *Brief) gitLine(size int) string {
	const shortID = 7
	g := b.Git
	if g == nil {
		return ""
	}
	text := "Git now: " + cmp.Or(g.Branch, "detached")
	if g.Head != "" {
		text += " at " + g.Head[:min(len(g.Head), shortID)]
	}
	if len(b.Sessions) > 0 && b.Sessions[0].Branch != "" && b.Sessions[0].Branch != g.Branch {
		text += " (the session was on " + textItem(b.Sessions[0].Branch, 1) + ")"
	}
	if len(g.Changes) == 0 {
		return text + ", clean"
	}
	return text + "; " + list("uncommitted", ", ", g.Changes, 3, func(c gitstate.Change, size int) string {
		if c.Kind == gitstate.Modified {
			return textItem(c.Path, size)
		}
		return textItem(c.Path, size) + " (" + string(c.Kind) + ")"
	})(size)
}
