// Package speech says what a person's message to an agent is: a bare reply,
// pasted output, a correction, or a constraint that outlasts its turn.
//
// A cue word proves little. "Don't", "always" and "instead" stand as often in
// facts, questions and pasted reviews as in instructions. So pasted text is
// set aside first, and a cue counts by its place in a clause:
//
//	ok, but please don't touch the schema     an instruction
//	└ lead-in ───┘ └ opening
//	we don't have a schema                    a fact
//	don't we have a schema?                   a question
//
// The cues are English. Text in other languages is never taken for a reply, a
// correction or a constraint.
package speech

import (
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/text/prose"
)

// words are in lower case and without apostrophes, so "Don't" equals "dont".
type words []string

func wordsOf(text string) words { return prose.Words(text) }

// phrases are built on first use.
type phrases func() *phraseTable

// A phraseTable files phrases under the length of their first word.
type phraseTable struct {
	// starts has, for each slot, a bit for the two ends of each first word. It rules out nearly
	// all words of a text, without a look at the slots.
	starts [16]uint64
	slots  [16][]words
}

func hash(word string) (slot int, bit uint64) {
	return len(word) % 16, 1 << ((word[0] + 5*word[len(word)-1]) % 64)
}

func (t *phraseTable) mayStart(word string) bool {
	slot, bit := hash(word)
	return t.starts[slot]&bit != 0
}

// match returns the length of the longest phrase that w opens with, or 0.
func (t *phraseTable) match(w words) (longest int) {
	slot, _ := hash(w[0])
	for _, phrase := range t.slots[slot] {
		if len(phrase) <= len(w) && slices.Equal(w[:len(phrase)], phrase) {
			longest = max(longest, len(phrase))
		}
	}
	return longest
}

// anyOf takes phrases that are separated by commas.
func anyOf(list string) phrases {
	return sync.OnceValue(func() *phraseTable {
		var t phraseTable
		for phrase := range strings.SplitSeq(list, ",") {
			w := words(strings.Fields(phrase))
			slot, bit := hash(w[0])
			t.starts[slot] |= bit
			t.slots[slot] = append(t.slots[slot], w)
		}
		return &t
	})
}

// cut returns what follows the longest of the phrases that w opens with.
func (w words) cut(p phrases) (rest words, found bool) {
	t := p()
	if len(w) == 0 || !t.mayStart(w[0]) {
		return w, false
	}
	n := t.match(w)
	return w[n:], n > 0
}

func (w words) opens(p phrases) bool {
	_, found := w.cut(p)
	return found
}

func (w words) has(p phrases) bool {
	t := p()
	for i := range w {
		if t.mayStart(w[i]) && t.match(w[i:]) > 0 {
			return true
		}
	}
	return false
}

// after returns what follows all the phrases that w opens with.
func (w words) after(p phrases) words {
	for found := true; found; {
		w, found = w.cut(p)
	}
	return w
}

// leadIn is what people say before they come to the point.
var leadIn = anyOf(`ok, okay, alright, yes, yeah, yep, hmm, hm, mmm, oh, ah, well, so, and, but, also, then, now,
	just, please, pls, actually, again, sorry, great, good, cool, thanks, note, important, remember, btw, lets,
	for now, for the moment, this time, ideally, remember to, remember that, try to, note that, one more thing, id like you to, i need you to`)

// A parsed sentence has its words twice: in a row, and by clause.
type parsed struct {
	text    string
	words   words
	clauses []words
}

// parse splits a sentence where a new instruction can begin. It overwrites the
// sentence before, so that the thousands in a session need no memory of their own.
func (s *parsed) parse(sentence string) *parsed {
	s.text, s.words, s.clauses = sentence, s.words[:0], s.clauses[:0]
	for rest, more := sentence, true; more; {
		var clause string
		clause, rest, more = cutClause(rest)
		first := len(s.words)
		s.words = prose.AppendWords(s.words, clause)
		s.clauses = append(s.clauses, slices.Clip(s.words[first:]))
	}
	return s
}

func cutClause(text string) (clause, rest string, found bool) {
	const dash = "—"
	for i := range len(text) {
		switch text[i] {
		case ',', ';', ':', '-', '>':
			if strings.HasPrefix(text[i+1:], " ") {
				return text[:i], text[i+1:], true
			}
		case dash[0]:
			if strings.HasPrefix(text[i:], dash) {
				return text[:i], text[i+len(dash):], true
			}
		}
	}
	return text, "", false
}

func clauses(sentence string) []words { return new(parsed).parse(sentence).clauses }

func isQuestion(sentence string) bool {
	mark := strings.LastIndexByte(sentence, '?')
	return mark >= 0 && !strings.ContainsAny(sentence[mark:], "\"`") // else it is quoted
}
