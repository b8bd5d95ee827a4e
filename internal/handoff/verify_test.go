package handoff_test

import (
	"slices"
	"testing"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/testing/gittest"
)

func TestAChangeBehindManyCommitsIsFound(t *testing.T) {
	root := gittest.Init(t, t.TempDir())
	gittest.Write(t, root, "cart.go", "package cart\n")
	gittest.Commit(t, root, "Rewrite the cart")
	for range 201 {
		gittest.Run(t, root, "commit", "-q", "--allow-empty", "-m", "Other work")
	}
	session := handoff.Facts{Root: root, Ended: time.Now().Add(-time.Hour), Files: []string{"cart.go"}}
	b := handoff.Brief{Project: project.Project{Root: root}, Sessions: []handoff.Facts{session}}
	if err := b.Verify(t.Context(), gittest.Env(t)); err != nil {
		t.Fatal(err)
	}
	if since := b.Sessions[0].Since; since.Untouched || !slices.Equal(since.Files, session.Files) {
		t.Errorf("got %+v", since)
	}
}
