package gitstate

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Commit is one commit and what it changed.
type Commit struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"` // when it was committed
	Author  string    `json:"author"`
	Subject string    `json:"subject"`
	Changes []Change  `json:"changes"` // none for a merge
}

// A Query picks commits. The zero Query picks all that lead to the head.
type Query struct {
	After       string    // not this commit, nor those that lead to it
	Since       time.Time // none committed earlier
	Path        string    // only those that change this file or folder; Changes lists only that
	Paths       []string  // like Path, for several
	AllBranches bool      // local and remote ones, besides the head
	Max         int       // at most so many, if positive
}

// Commits returns the commits that q picks, newest first.
func (r *Repo) Commits(ctx context.Context, q Query) ([]Commit, error) {
	args := []string{
		"log", "-z", "--format=%H%n%ct%n%an%n%s", "--encoding=UTF-8", "--raw", "--root",
		"--find-renames", "--no-color", "--no-follow", "--no-ext-diff", "--no-textconv",
	}
	if q.After != "" {
		if err := r.checkCommit(q.After); err != nil {
			return nil, err
		}
		args = append(args, "^"+q.After)
	}
	if !q.Since.IsZero() {
		args = append(args, fmt.Sprintf("--max-age=%d", max(q.Since.Unix(), 0)))
	}
	if q.Max > 0 {
		args = append(args, fmt.Sprintf("--max-count=%d", q.Max))
	}
	if q.AllBranches {
		args = append(args, "--branches", "--remotes")
	}
	args = append(args, "--ignore-missing", "HEAD", "--") // a new repository has no head
	if q.Path != "" {
		args = append(args, q.Path)
	}
	out, err := r.run(ctx, append(args, q.Paths...)...)
	return parseLog(fields(out)), err
}

func parseLog(records []string) []Commit {
	var commits []Commit
	for len(records) > 0 {
		header := strings.SplitN(records[0], "\n", 4)
		var entries []entry
		if entries, records = parseRaw(records[1:]); len(header) < 4 {
			continue
		}
		seconds, _ := strconv.ParseInt(header[1], 10, 64) // a damaged date is the epoch, as in git
		commits = append(commits, Commit{header[0], time.Unix(seconds, 0).UTC(), header[2], header[3], changesOf(entries)})
	}
	return commits
}

// HasCommit reports whether name, which may be abbreviated, is a commit here.
func (r *Repo) HasCommit(ctx context.Context, name string) (bool, error) {
	err := r.checkCommit(name)
	if err == nil {
		_, err = r.run(ctx, "rev-parse", "--verify", name+"^{commit}")
	}
	if errors.Is(err, ErrNoCommit) {
		return false, nil
	}
	return err == nil, err
}
