package digest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/fixtures/fixturetest"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

func indexed(t *testing.T, sessions int) (*index.Index, []index.Version) {
	t.Helper()
	home := t.TempDir()
	for i := range sessions {
		fixturetest.Write(t, home, model.Claude, fmt.Sprintf("session s%d\nuser Request %[1]d", i))
	}
	ix, err := index.Open(t.Context(), filepath.Join(t.TempDir(), "index.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ix.Close() })
	_, err = ix.Refresh(t.Context(), index.RefreshOptions{Adapters: []adapters.Adapter{claude.New(filepath.Join(home, ".claude"))}})
	versions, errList := ix.Versions(t.Context(), index.Filter{})
	if err := errors.Join(err, errList); err != nil || len(versions) != sessions {
		t.Fatalf("%d sessions: %v", len(versions), err)
	}
	return ix, versions
}

// requests sums a session up by its first message, and calls loaded for each that it loads.
func requests(loaded func()) *Kind[string] {
	return &Kind[string]{
		Name: "requests", Parts: index.Events,
		Decode: func(_ *model.Session, data []byte) (string, bool) { return string(data), data != nil },
		Make: func(_ *model.Session, t *model.Transcript) (string, []byte) {
			loaded()
			text := t.Main().Events[0].Text
			return text, []byte(text)
		},
	}
}

func TestOnlySessionsWithoutADigestAreLoaded(t *testing.T) {
	ix, sessions := indexed(t, 3)
	sessions = slices.Repeat(sessions, batchSize/2) // so that a later batch meets what an earlier one kept
	var loads atomic.Int64
	for range 2 {
		got, err := requests(func() { loads.Add(1) }).Of(t.Context(), ix, sessions)
		if err != nil || loads.Load() != batchSize {
			t.Fatalf("%d loads: %v", loads.Load(), err)
		}
		for i := range sessions {
			if want := "Request " + sessions[i].ID[1:]; got[i] != want {
				t.Fatalf("session %d has %q, want %q", i, got[i], want)
			}
		}
	}
}

func TestNothingIsKeptOfWorkThatMayHaveStoppedShort(t *testing.T) {
	ix, sessions := indexed(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	kind := requests(cancel)
	if _, err := kind.Of(ctx, ix, sessions); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if kept := ix.Digests(t.Context(), kind.Name, kind.Basis, sessions)[0]; kept != nil {
		t.Errorf("%q was kept", kept)
	}
}
