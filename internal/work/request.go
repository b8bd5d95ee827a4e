package work

import (
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// Spoken returns a user's message without a brief of ours that it ends with.
func Spoken(e *model.Event) string {
	text, _, _ := strings.Cut(e.Text, plain.FrameOpening)
	return strings.TrimSpace(text)
}

// Asks reports whether e is a prompt that wants something, as "thanks" does not.
func Asks(e *model.Event) bool {
	return e.IsPrompt() && !e.Echo && !e.Undone && !speech.IsThanks(e.Text) && Spoken(e) != ""
}

// Begins reports whether a request begins with e. A reply such as "yes" or "do 1
// and 2" goes on with the request before it.
func Begins(e *model.Event) bool {
	return Asks(e) && (e.N == 0 || e.Skill != "" || !speech.IsReply(e.Text))
}

// Begins remembers [Begins].
func (st *Step) Begins() bool {
	return st.Kind == model.User && st.begins.get(func() bool { return Begins(st.Event) })
}

// A Request is something that a person asked for, and the work on it.
type Request struct {
	Prompt *Step  // nil for the work before the first request
	Steps  []Step // from the prompt up to the next request
}

// Requests divides the session's steps among its requests.
func (s *Session) Requests() []Request {
	var all []Request
	for at := 0; at < len(s.Steps); at += len(all[len(all)-1].Steps) {
		all = append(all, s.RequestOf(&s.Steps[at]))
	}
	return all
}

// LatestRequests yields the requests from the last one back.
func (s *Session) LatestRequests(yield func(Request) bool) {
	for end := len(s.Steps); end > 0; {
		r := s.RequestOf(&s.Steps[end-1])
		if end -= len(r.Steps); !yield(r) {
			return
		}
	}
}

// RequestOf returns the request for which a step was taken.
func (s *Session) RequestOf(st *Step) Request {
	r := Request{Prompt: Last(s.Steps[:st.At+1], (*Step).Begins), Steps: s.Steps}
	if next := First(s.Steps[st.At+1:], (*Step).Begins); next != nil {
		r.Steps = r.Steps[:next.At]
	}
	if r.Prompt != nil {
		r.Steps = r.Steps[r.Prompt.At:]
	}
	return r
}

// Conclusion returns the agent's words that end the work on r, or nil. Words that
// a call follows are an intention, not a conclusion.
func (r Request) Conclusion() *Step {
	last := Last(r.Steps, func(st *Step) bool {
		return st.Subagent == r.Steps[0].Subagent && (st.Call != nil || st.Kind == model.Assistant)
	})
	if last == nil || last.Call != nil {
		return nil
	}
	return last
}

// Part returns the work on one request as a session of its own, which knows nothing of what came after.
func (s *Session) Part(r Request) *Session {
	part := &Session{Session: s.Session, Steps: make([]Step, 0, len(r.Steps)), load: s.load}
	for _, st := range r.Steps {
		part.add(st)
	}
	return part
}
