package gitstate

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// CountAfter returns how many commits lead to the head and not to commit.
func (r *Repo) CountAfter(ctx context.Context, commit string) (int, error) {
	if err := r.checkCommit(commit); err != nil {
		return 0, err
	}
	return r.count(ctx, "^"+commit)
}

// CountSince returns how many of the commits that lead to the head were
// committed at or after t.
func (r *Repo) CountSince(ctx context.Context, t time.Time) (int, error) {
	return r.count(ctx, fmt.Sprintf("--max-age=%d", max(t.Unix(), 0)))
}

func (r *Repo) count(ctx context.Context, limit string) (int, error) {
	out, err := r.run(ctx, "rev-list", "--count", limit, "HEAD", "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}
