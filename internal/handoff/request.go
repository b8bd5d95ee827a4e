package handoff

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// A Request is the last thing that the user asked for.
type Request struct {
	Quote
	// Answers is what the agent had just said, where the request is a reply
	// such as "yes" or "2".
	Answers *Quote `json:"answers,omitempty"`
	// Continues is the request before a reply, a mid-turn message or a few words.
	Continues *Quote `json:"continues,omitempty"`
	// Then is what the user said afterwards while declining calls, newest first.
	Then []Quote `json:"then"`
}

// No budget has room for more of a list than this, and it bounds the JSON.
const listed = 40

const whileDeclining = "declining a call"

// asks reports whether e is a prompt that wants something.
func asks(e *model.Event) bool {
	return e.IsPrompt() && !speech.IsThanks(e.Text) && spoken(e) != ""
}

// standsAlone reports whether e is a request that needs no earlier one.
func standsAlone(e *model.Event) bool {
	return e.Via == model.Typed && asks(e) && !speech.IsReply(e.Text)
}

// isSubstantial reports whether e also says what the work is, as "commit" and a
// pasted log do not.
func isSubstantial(e *model.Event) bool {
	const fewBytes = 16 // about three words
	return len(e.Text) > fewBytes && standsAlone(e) && !speech.IsPasted(e.Text)
}

// spoken returns a user's message without a brief of ours that it ends with.
func spoken(e *model.Event) string {
	text, _, _ := strings.Cut(e.Text, plain.FrameOpening)
	return strings.TrimSpace(text)
}

// quoteUser quotes a user's message. A plan stands for itself by its heading.
func quoteUser(e *model.Event) Quote {
	q := Quote{Ref: Ref{Message: e.N}, Text: spoken(e)}
	if headline := e.Headline(); headline != e.Text && speech.IsDocument(e.Text) {
		q.Text, q.Note = headline, "a plan to carry out"
	}
	switch e.Via {
	case model.Declining:
		q.Note = whileDeclining
	case model.MidTurn:
		q.Note = "while the agent worked"
	}
	return q
}

// lastIndex returns the place of the last event that meets a condition, or -1.
func lastIndex(events []model.Event, meets func(*model.Event) bool) int {
	for i := range slices.Backward(events) {
		if meets(&events[i]) {
			return i
		}
	}
	return -1
}

func lastRequest(events []model.Event) *Request {
	at := lastIndex(events, asks)
	if at < 0 {
		return nil
	}
	e := &events[at]
	r := &Request{Quote: quoteUser(e)}
	if !isSubstantial(e) || steers(events[:at], e) {
		if i := lastIndex(events[:at], isSubstantial); i >= 0 {
			r.Continues = new(quoteUser(&events[i]))
		}
	}
	if i := lastIndex(events[:at], isStep); i >= 0 && events[i].Kind == model.Assistant && e.Via == model.Typed && speech.IsReply(e.Text) {
		r.Answers = &Quote{Ref: Ref{Message: events[i].N}, Text: events[i].Text}
	}
	for i := len(events) - 1; i > at && len(r.Then) < listed; i-- {
		if events[i].Kind == model.User && events[i].Via == model.Declining {
			r.Then = append(r.Then, quoteUser(&events[i]))
		}
	}
	return r
}

// steers reports whether e only says how to go on with the request before it: it
// is a constraint and no more, or the reason for declining a call, which most
// agents record as a prompt.
func steers(before []model.Event, e *model.Event) bool {
	if i := lastIndex(before, isStep); i >= 0 && stateAfter(&before[i]) == Declined {
		return true
	}
	return len(e.Text) < longMessage && len(speech.Constraints(e.Text)) == len(speech.Sentences(e.Text))
}

func goalOf(events []model.Event, title string) (string, Ref) {
	const goalTokens = 200
	for _, meets := range []func(*model.Event) bool{isSubstantial, asks} {
		for i := range events {
			if meets(&events[i]) {
				q := quoteUser(&events[i])
				return userWords(q.Text, goalTokens), q.Ref
			}
		}
	}
	return title, Ref{}
}

// earlierRequests lists the requests before the last, and notes those whose turn
// did not end with the agent's answer.
func earlierRequests(events []model.Event, last *Request) []Quote {
	const requestTokens = 200
	var list []Quote
	var ending *model.Event // of the turn that the walk is in
	for i := len(events) - 1; i >= 0 && last != nil && len(list) < listed; i-- {
		e := &events[i]
		if ending == nil && isStep(e) {
			ending = e
		}
		if !e.IsPrompt() {
			continue
		}
		current := e.N >= last.Message || last.Continues != nil && e.N == last.Continues.Message
		if !current && asks(e) && !speech.IsReply(e.Text) {
			q := quoteUser(e)
			q.Text, q.Note = userWords(q.Text, requestTokens), "answered"
			if ending == nil || ending.Kind != model.Assistant {
				q.Note = "cut short"
			}
			list = append(list, q)
		}
		if e.Via == model.Typed {
			ending = nil
		}
	}
	return list
}

func choicesOf(events []model.Event) []Quote {
	var list []Quote
	for i := len(events) - 1; i >= 0 && len(list) < listed; i-- {
		if e := &events[i]; e.Kind == model.User && e.Via == model.Answer {
			list = append(list, quoteUser(e))
		}
	}
	return list
}
