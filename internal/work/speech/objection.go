package speech

import (
	"slices"
	"strings"
)

// An objection comes early in its message, though perhaps after what was seen.
const objectionSentences = 3

var (
	// dissatisfied says, anywhere in a sentence, that a result is not what was wanted.
	dissatisfied = anyOf(`you are not correct, youre not correct, doesnt seem right, is wrong, i dont like, i dont want,
		i dont think we need, why arent we, why arent you, why didnt you, where did you get, where do you get, did not say,
		didnt say, not what, it should not, it shouldnt, this should not, too much, more than is necessary, overkill, overengineered`)
	// faulty says that it was tried, and does not work.
	faulty = anyOf(`doesnt work, does not work, not working, didnt work, did not work, doesnt look right, looks wrong, i dont see,
		would have expected, i expected, same error, is now broken, no longer works, nothing happens, nothing happened`)
	persisting = anyOf(`still`)
	amiss      = anyOf(`not, no, doesnt, dont, didnt, isnt, cant, wont, too, fail, fails, failing, failed, broken, wrong, error, errors,
		issue, problem, missing, get, getting, see, seeing, happens, happening, shows, showing, using`)
	doubting  = anyOf(`hmm but, hm but, mmm but, no but, yeah but, nono, no no, erm, umm, ugh, wtf`)
	restating = anyOf(`i mean, i meant, i actually meant, what i mean, i was talking about, im talking about, i am talking about,
		i was referring to, i was asking, my question was, that was my question, to be clear, to clarify`)
)

// Objects reports whether a message is unhappy with the work so far. That is more than
// [IsCorrection]: it may only doubt it. Before any work, the same words describe a task.
func Objects(message string) bool {
	return IsCorrection(message) || opensWith(message, func(sentence string, w words) bool {
		shouts := strings.Contains(sentence, "!!!") && w.has(redirect)
		return shouts || w.has(dissatisfied) || w.has(complaint) || w.opens(doubting)
	})
}

// ReportsFault reports whether a message says that something does not work, or still does not.
func ReportsFault(message string) bool {
	return opensWith(message, func(sentence string, w words) bool {
		return w.has(faulty) || w.has(persisting) && w.has(amiss) && !isQuestion(sentence)
	})
}

// Restates reports whether a message explains again what an earlier one meant.
func Restates(message string) bool {
	return opensWith(message, func(_ string, w words) bool { return w.has(restating) })
}

// opensWith reports whether one of the first sentences of a message meets a condition,
// and is no supposition.
func opensWith(message string, meets func(sentence string, w words) bool) bool {
	if IsDocument(message) {
		return false
	}
	sentences := Sentences(message)
	return slices.ContainsFunc(sentences[:min(len(sentences), objectionSentences)], func(sentence string) bool {
		w := wordsOf(sentence)
		supposes := w.after(leadIn).opens(supposing) || slices.Contains(w, "if")
		return len(sentence) <= sentenceBytes && !supposes && meets(sentence, w)
	})
}
