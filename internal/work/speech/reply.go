package speech

import (
	"slices"
	"strings"
	"unicode"
)

// Longer messages carry their own meaning.
const (
	replyBytes = 100
	replyWords = 6
)

var (
	pleasantry = anyOf(`thanks, thank you, thx, ty, cheers, great, nice, cool, perfect, awesome, excellent, amazing,
		good job, nice work, well done, that works, that worked, it works, works, got it, so much, a lot, bye, hi, hello, hey`)
	assent = anyOf(`y, ya, yes, yeah, yea, yep, yup, sure, ok, okay, k, alright, right, fine, good, agreed, exactly, correct,
		lgtm, looks good, sounds good, makes sense, please, pls, go, go ahead, go on, go for it, do it, do that, do so,
		lets, proceed, continue, carry on, keep going, resume, next, try again, retry, approved, done, and, then, now`)
	refusal = anyOf(`n, no, nope, nah, not yet, neither`)
	pointer = anyOf(`it, that, this, them, those, these, both, all, option, first, second, third, last, former, latter`)
)

// IsThanks reports whether a message is only a courtesy, and asks for nothing.
func IsThanks(message string) bool {
	if len(message) > replyBytes {
		return false
	}
	w := wordsOf(message)
	rest, _ := w.cut(okay)
	return len(rest) > 0 && len(rest.after(pleasantry)) == 0
}

var okay = anyOf(`ok, okay, alright`)

// IsAcknowledgement reports whether a message only agrees, thanks or says to go
// on: "yes please", "ok, thanks", "continue".
func IsAcknowledgement(message string) bool {
	if len(message) > replyBytes {
		return false
	}
	w := wordsOf(message)
	for before := -1; len(w) != before; {
		before = len(w)
		w = w.after(pleasantry).after(assent)
	}
	return len(w) == 0
}

// IsReply reports whether a message means little without the one before it:
// an acknowledgement, "no", "2", "let's do B", "fix both".
func IsReply(message string) bool {
	if len(message) > replyBytes {
		return false
	}
	w := wordsOf(message)
	switch {
	case IsAcknowledgement(message), w.opens(answer), w.opens(refusal):
		return true
	case len(w) > replyWords:
		return false
	}
	for i, word := range w {
		if isChoice(word) && (word != "a" && word != "i" || i == len(w)-1) {
			return true
		}
	}
	return w.has(pointer) || len(w) <= replyWords/2 && slices.Contains(w, "again")
}

var answer = anyOf(`yes, yeah, yea, yep, yup, sure`)

// isChoice reports whether a word may name an item of a list.
func isChoice(word string) bool {
	return len(word) == 1 || len(word) == 2 && strings.TrimFunc(word, unicode.IsDigit) == ""
}

var (
	sequencing = anyOf(`next, first`)
	announcing = anyOf(`let me, ill, i will, im going to, i am going to, i need to`)
	waiting    = anyOf(`let me know, if, when, once, wait, unless`)
)

// IsIntention reports whether a sentence announces what its speaker does next:
// "Now let me run the tests." An offer or a promise to wait is none.
func IsIntention(sentence string) bool {
	w := wordsOf(sentence)
	return w.after(leadIn).after(sequencing).opens(announcing) && !w.has(waiting)
}

// Decides reports whether an answer to a question settles it, as a question in
// return and pasted output do not.
func Decides(answer string) bool {
	pasted := strings.Contains(answer, "\n") && len(Own(answer)) < len(answer)/2
	return !pasted && !slices.ContainsFunc(Sentences(answer), isQuestion)
}
