package handoff

import (
	"cmp"
	"fmt"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// A Stop is the point at which the work stopped.
type Stop struct {
	model.Pointer
	State work.State `json:"state"`
	Said  *Quote     `json:"said,omitempty"` // the agent's last words since the request
	Call  *Run       `json:"call,omitempty"` // its last call, if it said nothing after that
}

func stopOf(s *work.Session, at work.Stop) Stop {
	stop := Stop{State: at.State}
	if last := cmp.Or(at.At, at.Prompt); last != nil {
		stop.Pointer = last.Pointer()
	}
	if at.Said != nil {
		stop.Said = &Quote{Pointer: at.Said.Pointer(), Text: s.Text(at.Said)}
	}
	if at.Call != nil && at.State != work.Proposed {
		stop.Call = new(runOf(s, at.Call))
	}
	return stop
}

// describe puts the stop into words, without what the agent said.
func (s *Stop) describe() string {
	how := map[work.State]string{
		work.Answered:    "the agent finished its turn",
		work.Asking:      "the agent asked the user and got no answer",
		work.Intending:   "the agent announced a step; nothing shows that it was taken",
		work.Working:     "in mid-turn",
		work.Unanswered:  "the agent had not begun on the request",
		work.Interrupted: "the user interrupted",
		work.Declined:    "a call was declined",
		work.Proposed:    "the agent put a plan to the user, who may have approved it into a new session",
		work.OutOfQuota:  "the usage limit was reached",
		work.Faulted:     "an API error ended the turn",
	}[s.State]
	if s.Call == nil {
		return how
	}
	verdict := s.Call.verdict()
	if s.Call.Outcome == model.Passed && s.Call.Check == "" {
		verdict = "done" // an edit that "passed" would read as tested
	}
	return fmt.Sprintf("%s; last call %s: %s, %s", how, terminal.Cite(s.Call.Pointer), s.Call.label(), verdict)
}

// verdict says how a run ended.
func (r *Run) verdict() string {
	if r.pending {
		return "was still running"
	}
	return cmp.Or(map[model.Outcome]string{
		model.Failed:   "FAILED",
		model.NoResult: "no result recorded",
		model.Unknown:  "result not shown",
		model.Rejected: "declined",
	}[r.Outcome], string(r.Outcome))
}
