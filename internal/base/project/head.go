package project

import (
	"context"
	"io/fs"
	"os/exec"
	"strings"
	"time"
)

// A Head is what a worktree has checked out.
type Head struct {
	Branch string `json:"branch"` // empty if detached
	Commit string `json:"commit"` // empty before the first commit
}

// HeadOf reads the head of the worktree that holds dir. It is zero if there is none.
func HeadOf(dir string) Head {
	dir, exists := resolve(Clean(dir))
	repo, found := enclosing(dir, exists)
	if !exists || !found {
		return Head{}
	}
	head := read(join(repo.private, "HEAD"))
	ref, symbolic := strings.CutPrefix(head, "ref: ")
	switch {
	case !symbolic:
		return Head{Commit: commitID(head)}
	case ref == "refs/heads/.invalid": // the refs are in the binary reftable format
		ref = repo.ask("symbolic-ref", "--quiet", "HEAD")
		return Head{Branch: strings.TrimPrefix(ref, "refs/heads/"), Commit: commitID(repo.ask("rev-parse", "--quiet", "--verify", "HEAD"))}
	case !fs.ValidPath(ref):
		return Head{}
	}
	return Head{Branch: strings.TrimPrefix(ref, "refs/heads/"), Commit: repo.commit(ref)}
}

// ask returns git's answer, or "" if it has none in time. It is for commands that
// only read refs, which no setting of a repository can make run anything.
func (r repository) ask(args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, "git", append([]string{"--git-dir", r.private}, args...)...)
	git.Env = []string{}
	out, _ := git.Output()
	return strings.TrimSpace(string(out))
}

// commit returns what ref points at. A ref's own file overrides packed-refs.
func (r repository) commit(ref string) string {
	if id := read(join(r.common, ref)); id != "" {
		return commitID(id)
	}
	for line := range strings.Lines(read(join(r.common, "packed-refs"))) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), " "); name == ref {
			return commitID(id)
		}
	}
	return ""
}

// commitID returns s if it is a SHA-1 or SHA-256 object name.
func commitID(s string) string {
	if len(s) != 40 && len(s) != 64 || strings.Trim(s, "0123456789abcdef") != "" {
		return ""
	}
	return s
}
