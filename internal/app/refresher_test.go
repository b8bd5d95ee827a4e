package app

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

func TestServerRestsOnlyBrieflyAndOnlyOnALargeHistory(t *testing.T) {
	a := scratchApp(t, MCP)
	var elapsed atomic.Int64
	a.Env.Now = func() time.Time { return fixtures.Now().Add(time.Duration(elapsed.Load())) }
	written := 0
	addAndCount := func(n int, open func(context.Context) (*index.Index, error)) int {
		t.Helper()
		var script strings.Builder
		for range n {
			written++
			fmt.Fprintf(&script, "session\nuser question %d\n", written)
		}
		if _, err := fixtures.Write(a.Env.Home, model.Claude, script.String(), fixtures.Now()); err != nil {
			t.Fatal(err)
		}
		ix, err := open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		r, _ := a.refresher(t.Context())
		<-r.last().over // on a slow machine, the server has stopped waiting
		sessions, err := ix.Sessions(t.Context(), index.Filter{})
		if err != nil {
			t.Fatal(err)
		}
		return len(sessions)
	}
	for _, step := range []struct {
		what      string
		wait      time.Duration
		add, lags int
		open      func(context.Context) (*index.Index, error)
	}{
		{"at first", 0, 1, 0, a.Index},
		{"a small history", 0, largeHistory, 0, a.Index},
		{"a large history", 0, 1, 1, a.Index},
		{"asked for the last line", 0, 1, 0, a.FreshIndex},
		{"after the rest", staleAfter, 1, 0, a.Index},
	} {
		elapsed.Add(int64(step.wait))
		if got := addAndCount(step.add, step.open); got != written-step.lags {
			t.Errorf("%s: %d sessions of %d, want %d missing", step.what, got, written, step.lags)
		}
	}
}

// A stuck adapter lists nothing until the refresh is stopped.
type stuck struct{ adapters.Adapter }

func (stuck) List(ctx context.Context, _ *adapters.Listing) { <-ctx.Done() }

func TestServerAnswersDuringALongRefresh(t *testing.T) {
	a := scratchApp(t, MCP)
	r, err := a.refresher(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	run, _ := r.join(a, index.RefreshOptions{Adapters: []adapters.Adapter{stuck{claude.New()}}})
	run.began = run.began.Add(-longWait)

	_, err = a.Index(t.Context())
	if err != nil || !strings.Contains(strings.Join(a.Notes(), ""), "still being indexed") || run.isOver() {
		t.Errorf("error %v, notes %q", err, a.Notes())
	}
	if err := a.Close(); err != nil || !run.isOver() {
		t.Errorf("closing did not stop the refresh: %v", err)
	}
}

func TestCommandWaitsForAFirstBuildElsewhere(t *testing.T) {
	a := scratchApp(t, CLI)
	if _, err := fixtures.Write(a.Env.Home, model.Claude, "user Hello.", fixtures.Now()); err != nil {
		t.Fatal(err)
	}
	ix, err := a.StoredIndex(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	other := flock.New(ix.Path() + ".lock")
	if err := other.Lock(); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(2*lockPatience, func() { _ = other.Close() })
	if _, err := a.Index(t.Context()); err != nil {
		t.Fatal(err)
	}
	if sessions, err := ix.Sessions(t.Context(), index.Filter{}); err != nil || len(sessions) != 1 {
		t.Errorf("got %d sessions, %v", len(sessions), err)
	}
}
