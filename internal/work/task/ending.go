package task

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/work"
)

// endEvents is how much of the end of a session says how it ended: several turns.
const endEvents = 300

// An Ending is how a task stood when its latest session stopped.
type Ending struct {
	SessionID string     `json:"session_id"` // the latest
	Ended     time.Time  `json:"ended"`
	Stop      work.State `json:"stop,omitempty"` // how its last turn ended
	// Delivered is the furthest that the work went after its last edit.
	Delivered   work.DeliveryKind `json:"delivered,omitempty"`
	PullRequest int               `json:"pull_request,omitempty"`
	State       string            `json:"pull_request_state,omitempty"` // "merged" or "closed", if a command did that
}

// EndOf returns how a task ended. It reads only the end of the latest session.
func EndOf(ctx context.Context, ix *index.Index, t *Task) (Ending, error) {
	latest := t.Latest()
	end := Ending{SessionID: latest.ID, Ended: latest.Ended, PullRequest: t.PullRequest}
	if latest.Events == 0 {
		return end, nil
	}
	tail, _, err := ix.Page(ctx, latest, index.Page{From: max(latest.Events-endEvents, 0)}, index.Events)
	if err != nil {
		return end, err
	}
	s := work.OfEvents(&latest, "", tail.Events).ReadingFrom(ctx, ix).Standing()
	end.Stop = s.Stop().State
	steps := s.Steps
	if edit := work.Last(steps, func(st *work.Step) bool { return len(s.Edited(st)) > 0 }); edit != nil {
		steps = steps[edit.At:]
	}
	furthest := []work.DeliveryKind{"", work.Commit, work.Push, work.PullRequest}
	for i := range steps {
		for _, d := range s.Delivered(&steps[i]) {
			if d.Folder == "" && slices.Index(furthest, d.Kind) > slices.Index(furthest, end.Delivered) {
				end.Delivered = d.Kind
			}
		}
	}
	if closing := work.Last(s.Steps, closesPullRequest); closing != nil && t.PullRequest > 0 {
		r := statusReader{Status: Status{Number: t.PullRequest}}
		asking := r.asking(s.Script(closing).Commands(), true)
		if state := reportOf(s, closing, asking).state; len(asking) > 0 && (state == merged || state == "closed") {
			end.State = state
		}
	}
	return end, s.Err()
}

func closesPullRequest(st *work.Step) bool {
	return st.IsRun() && slices.ContainsFunc(st.Call.Steps, func(step string) bool {
		return slices.Contains([]string{"gh pr merge", "gh pr close", "glab mr merge", "glab mr close"}, step)
	})
}

// String says it in a few words: "pushed to PR #88", "committed; then interrupted". It is
// empty if the agent simply answered, and nothing shows a delivery.
func (e Ending) String() string {
	pr := fmt.Sprintf("PR #%d", e.PullRequest)
	var parts []string
	switch {
	case e.State != "":
		parts = append(parts, pr+" "+e.State)
	case e.Delivered == work.PullRequest && e.PullRequest > 0:
		parts = append(parts, pr+" opened")
	case e.Delivered == work.PullRequest:
		parts = append(parts, "pull request opened")
	case e.Delivered == work.Push && e.PullRequest > 0:
		parts = append(parts, "pushed to "+pr)
	case e.Delivered == work.Push:
		parts = append(parts, "pushed")
	case e.Delivered == work.Commit:
		parts = append(parts, "committed")
	}
	if stop := stopWords(e.Stop); stop != "" {
		parts = append(parts, stop)
	}
	return strings.Join(parts, ", then ")
}

// stopWords is empty for a record that ends in mid-turn: the session may still be running.
func stopWords(state work.State) string {
	return map[work.State]string{
		work.Asking:      "a question to the user",
		work.Interrupted: "interrupted",
		work.Declined:    "a call was declined",
		work.Proposed:    "a plan was proposed",
		work.OutOfQuota:  "the usage limit was reached",
		work.Faulted:     "an API error",
	}[state]
}
