package work_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

func TestStepsKeepEveryThreadInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		transcript, total := &model.Transcript{}, 0
		for i, seconds := range rapid.SliceOfN(rapid.SliceOf(rapid.Int64Range(0, 9)), 1, 4).Draw(t, "times") {
			thread := &model.Thread{}
			if i > 0 {
				thread.Subagent = fmt.Sprint("agent", i)
			}
			for n, second := range seconds { // clocks jump, and some events have no time
				thread.Events = append(thread.Events, model.Event{N: n})
				if second > 0 {
					thread.Events[n].Time = time.Unix(second, 0)
				}
			}
			transcript.Threads, total = append(transcript.Threads, thread), total+len(seconds)
		}
		s, next := work.Of(transcript), map[string]int{}
		for i := range s.Steps {
			st := &s.Steps[i]
			if st.At != i || st.N != next[st.Subagent] || s.Step(st.Pointer()) != st {
				t.Fatalf("step %d is %v", i, st.Pointer())
			}
			next[st.Subagent]++
		}
		if len(s.Steps) != total {
			t.Fatalf("%d steps of %d events", len(s.Steps), total)
		}
	})
}

func TestAReplyGoesOnWithItsRequest(t *testing.T) {
	var got []string
	for _, r := range session(t, `
		user Speed up the nightly job
		assistant Shall I page the rows?
		user yes, do 1 and 2
		edit job.go
		assistant It pages now.
		user Document the retry settings
		assistant Let me look.
		read README.md`).Requests() {
		got = append(got, fmt.Sprint(r.Prompt.Text, " ", len(r.Steps), " ", r.Conclusion() != nil))
	}
	if want := []string{"Speed up the nightly job 5 true", "Document the retry settings 3 false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDelivered(t *testing.T) {
	for script, want := range map[string][]work.Delivery{
		"run git commit -qm Round && git push": {{Kind: work.Commit, Title: "Round"}, {Kind: work.Push}},
		"run git commit -am Round && git push\n  [main 4be1c07] Round\n  error: failed to push\nexit 1": {
			{Kind: work.Commit, Commit: "4be1c07", Title: "Round"},
		},
		`run d=$(mktemp -d) && cd "$d" && git commit -qm Try`: {{Kind: work.Commit, Title: "Try", Folder: "$d"}},
		"run git push --dry-run":                              nil,
		"run git -C /srv/wiki commit -m Log":                  {{Kind: work.Commit, Title: "Log", Folder: "/srv/wiki"}},
		"run glab mr create -t Tax\n  https://example.com/a/b/-/merge_requests/9": {
			{Kind: work.PullRequest, Number: 9, URL: "https://example.com/a/b/-/merge_requests/9", Title: "Tax"},
		},
		"mcp github create_pull_request\n  {\"url\":\"https://example.com/a/b/pull/4\"}": {
			{Kind: work.PullRequest, Number: 4, URL: "https://example.com/a/b/pull/4"},
		},
	} {
		s := session(t, "user Ship the tax change\n"+script)
		if got := s.Delivered(&s.Steps[1]); !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, want %+v", script, got, want)
		}
	}
}

func TestASubagentTicksOffOnlyTheMainList(t *testing.T) {
	plan := func(n int, items ...model.Todo) model.Event {
		return model.Event{N: n, Kind: model.Plan, Todos: &model.Todos{Items: items, Partial: true}}
	}
	main := &model.Thread{Events: []model.Event{
		plan(0, model.Todo{ID: "1", Text: "Sum", Status: model.Pending}, model.Todo{ID: "2", Text: "Round", Status: model.Pending}),
	}}
	helper := &model.Thread{ThreadID: model.ThreadID{Subagent: "a"}, Events: []model.Event{
		plan(0, model.Todo{ID: "2", Text: "A list of its own"}),
		plan(1, model.Todo{ID: "1", Status: model.Completed}, model.Todo{ID: "2", Status: model.Completed}),
	}}
	got, _ := work.Of(&model.Transcript{Threads: []*model.Thread{main, helper}}).Todos()
	if len(got) != 2 || got[0].Open() || !got[1].Open() {
		t.Errorf("got %+v", got)
	}
}
