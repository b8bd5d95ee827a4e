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
}

const (
	maxCommits = 200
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
	commits, err := repo.Commits(ctx, gitstate.Query{Since: f.Ended.Add(time.Second), Max: maxCommits})
	if err != nil {
		return nil, err
	}
	since := &Changes{Commits: len(commits)}
	if len(commits) > 0 {
		since.Latest = commits[0].Subject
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
	for _, file := range f.Files {
		// A checkout touches files too, so a time counts only where git sees a change.
		dirty := slices.ContainsFunc(status.Changes, func(c gitstate.Change) bool { return c.Path == file })
		info, err := os.Lstat(filepath.Join(repo.Root, file))
		if committed[file] || dirty && (err != nil || info.ModTime().After(f.Ended.Add(settle))) {
			since.Files = append(since.Files, file)
		}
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
	case len(f.Files) > 0:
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
		text += " (the session was on " + b.Sessions[0].Branch + ")"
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
