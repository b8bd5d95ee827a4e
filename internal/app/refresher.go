package app

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

const (
	// staleAfter is how long a server trusts its last refresh of a large history.
	// It spans a burst of calls, and is shorter than a turn of another agent.
	staleAfter = 2 * time.Second
	// largeHistory is the number of sessions from which looking at every file
	// costs more than a search does.
	largeHistory = 100

	// A server waits for a refresh until that has run for longWait, and always
	// for shortWait. Most first builds end in time, and a long one is waited for once.
	longWait  = 5 * time.Second
	shortWait = time.Second

	// lockPatience outlasts another process's refresh of a few new lines.
	lockPatience = 250 * time.Millisecond
	// firstBuildPatience outlasts the first commit of any first build.
	firstBuildPatience = 15 * time.Second
)

// A refresher runs one refresh at a time, apart from the calls that want it. A
// server can thus answer while a long one goes on.
type refresher struct {
	ix   *index.Index
	ctx  context.Context // ends when the App closes
	stop context.CancelFunc

	mu     sync.Mutex
	latest *refreshRun

	embedding sync.Mutex // held while a server embeds what a refresh has read
}

type refreshRun struct {
	began       time.Time
	read, total atomic.Int64
	over        chan struct{}

	// These are set when over is closed.
	report index.Report
	err    error
	ended  time.Time
	large  bool
}

// refresher opens the index on first use. After a failure, the next call tries again.
func (a *App) refresher(ctx context.Context) (*refresher, error) {
	a.shared.mu.Lock()
	defer a.shared.mu.Unlock()
	if a.shared.refresher != nil {
		return a.shared.refresher, nil
	}
	if err := a.Env.Check(); err != nil {
		return nil, err
	}
	ix, err := index.Open(ctx, a.Env.IndexPath())
	if err != nil {
		return nil, err
	}
	background, stop := context.WithCancel(context.Background())
	a.shared.refresher = &refresher{ix: ix, ctx: background, stop: stop}
	return a.shared.refresher, nil
}

func (r *refresher) close() error {
	r.stop()
	if run := r.last(); run != nil {
		<-run.over
	}
	r.embedding.Lock()
	defer r.embedding.Unlock()
	return r.ix.Close()
}

func (r *refresher) last() *refreshRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.latest
}

func (run *refreshRun) isOver() bool {
	select {
	case <-run.over:
		return true
	default:
		return false
	}
}

func (run *refreshRun) succeeded() bool { return run.isOver() && run.err == nil && !run.report.Busy }

// catchUp makes sure that the index has what was written before the call, or
// leaves a note that says why not.
func (r *refresher) catchUp(ctx context.Context, a *App, maxAge time.Duration) error {
	if a.Surface == Hook {
		return nil
	}
	if run := r.last(); run != nil && run.succeeded() {
		// A command's own refresh holds for as long as the command runs.
		recent := run.large && a.Env.Now().Sub(run.ended).Abs() < maxAge
		if recent || a.Surface == CLI && maxAge > 0 {
			return nil
		}
	}
	opts, err := a.RefreshOptions(ctx)
	if err != nil {
		return err
	}
	opts.Quick, opts.Patience = true, r.patience(ctx)
	run, err := r.refresh(ctx, a, opts)
	if run != nil && index.IsDamage(run.err) {
		return run.err
	}
	if run != nil && run.err != nil {
		a.Notef("The index could not be brought up to date, so this comes from what it held: %v", run.err)
	}
	return err
}

// patience is how long to wait for another process's refresh. An answer from an
// index that is still empty would be a wrong "nothing", and most first builds end
// within longWait.
func (r *refresher) patience(ctx context.Context) time.Duration {
	if built, err := r.ix.Built(ctx); err != nil || built {
		return lockPatience
	}
	if sessions, err := r.ix.Sessions(ctx, index.Filter{Limit: 1}); err == nil && len(sessions) == 0 {
		return firstBuildPatience
	}
	return longWait
}

// refresh returns a finished run that began after the call, or nil if a server
// has waited long enough.
func (r *refresher) refresh(ctx context.Context, a *App, opts index.RefreshOptions) (*refreshRun, error) {
	defer r.noteLoss(ctx, a)
	earlier := r.last()
	for {
		run, own := r.join(a, opts)
		var giveUp <-chan time.Time
		if a.Surface != CLI {
			giveUp = time.After(max(longWait-a.Env.Now().Sub(run.began), shortWait))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-giveUp:
			if opts.Rebuild && !own {
				a.Notef("The rebuild has not begun. Ask again when the running refresh has ended.")
			}
			a.Notef("History is still being indexed, newest first (%s done). Older sessions may be missing.",
				terminal.Percent(run.read.Load(), max(run.total.Load(), 1)))
			return nil, nil
		case <-run.over:
		}
		if own || run != earlier && !opts.Rebuild {
			if run.report.Busy {
				a.Notef("Another process is refreshing the index. This comes from what it holds so far.")
			}
			return run, nil
		}
	}
}

// noteLoss tells the user that the archive is gone, since only they can restore it.
func (r *refresher) noteLoss(ctx context.Context, a *App) {
	if r.ix.WasLost(ctx) {
		a.Notef("The index %s was empty or missing, so a new one was made from the agents' files. Sessions that the agents have "+
			"deleted are not in it. If you have a backup, put it back or `agent-history import` it.", r.ix.Path())
	}
}

// join returns the running refresh, or starts one with opts.
func (r *refresher) join(a *App, opts index.RefreshOptions) (_ *refreshRun, started bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest != nil && !r.latest.isOver() {
		return r.latest, false
	}
	r.latest = &refreshRun{began: a.Env.Now(), over: make(chan struct{})}
	go r.work(a, r.latest, opts)
	return r.latest, true
}

func (r *refresher) work(a *App, run *refreshRun, opts index.RefreshOptions) {
	defer close(run.over)
	defer func() {
		if cause := recover(); cause != nil {
			run.err = a.Bug("refresh", cause)
		}
	}()
	var bar *terminal.Progress
	if a.Surface == CLI {
		bar = terminal.NewProgress(a.Env)
		defer bar.Clear()
	}
	opts.Progress = func(read, total int64) {
		run.read.Store(read)
		run.total.Store(total)
		bar.Set("indexing "+terminal.Bytes(total)+" of history", read, total)
	}
	run.report, run.err = r.ix.Refresh(r.ctx, opts)
	if run.err == nil && a.Surface != CLI {
		sessions, err := r.ix.Sessions(r.ctx, index.Filter{Limit: largeHistory})
		run.large = err == nil && len(sessions) == largeHistory
		r.embedMeanwhile(a)
	}
	run.ended = a.Env.Now()
}
