package index_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// outlineOf keeps what a live reading and a stored one both promise.
func outlineOf(t *model.Transcript) (events []model.Event) {
	for _, thread := range t.Threads {
		for _, e := range thread.Events {
			if e.Size = 0; e.Kind != model.User {
				e.Text = ""
			}
			if e.Call != nil {
				e.Call.Digest = 0
			}
			events = append(events, e)
		}
	}
	return events
}

func TestLiveIsWhatARefreshWouldStore(t *testing.T) {
	const grown = "\nuser One more thing.\nthinking Hm.\nread a.go\n  package a\nrun go vet ./...\n  a.go:1:1: undefined: b\nexit 1\n"
	for _, source := range fixtures.Sources() {
		t.Run(string(source), func(t *testing.T) {
			m, script := newMachine(t), strings.TrimSpace(story(t, "everything"))
			m.tell(source, script)
			m.refresh()
			told := m.tell(source, script+grown)
			live := index.Live{ID: told[len(told)-1].ID}
			all := m.adapters()
			live.Adapter = all[slices.IndexFunc(all, func(a adapters.Adapter) bool { return a.Source() == source })]
			var listing adapters.Listing
			live.Adapter.List(t.Context(), &listing)
			live.Units = listing.Units

			continued, err := live.Read(t.Context(), m.Index)
			check(t, err)
			whole, err := live.Read(t.Context(), nil)
			check(t, err)
			m.refresh()
			stored, err := m.Transcript(t.Context(), m.session(live.ID), index.Events)
			check(t, err)
			if !slices.ContainsFunc(stored.Main().Events, func(e model.Event) bool { return e.Text == "One more thing." }) {
				t.Fatal("the session did not grow")
			}
			for name, got := range map[string]*model.Transcript{"continued": continued, "whole": whole} {
				if diff := cmp.Diff(outlineOf(stored), outlineOf(got)); diff != "" {
					t.Errorf("%s:\n%s", name, diff)
				}
			}

			check(t, m.Forget(t.Context(), []model.Session{stored.Session}))
			if _, err := live.Read(t.Context(), m.Index); !errors.Is(err, index.ErrForgotten) {
				t.Errorf("after Forget, got %v", err)
			}
		})
	}
}

func TestUnreadPassesOverTheSubagentsOfOtherProjects(t *testing.T) {
	const script = "user Find the bug.\nsubagent look\n  user Look for it.\n  assistant It is in a.go."
	m := newMachine(t)
	m.tell(model.Claude, script)
	m.refresh()
	s := m.sessions()[0]
	m.tell(model.Claude, script+"\n  assistant And in b.go.")
	for p, want := range map[index.Project]bool{
		{Key: s.ProjectKey, Root: "/a/worktree"}: true,
		{Key: "its/new/remote", Root: s.CWD}:     true,
		{Key: "another", Root: "/another"}:       false,
	} {
		units, err := m.Unread(t.Context(), index.RefreshOptions{Adapters: m.adapters()}, p)
		check(t, err)
		got := slices.ContainsFunc(units, func(u index.Unread) bool { return strings.Contains(u.Paths[0], "subagents") })
		if got != want {
			t.Errorf("for %s the subagent is listed: %v, want %v", p.Key, got, want)
		}
	}
}
