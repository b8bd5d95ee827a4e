package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/agent-history/agent-history/model"
)

// A bench is what the cases work with: one program, one history and one index.
type bench struct {
	options
	ctx     context.Context
	started time.Time // is now for the sessions that cases write, so that each round writes the same

	dir    string // holds all that the run writes
	data   string // the binary's AGENT_HISTORY_HOME
	mirror *mirror
	built  bool // data holds a whole index
}

// newBench returns a bench that has no history yet.
func newBench(ctx context.Context, opts options) (_ *bench, err error) {
	b := &bench{options: opts, ctx: ctx, started: time.Now()}
	if b.binary, err = exec.LookPath(b.binary); err != nil {
		return nil, fmt.Errorf("%w; build it and name it with -binary", err)
	}
	for _, path := range []*string{&b.binary, &b.baseline, &b.home, &b.scratch} {
		if *path != "" {
			if *path, err = filepath.Abs(*path); err != nil {
				return nil, err
			}
		}
	}
	b.dir, err = os.MkdirTemp(b.scratch, "agent-history-bench-")
	return b, err
}

// with returns a bench like b on a history, with an empty index of the given name.
func (b *bench) with(m *mirror, name string) *bench {
	other := *b
	other.mirror, other.data, other.built = m, filepath.Join(b.dir, name+"-data"), false
	return &other
}

// command prepares a run of the binary in the mirror.
func (b *bench) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, b.binary, args...)
	cmd.Dir = cmp.Or(b.mirror.project, b.mirror.home)
	cmd.Env = []string{"HOME=" + b.mirror.home, "USERPROFILE=" + b.mirror.home, "AGENT_HISTORY_HOME=" + b.data, "PATH=" + os.Getenv("PATH")}
	return cmd
}

// index builds the index, unless an earlier case has.
func (b *bench) index() error {
	if b.built {
		return nil
	}
	_, err := measure(b.command("refresh"))
	b.built = err == nil
	return err
}

// time measures a command on a whole index, after one run that is not counted.
func (b *bench) time(args ...string) (result, error) {
	if err := b.index(); err != nil {
		return result{}, err
	}
	s, err := warmMedian(b.runs, func() (sample, error) { return measure(b.command(args...)) })
	return result{sample: s}, err
}

// ask runs a command with --json on a whole index, and decodes its reply. With
// it a case checks that what it times is real work.
func (b *bench) ask(reply any, args ...string) error {
	if err := b.index(); err != nil {
		return err
	}
	cmd := b.command(append(args, "--json")...)
	var out bytes.Buffer
	cmd.Stdout = &out
	if _, err := measure(cmd); err != nil {
		return err
	}
	if err := json.Unmarshal(out.Bytes(), reply); err != nil {
		return fmt.Errorf("decode the reply of %s: %w", args[0], err)
	}
	return nil
}

// allSessions lists the history's sessions, newest first.
func (b *bench) allSessions() ([]model.Session, error) {
	var reply struct{ Sessions []model.Session }
	err := b.ask(&reply, "sessions", "-n", "0")
	return reply.Sessions, err
}
