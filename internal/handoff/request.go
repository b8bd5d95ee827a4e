package handoff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/work"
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

	midTurn bool // it came while the agent worked
}

// No budget has room for more of a list than this, and it bounds the JSON.
const listed = 40

// fewBytes are about three words.
const fewBytes = 16

const whileDeclining = "declining a call"

// isSubstantial reports whether a request begins with a step that also says what
// the work is, as "commit" and a pasted log do not.
func isSubstantial(st *work.Step) bool {
	return len(st.Text) > fewBytes && st.Via != model.MidTurn && st.Begins() && !speech.IsPasted(st.Text)
}

// ledToWork reports whether a request of a few words began work of its own: "refunds next".
func ledToWork(s *work.Session, st *work.Step) bool {
	if st.Via == model.MidTurn || !strings.Contains(st.Text, " ") || !st.Begins() || speech.IsPasted(st.Text) {
		return false
	}
	return work.First(s.RequestOf(st).Steps, func(st *work.Step) bool { return len(s.Edited(st)) > 0 || st.Checks() }) != nil
}

// quoteUser quotes a user's message. A plan stands for itself by its heading.
func quoteUser(st *work.Step) Quote {
	q := Quote{Pointer: st.Pointer(), Text: work.Spoken(st.Event)}
	if headline := st.Headline(); headline != st.Text && (st.Via == model.FromPlan || speech.IsDocument(st.Text)) {
		q.Text, q.Note = headline, "a plan to carry out"
	}
	switch st.Via {
	case model.Task:
		q.Note = "an agent's words to its subagent; the user's are missing"
	case model.Declining:
		q.Note = whileDeclining
	case model.MidTurn:
		q.Note = "while the agent worked"
	}
	return q
}

func lastRequest(s *work.Session, prompt *work.Step) *Request {
	if prompt == nil {
		return nil
	}
	s.Text(prompt)
	r, before := &Request{Quote: quoteUser(prompt), midTurn: prompt.Via == model.MidTurn}, s.Steps[:prompt.At]
	previous := work.Last(before, (*work.Step).Moves)
	if !isSubstantial(prompt) || steers(s, previous, prompt) {
		if earlier := work.Last(before, func(st *work.Step) bool { return isSubstantial(st) || ledToWork(s, st) }); earlier != nil {
			r.Continues = new(quoteUser(earlier))
		}
	}
	if previous != nil && previous.Kind == model.Assistant && prompt.Via == model.Typed && speech.IsReply(prompt.Text) {
		said := s.Text(previous)
		if speech.ClosingQuestion(said) != "" || chosenOption(said, prompt.Text) != "" || speech.IsAcknowledgement(prompt.Text) {
			r.Answers = &Quote{Pointer: previous.Pointer(), Text: said}
		}
	}
	for i := len(s.Steps) - 1; i > prompt.At && len(r.Then) < listed; i-- {
		if st := &s.Steps[i]; st.Kind == model.User && st.Via == model.Declining {
			r.Then = append(r.Then, quoteUser(st))
		}
	}
	return r
}

// repeats reports whether a sentence is most of the request or of what came before or after it,
// which are shown anyway. r may be nil.
func (r *Request) repeats(sentence Quote) bool {
	mostOf := func(q Quote) bool { return q.Pointer == sentence.Pointer && 2*len(sentence.Text) > len(q.Text) }
	return r != nil && (mostOf(r.Quote) || r.Continues != nil && mostOf(*r.Continues) || len(r.Then) > 0 && mostOf(r.Then[0]))
}

// steers reports whether a prompt only says how to go on with the request before it:
// it is a constraint and no more, or the reason for declining the previous step,
// which most agents record as a prompt.
func steers(s *work.Session, previous, prompt *work.Step) bool {
	if previous != nil && previous.Kind != model.Assistant && s.StateAfter(previous) == work.Declined {
		return true
	}
	return len(prompt.Text) < longMessage && len(speech.Constraints(prompt.Text)) == len(speech.Sentences(prompt.Text))
}

func goalOf(s *work.Session, prompt *work.Step) (string, model.Pointer) {
	const goalTokens = 200
	first := work.First(s.Steps, func(st *work.Step) bool {
		return st.Begins() && (len(st.Text) > fewBytes || st.Text[0] == '/')
	})
	first = cmp.Or(first, work.First(s.Steps, func(st *work.Step) bool { return work.Asks(st.Event) }), prompt)
	if first == nil {
		return s.Title, model.Pointer{}
	}
	s.Text(first)
	// A long first message says at its start what the work is, unless it starts with what was pasted.
	text := quoteUser(first).Text
	if own := speech.Own(text); own != "" && plain.Tokens(text) > goalTokens {
		return plain.Clip(own, goalTokens), first.Pointer()
	}
	return userWords(text, goalTokens), first.Pointer()
}

// earlierRequests lists the requests before the last, newest first, and notes those
// that did not end with the agent's answer.
func earlierRequests(s *work.Session, last *Request) []Quote {
	const requestTokens = 200
	var list []Quote
	for r := range s.LatestRequests {
		if r.Prompt == nil || last == nil || len(list) == listed {
			break
		}
		q := quoteUser(r.Prompt)
		if q.Pointer == last.Pointer || last.Continues != nil && q.Pointer == last.Continues.Pointer {
			continue
		}
		q.Text, q.Note = userWords(q.Text, requestTokens), "answered"
		if r.Conclusion() == nil {
			q.Note = "cut short"
		}
		list = append(list, q)
	}
	return list
}

// A Choice is the user's answer to a question of the agent's.
type Choice struct {
	Quote
	model.Choice
}

// choicesOf leaves out the answers that choose nothing: a question in return, a log.
func choicesOf(s *work.Session) []Choice {
	var list []Choice
	for i := len(s.Steps) - 1; i >= 0 && len(list) < listed; i-- {
		st := &s.Steps[i]
		for _, c := range st.Choices() {
			if speech.Decides(c.Answer) {
				list = append(list, Choice{Quote{Pointer: st.Pointer(), Text: c.String()}, c})
			}
		}
	}
	return list
}

// openChoices returns the choices that still bear on the work. Those of a request that
// is done have been carried out, and most are about how to go on.
func (f *Facts) openChoices(w *runs) []Choice {
	if f.Stop.State != work.Answered || w.stop.Prompt == nil {
		return f.Choices
	}
	if w.codeChanged == nil && len(f.Files) > 0 {
		return nil // they went into a document
	}
	began := w.RequestOf(w.stop.Prompt).Steps[0].N
	return slices.DeleteFunc(slices.Clone(f.Choices), func(c Choice) bool { return c.Message < began })
}
