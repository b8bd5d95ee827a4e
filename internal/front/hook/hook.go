// Package hook answers the agents' hooks.
//
//	payload ── protocol ──▶ request ── hook ──▶ reply ── protocol ──▶ output
//
// Every hook is the command "hook NAME --source CLIENT". Package agent knows how
// each client spells things, and a hook knows what to do; neither knows the other.
//
// An agent waits for its hooks, and takes some exit codes as orders. So whatever
// goes wrong, a hook ends by its deadline, says nothing, and leaves a line in
// the log. Most calls have nothing to say, and open no database to find that out.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
)

// A handler is the work of one hook.
type handler func(*call, context.Context) (agent.Reply, error)

// handlerOf also returns the hook's deadline. Each is below the shortest time that
// a client allows by default: 1.5 s at the end of a session, and 10 s otherwise.
func handlerOf(hook agent.Hook) (handler, time.Duration) {
	switch hook {
	case agent.SessionStart:
		return (*call).giveContext, 5 * time.Second
	case agent.PreCompact:
		return (*call).prepareCompaction, 8 * time.Second
	case agent.SessionEnd:
		return (*call).endSession, 1400 * time.Millisecond
	case agent.UserPrompt:
		return (*call).remind, time.Second
	case agent.PreToolUse:
		return (*call).guardRead, time.Second
	case agent.PostToolUse:
		return (*call).afterCommand, 2 * time.Second
	case agent.Stop:
		return (*call).askForHandoff, 3 * time.Second
	}
	return nil, 0
}

// The entries of a session's state.
const (
	briefedMark     = "briefed"    // the brief was given, at the file's time
	dueMark         = "due"        // a compaction waits for its checkpoint
	checkpointFile  = "checkpoint" // a savedCheckpoint
	watchFile       = "watch"      // a watch
	readsFolder     = "reads"      // a mark for each read that is in the context
	fixesFolder     = "fixes"      // a mark for each error whose earlier fix was told
	remindersFolder = "reminders"  // a mark for each session that a prompt brought up
)

// A call is one run of a hook.
type call struct {
	Options
	agent.Request
	agent *agent.Agent // the one that sent the request
	env   config.Env
	app   *app.App
	state hookstate.Session
}

// Run reads a payload from standard input and writes the hook's answer. At the
// deadline it returns with the work still going, so the process must end then.
func Run(ctx context.Context, env config.Env, opts Options) {
	handle, deadline := handlerOf(opts.Name)
	run(ctx, env, opts, handle, deadline)
}

func run(ctx context.Context, env config.Env, opts Options, handle handler, deadline time.Duration) {
	wired, err := opts.check()
	if err != nil {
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
		c := &call{Options: opts, agent: wired, env: env, app: app.New(env, app.Hook)}
		defer c.logPanic()
		output <- c.answer(ctx, handle)
		for _, note := range c.app.Notes() {
			c.log(errors.New(note))
		}
		c.log(c.app.Close())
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
	wired := c.agent
	c.agent = wired.Sender(payload)
	c.Client, c.Request = c.agent.Name, c.agent.Hooks.Decode(payload)

	var r agent.Reply
	if c.env.Check() == nil && (c.agent == wired || !c.agent.HasOwn(c.env, c.Name)) {
		c.state = hookstate.Of(c.env, c.Session)
		c.log(hookstate.MarkRun(c.env, c.Client, string(c.Name)))
		r, err = handle(c, ctx)
		c.log(err)
	}
	return c.agent.Hooks.Encode(c.Name, c.Event, r)
}

func (c *call) log(err error) {
	if err != nil && !errors.Is(err, app.ErrKeptOut) {
		logFailure(c.env, c.Options, err)
	}
}

// logPanic, when deferred, ends a panic. It logs the place, and the value only if
// that is the runtime's: any other may hold text from a transcript.
func (c *call) logPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	what := fmt.Sprintf("%T", cause)
	if err, ok := cause.(runtime.Error); ok {
		what = err.Error()
	}
	const depth = 6
	var places []string
	for skip := range depth {
		if _, file, line, ok := runtime.Caller(skip + 2); ok { // past this function and the runtime's
			places = append(places, fmt.Sprintf("%s:%d", filepath.Base(file), line))
		}
	}
	c.log(fmt.Errorf("a bug, please report it: %s at %s", what, strings.Join(places, " < ")))
}

func logFailure(env config.Env, opts Options, err error) {
	hookstate.Log(env, opts.Client, string(opts.Name), err)
}

// dir returns the folder in which the agent works.
func (c *call) dir() string { return c.env.Abs(cmp.Or(c.Dir, c.Project, ".")) }
