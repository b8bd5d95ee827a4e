package work

import (
	"strings"

	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// A State says how a turn ended.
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
	Proposed    State = "proposed"    // it put a plan to the user, and the record has no answer
	OutOfQuota  State = "quota"
	Faulted     State = "api-error"
)

// A Stop is the point at which a session's work stopped. What it lacks is nil.
type Stop struct {
	State  State
	Prompt *Step // the last one that asks for something, or a subagent's task
	At     *Step // the last step since then that moved the work on or halted it
	Said   *Step // the agent's last words since the prompt
	Call   *Step // its last call, if it said nothing after that
}

// Moves reports whether the step is the lead thread's, and moves the work on or
// halts it. Asking us does neither.
func (st *Step) Moves() bool {
	return st.Lead && (st.Kind == model.Assistant || st.Kind == model.Signal || st.Call != nil && !st.Echo)
}

// Stop says how the session's last turn ended.
func (s *Session) Stop() Stop {
	asks := func(st *Step) bool { return st.Lead && (Asks(st.Event) || st.Via == model.Task) }
	stop := Stop{State: Unanswered, Prompt: Last(s.Steps, asks)}
	turn := s.Steps
	if stop.Prompt != nil {
		turn = turn[stop.Prompt.At+1:]
	}
	// The answer to "thanks" says nothing about the work.
	thanks := First(turn, func(st *Step) bool { return st.IsPrompt() })
	if thanks != nil && First(s.Steps[thanks.At:], func(st *Step) bool { return st.Call != nil }) == nil {
		turn = turn[:thanks.At-turn[0].At]
	}
	stop.Said = Last(turn, func(st *Step) bool { return st.Moves() && st.Kind == model.Assistant })
	stop.Call = Last(turn, func(st *Step) bool { return st == stop.Said || st.Moves() && st.Call != nil && !s.keepsList(st) })
	if stop.Call == stop.Said {
		stop.Call = nil
	}
	if stop.At = Last(turn, (*Step).Moves); stop.At != nil {
		if s.stopsNothing(stop) {
			stop.At = stop.Said
		}
		stop.State = s.StateAfter(stop.At)
	}
	return stop
}

// stopsNothing reports whether the turn ends in an interruption that came after the
// agent had finished, when a notice from its harness had woken it.
func (s *Session) stopsNothing(stop Stop) bool {
	if stop.Said == nil || stop.Call != nil || s.StateAfter(stop.At) != Interrupted || s.StateAfter(stop.Said) == Intending {
		return false
	}
	return First(s.Steps[stop.Said.At:stop.At.At], func(st *Step) bool { return st.Lead && st.Kind == model.Injected }) != nil
}

// keepsList reports whether a call only updates the todo list.
func (s *Session) keepsList(call *Step) bool {
	return call.Call.Action == model.Other && call.At+1 < len(s.Steps) && s.Steps[call.At+1].Kind == model.Plan
}

// StateAfter says how a turn ends if st is the last step that [Step.Moves] it.
func (s *Session) StateAfter(st *Step) State {
	awaitsApproval := st.At > 0 && s.Steps[st.At-1].Via == model.Proposal &&
		st.Call != nil && (st.Call.Outcome == model.Unknown || st.Call.Outcome == model.NoResult)
	switch {
	case st.Via == model.Proposal, awaitsApproval:
		return Proposed
	case st.Kind == model.Assistant:
		return StateOfWords(s.Text(st))
	case st.Via == model.Quota:
		return OutOfQuota
	case st.Via == model.APIError:
		return Faulted
	case st.Via == model.Rejection, st.Call != nil && st.Call.Outcome == model.Rejected:
		return Declined
	case st.Kind == model.Signal:
		return Interrupted
	}
	return Working
}

// StateOfWords tells an agent's answer from its question, and from the line that it
// writes before a call.
func StateOfWords(text string) State {
	const announcementBytes = 600 // a longer message is a report, however it ends
	if question := speech.ClosingQuestion(text); question != "" && !speech.IsCourtesy(question) {
		return Asking
	}
	text = strings.TrimSpace(speech.Prose(text))
	if len(text) > announcementBytes {
		return Answered
	}
	if strings.HasSuffix(text, ":") || speech.IsIntention(speech.LastSentence(text)) {
		return Intending
	}
	return Answered
}
