// Package hook answers the agents' hooks.
//
//	payload ── protocol ──▶ request ── hook ──▶ reply ── protocol ──▶ output
//
// Every hook is the command "hook NAME --source CLIENT". A protocol knows how one
// client spells things, and a hook knows what to do; neither knows the other.
//
// An agent waits for its hooks, and takes some exit codes as orders. So whatever
// goes wrong, a hook ends by its deadline, says nothing, and leaves a line in
// the log. Most calls have nothing to say, and open no database to find that out.
package hook

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/memory"
)

// A Name names a hook on the command line.
type Name string

// The hooks.
const (
	SessionStart Name = "session-start"
	PreCompact   Name = "pre-compact"
	SessionEnd   Name = "session-end"
	PreToolUse   Name = "pre-tool-use"
	PostToolUse  Name = "post-tool-use"
	Stop         Name = "stop"
)

// Names lists the hooks.
func Names() []Name {
	return []Name{SessionStart, PreCompact, SessionEnd, PreToolUse, PostToolUse, Stop}
}

// A handler is the work of one hook.
type handler func(*call, context.Context) (reply, error)

// handler also returns the hook's deadline. Each is below the shortest time that
// a client allows by default: 1.5 s at the end of a session, and 10 s otherwise.
func (n Name) handler() (handler, time.Duration) {
	switch n {
	case SessionStart:
		return (*call).giveContext, 5 * time.Second
	case PreCompact:
		return (*call).prepareCompaction, 8 * time.Second
	case SessionEnd:
		return (*call).endSession, 1400 * time.Millisecond
	case PreToolUse:
		return (*call).guardRead, time.Second
	case PostToolUse:
		return (*call).afterCommand, 2 * time.Second
	case Stop:
		return (*call).askForHandoff, 3 * time.Second
	}
	return nil, 0
}

// Stores opens what a hook may need, when it is asked to.
type Stores interface {
	StoredIndex(ctx context.Context) (*index.Index, error)
	RefreshOptions(ctx context.Context) (index.RefreshOptions, error)
	Memory() *memory.Store
	Close() error
}

// A call is one run of a hook.
type call struct {
	Options
	request
	env    config.Env
	stores Stores
	state  sessionState
}

// Run reads a payload from standard input and writes the hook's answer. At the
// deadline it returns with the work still going, so the process must end then.
func Run(ctx context.Context, env config.Env, stores Stores, opts Options) {
	handle, deadline := opts.Name.handler()
	if err := opts.check(); err != nil {
		fmt.Fprintln(env.Stderr, "agent-history:", err)
		logFailure(env, opts, err)
		return
	}
	watchdog := time.NewTimer(deadline)
	defer watchdog.Stop()
	// The work is told to stop sooner, so that it can answer with what it has.
	ctx, cancel := context.WithTimeout(ctx, deadline*4/5)
	defer cancel()

	output := make(chan []byte, 1)
	go func() {
		defer close(output)
		c := &call{Options: opts, env: env, stores: stores}
		defer c.logPanic()
		output <- c.answer(ctx, handle)
		c.log(stores.Close())
	}()
	for {
		select {
		case text, working := <-output:
			if !working {
				return
			}
			if len(text) > 0 {
				_, _ = env.Stdout.Write(text) // a client that has gone needs no answer
			}
		case <-watchdog.C:
			logFailure(env, opts, fmt.Errorf("not done after %v", deadline))
			return
		}
	}
}

// answer returns what is to be printed.
func (c *call) answer(ctx context.Context, handle handler) []byte {
	payload, err := readPayload(ctx, c.env.Stdin)
	c.log(err)
	wired := c.Client
	c.Client = caller(wired, payload)
	speaks := c.Client.protocol()
	c.request = speaks.decode(payload)

	var r reply
	if c.env.Check() == nil && (c.Client == wired || !c.hasOwnHook()) {
		c.state = stateOf(c.env, c.Session)
		c.log(markRun(c.env, c.Client, c.Name))
		r, err = handle(c, ctx)
		c.log(err)
	}
	return speaks.encode(c.Name, c.Event, r)
}

func (c *call) log(err error) {
	if err != nil && !errors.Is(err, errLeftAlone) {
		logFailure(c.env, c.Options, err)
	}
}

// mask hides the secrets in text that may not have come from the index.
func (c *call) mask(text string) string {
	if text = plain.Text(text); c.env.Redact() {
		return redact.Mask(text)
	}
	return text
}
