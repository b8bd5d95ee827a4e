// Package gitstate asks git what a repository looks like now.
//
// It runs unasked, from hooks, beside the user's own git commands. So it takes
// no lock, writes nothing, fetches nothing, and runs none of the programs that
// a repository's settings can name: hooks, filters, diff drivers, a file system
// monitor, a pager or gpg.
//
// Paths are relative to the top of the worktree, with forward slashes. Names,
// subjects and diffs are as git gave them: clean and mask them before use.
package gitstate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
)

// The reasons why git has no answer. Test for them with errors.Is.
var (
	ErrNoGit        = errors.New("git is not installed")
	ErrNoFolder     = errors.New("no such folder")
	ErrNoRepository = errors.New("not a git repository")
	ErrNoCommit     = errors.New("no such commit")
)

const (
	timeout   = 10 * time.Second // for callers whose context has no earlier deadline
	maxOutput = 32 << 20         // half a million paths
)

// A Repo is one worktree. It is not for use by several goroutines at once.
type Repo struct {
	Root string

	env        []string
	filtersOff bool
}

// Open returns the worktree that holds dir, an absolute path, without starting
// git. env is git's environment; nil stands for that of this process.
func Open(dir string, env []string) (*Repo, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fail.New(fail.NotFound, "%s: %w", dir, ErrNoFolder)
	}
	p := project.Of(dir, "")
	if !p.Seen {
		return nil, fail.New(fail.NotFound, "%s: %w", dir, ErrNoRepository)
	}
	// Inside a git hook, variables such as GIT_DIR name some other repository.
	env = slices.DeleteFunc((&exec.Cmd{Env: env}).Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG_")
	})
	env = append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_LITERAL_PATHSPECS=1")
	return &Repo{Root: p.Root, env: env}, nil
}

// disableFilters must precede a command that reads the worktree's files. Git has
// no switch for all filters, so each is looked up and overridden.
func (r *Repo) disableFilters(ctx context.Context) error {
	if r.filtersOff {
		return nil
	}
	names, err := r.run(ctx, "config", "-z", "--name-only", "--list")
	if err != nil {
		return err
	}
	n := 0
	for _, name := range fields(names) {
		if strings.HasPrefix(name, "filter.") { // an empty command is none, and an empty "required" is false
			r.env = append(r.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, name), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", n))
			n++
		}
	}
	r.env, r.filtersOff = append(r.env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", n)), true
	return nil
}

func (r *Repo) run(ctx context.Context, args ...string) (string, error) {
	return r.pipe(ctx, "", maxOutput, args...)
}

var errTooLong = errors.New("the output is too long")

// pipe runs git on input. After limit bytes of output it stops git, and returns
// those with errTooLong.
func (r *Repo) pipe(ctx context.Context, input string, limit int, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	safe := []string{"--no-pager", "-c", "core.fsmonitor=", "-c", "core.quotePath=false", "-c", "log.showSignature=false"}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	var stderr bytes.Buffer
	stdout := &limited{room: limit, stop: cancel}
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Root, r.env, 100*time.Millisecond
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), stdout, &stderr
	err := cmd.Run()
	switch {
	case stdout.room < 0:
		return stdout.text.String(), fmt.Errorf("git %s: %w", args[0], errTooLong)
	case err == nil:
		return stdout.text.String(), nil
	case ctx.Err() != nil:
		return "", fail.New(fail.Busy, "git %s in %s: %w", args[0], r.Root, ctx.Err())
	case errors.Is(err, exec.ErrNotFound):
		return "", fail.New(fail.NotFound, "%w", ErrNoGit).Try("install git, or add it to PATH")
	}
	return "", r.explain(args[0], stderr.String(), err)
}

func (r *Repo) explain(command, stderr string, err error) error {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(stderr, p) })
	}
	switch {
	case says("not a git repository", "must be run in a work tree"):
		return fail.New(fail.NotFound, "%s: %w", r.Root, ErrNoRepository)
	case says("bad revision", "bad object", "unknown revision", "Invalid revision range", "Needed a single revision"):
		return r.noCommit()
	}
	return fmt.Errorf("git %s in %s: %s (%w)", command, r.Root, plain.Line(stderr, 300), err)
}

func (r *Repo) noCommit() error { return fail.New(fail.NotFound, "%s: %w", r.Root, ErrNoCommit) }

// checkCommit refuses what git would read as an option, a range or a search:
// commit names come from transcripts and from agents.
func (r *Repo) checkCommit(name string) error {
	if name == "" || name[0] == '-' || name[0] == '^' || strings.Contains(name, "..") || strings.ContainsAny(name, ": \n\x00") {
		return r.noCommit()
	}
	return nil
}

// limited keeps what it has room for, and calls stop when more comes.
type limited struct {
	text strings.Builder
	room int
	stop func()
}

func (l *limited) Write(p []byte) (int, error) {
	n, _ := l.text.Write(p[:min(len(p), max(l.room, 0))])
	if l.room -= len(p); l.room < 0 {
		l.stop()
		return n, io.ErrShortWrite
	}
	return n, nil
}

// fields splits the output of a command run with -z.
func fields(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
