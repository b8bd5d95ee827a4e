package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// A State says how a session's last turn ended.
type State string

// The states.
const (
	Answered    State = "answered"    // the agent ended its turn
	Asking      State = "asking"      // it ended its turn with a question
	Intending   State = "intending"   // it announced a step and did not take it
	Working     State = "working"     // the record ends at a call
	Unanswered  State = "unanswered"  // nothing follows the user's last words
	Interrupted State = "interrupted" // by the user
	Declined    State = "declined"    // the user or a hook refused a call
	OutOfQuota  State = "quota"
	Faulted     State = "api-error"
)

// A Stop is the point at which the work stopped.
type Stop struct {
	Ref
	State State  `json:"state"`
	Said  *Quote `json:"said,omitempty"` // the agent's last words since the request
	Call  *Run   `json:"call,omitempty"` // its last call, if it said nothing after that
}

// isStep reports whether e moves the work on or halts it. Asking us does neither.
func isStep(e *model.Event) bool {
	switch e.Kind {
	case model.Assistant, model.Signal:
		return true
	case model.Tool:
		return e.Call != nil && !e.Echo
	default:
		return false
	}
}

func stopOf(events []model.Event, request *Request, root string) Stop {
	turn := events
	stop := Stop{State: Unanswered}
	if request != nil {
		stop.Ref = request.Ref
		turn = events[request.Message-events[0].N:]
	}
	// The answer to "thanks" says nothing about the work.
	if i := slices.IndexFunc(turn, func(e model.Event) bool { return e.IsPrompt() && !asks(&e) }); i > 0 &&
		lastIndex(turn[i:], func(e *model.Event) bool { return e.Kind == model.Tool }) < 0 {
		turn = turn[:i]
	}
	said := lastIndex(turn, func(e *model.Event) bool { return e.Kind == model.Assistant })
	if said >= 0 {
		stop.Said = &Quote{Ref: Ref{Message: turn[said].N}, Text: turn[said].Text}
	}
	for i := len(turn) - 1; i > said && stop.Call == nil; i-- {
		keepsList := i+1 < len(turn) && turn[i+1].Kind == model.Plan && turn[i].Call != nil && turn[i].Call.Action == model.Other
		if turn[i].Kind == model.Tool && isStep(&turn[i]) && !keepsList {
			stop.Call = new(runOf(&turn[i], "", root))
		}
	}
	if i := lastIndex(turn, isStep); i >= 0 {
		stop.Ref, stop.State = Ref{Message: turn[i].N}, stateAfter(&turn[i])
	}
	return stop
}

func stateAfter(e *model.Event) State {
	switch {
	case e.Kind == model.Assistant:
		return stateOfWords(e.Text)
	case e.Via == model.Quota:
		return OutOfQuota
	case e.Via == model.APIError:
		return Faulted
	case e.Via == model.Rejection, e.Call != nil && e.Call.Outcome == model.Rejected:
		return Declined
	case e.Kind == model.Signal:
		return Interrupted
	}
	return Working
}

// stateOfWords tells an answer from the line that agents write before a call.
func stateOfWords(text string) State {
	const announcementBytes = 600 // a longer message is a report, however it ends
	if closingQuestion(text) != "" {
		return Asking
	}
	text = strings.TrimSpace(text)
	if len(text) > announcementBytes || strings.HasSuffix(text, "```") {
		return Answered
	}
	if strings.HasSuffix(text, ":") || speech.IsIntention(lastSentence(text)) {
		return Intending
	}
	return Answered
}

// describe puts the stop into words, without what the agent said.
func (s *Stop) describe() string {
	how := map[State]string{
		Answered:    "the agent finished its turn",
		Asking:      "the agent asked the user and got no answer",
		Intending:   "the agent announced a step; nothing shows that it was taken",
		Working:     "in mid-turn",
		Unanswered:  "the agent had not begun on the request",
		Interrupted: "the user interrupted",
		Declined:    "a call was declined",
		OutOfQuota:  "the usage limit was reached",
		Faulted:     "an API error ended the turn",
	}[s.State]
	if s.Call == nil {
		return how
	}
	verdict := s.Call.verdict()
	if s.Call.Outcome == model.Passed && s.Call.Check == "" {
		verdict = "done" // an edit that "passed" would read as tested
	}
	return fmt.Sprintf("%s; last call %s: %s, %s", how, s.Call.pointer(), s.Call.label(), verdict)
}

// verdict says how a run ended.
func (r *Run) verdict() string {
	return cmp.Or(map[model.Outcome]string{
		model.Failed:   "FAILED",
		model.NoResult: "no result recorded",
		model.Unknown:  "result not shown",
		model.Rejected: "declined",
	}[r.Outcome], string(r.Outcome))
}
