package work

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// A Setback is a moment at which the user did not accept what the agent had done or
// was doing. A message is one setback at most, together with the halt before it.
type Setback struct {
	Kind SetbackKind
	Halt *Step // the interruption, refusal or rewind that came first, if any
	Said *Step // the user's message
	// Redone are the files of code that were changed in answer, and that the agent had
	// changed before and not yet committed. A document is meant to go through drafts.
	Redone []string
	Last   *Step // of the work that answered the message
	// Faulty says that the user tried the work, and found that it does not work.
	Faulty bool
}

// A SetbackKind says how the user turned against the work.
type SetbackKind string

// The kinds, from the plainest. The first two are told from words, which we read only
// in English, or from a pasted error or a message sent twice; the others from events.
const (
	Objected SetbackKind = "objected" // said that it is wrong, or does not work
	Restated SetbackKind = "restated" // asked again, or explained what was meant
	Halted   SetbackKind = "halted"   // interrupted, declined or rewound it, and went on
	Revised  SetbackKind = "revised"  // had it change files that it had just finished
)

// Setbacks returns the session's setbacks in order, without those that a fork copied.
func (s *Session) Setbacks() []Setback {
	var (
		all     []Setback
		before  exchange
		touched = map[string]bool{} // the files that were edited for an earlier message
		pending = map[string]bool{} // those that were not committed since
	)
	for _, now := range s.exchanges() {
		b := Setback{Halt: before.halt, Said: now.said, Last: now.last}
		if now.said.Via != model.MidTurn && !speech.IsAcknowledgement(now.said.Text) {
			b.Redone = slices.DeleteFunc(slices.Clone(now.edited), func(file string) bool { return !pending[file] || !IsCode(file) })
		}
		mended := slices.ContainsFunc(now.edited, func(file string) bool { return touched[file] })
		if b.classify(&before, mended); b.Kind != "" && !now.said.Inherited {
			all = append(all, b)
		}
		if now.committed {
			clear(pending)
		}
		for _, file := range now.uncommitted {
			pending[file] = true
		}
		for _, file := range now.edited {
			touched[file] = true
		}
		now.worked = now.worked || before.worked
		before = now
	}
	return all
}

// classify sets the kind of setback that a message is, given what came before it. mended
// says that the agent answered it by changing a file that it had changed before.
func (b *Setback) classify(before *exchange, mended bool) {
	if before.said == nil || b.Said.Via == model.FromPlan || b.Said.Skill != "" {
		return
	}
	text := Spoken(b.Said.Event)
	said := speech.ReactionOf(text)
	b.Faulty = before.worked && said.Faulty || mended && quotesError(text)
	switch {
	case said.Corrects, b.Faulty, before.worked && said.Objects:
		b.Kind = Objected
	case said.Restates, before.answered && !before.delivered && asksAgain(text, before.said.Text):
		b.Kind = Restated
	case b.Halt != nil && !speech.IsAcknowledgement(text):
		b.Kind = Halted
	case len(b.Redone) > 0 && !said.Pleased:
		b.Kind = Revised
	}
}

// quotesError reports whether a message has an error among the output pasted into it.
func quotesError(message string) bool {
	return len(speech.Own(message)) < len(strings.TrimSpace(message)) && len(shell.ErrorLines(message)) > 0
}

// asksAgain reports whether a message has nearly the same words as the one before it. A
// short one, such as "run the tests", is often wanted twice.
func asksAgain(message, before string) bool {
	const fewestWords, mostBytes = 8, 1000
	if max(len(message), len(before)) > min(mostBytes, 2*len(message), 2*len(before)) {
		return false
	}
	these, those := prose.Words(message), prose.Words(before)
	shared := len(slices.DeleteFunc(slices.Clone(these), func(word string) bool { return !slices.Contains(those, word) }))
	return shared >= fewestWords && 10*shared >= 9*max(len(these), len(those))
}

// An exchange is a message of the user's, and what happened up to the next.
type exchange struct {
	said, last  *Step
	halt        *Step // by the user, after the agent had set to work
	edited      []string
	uncommitted []string // of those, the ones edited after the last commit

	answered  bool // the agent had the last word
	acting    bool // its last call was work, and no plan or question put to the user
	worked    bool // it has edited files, now or before
	committed bool
	delivered bool
}

func (s *Session) exchanges() []exchange {
	var all []exchange
	for i := range s.Steps {
		st := &s.Steps[i]
		if st.Subagent == "" && st.Kind == model.User && st.Via != model.Answer && !st.Echo {
			all = append(all, exchange{said: st, last: st})
		} else if len(all) > 0 {
			s.extend(&all[len(all)-1], st)
		}
	}
	return all
}

func (s *Session) extend(x *exchange, st *Step) {
	if st.Subagent == "" {
		x.last = st
	}
	for _, file := range s.Edited(st) {
		x.worked = true
		if !slices.Contains(x.edited, file) {
			x.edited = append(x.edited, file)
		}
		if !slices.Contains(x.uncommitted, file) {
			x.uncommitted = append(x.uncommitted, file)
		}
	}
	if st.attemptsAny() && st.Call.Outcome != model.Rejected {
		x.delivered = true
		if st.Attempts(Commit) {
			x.committed, x.uncommitted = true, nil
		}
	}
	if !st.Moves() {
		return
	}
	if x.answered = st.Kind == model.Assistant; st.Call != nil {
		x.acting = st.Call.Action != model.Other
	}
	switch {
	case st.Kind != model.Signal:
		x.halt = nil
	case st.Via == model.Rewind, x.acting && (st.Via == model.Interrupt || st.Via == model.Rejection):
		x.halt = st
	}
}
