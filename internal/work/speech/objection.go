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
		would have expected, i expected, same error, is now broken, no longer works, nothing happens, nothing happened,
		it crashes, it is throwing, get an error, got an error, getting an error, get this error, getting this error`)
	persisting = anyOf(`still`)
	amiss      = anyOf(`not, no, doesnt, dont, didnt, isnt, cant, wont, too, fail, fails, failing, failed, broken, wrong, error, errors,
		issue, problem, missing, get, getting, see, seeing, happens, happening, shows, showing, using`)
	greeting  = anyOf(`hi, hello, hey`)
	doubting  = anyOf(`hmm but, hm but, mmm but, no but, yeah but, nono, no no, erm, umm, ugh, wtf`)
	restating = anyOf(`i mean, i meant, i actually meant, what i mean, i was talking about, im talking about, i am talking about,
		i was referring to, i was asking, my question was, that was my question, to be clear, to clarify`)
)

// A Reaction is what a message says about the work so far. Before any work, the words
// that object or report a fault describe a task.
type Reaction struct {
	Corrects bool // see [IsCorrection]
	Objects  bool // it is unhappy with the work, or doubts it
	Faulty   bool // something does not work, or still does not
	Pleased  bool // it opens with praise or thanks
	Restates bool // it explains again what an earlier message meant
}

// ReactionOf reads the first sentences of a message.
func ReactionOf(message string) (r Reaction) {
	if IsDocument(message) {
		return r
	}
	sentences := Sentences(message)
	for i, sentence := range sentences[:min(len(sentences), objectionSentences)] {
		if len(sentence) > sentenceBytes {
			continue
		}
		r.Corrects = r.Corrects || i < correctionSentences && corrects(sentence, i == 0)
		w := wordsOf(sentence)
		r.Pleased = r.Pleased || i == 0 && w.after(okay).opens(pleasantry) && !w.opens(greeting)
		if w.after(leadIn).opens(supposing) || slices.Contains(w, "if") {
			continue
		}
		shouts := strings.Contains(sentence, "!!!") && w.has(redirect)
		persists := w.has(persisting) && w.has(amiss) && !isQuestion(sentence)
		r.Objects = r.Objects || shouts || w.has(dissatisfied) || w.opens(doubting)
		r.Faulty = r.Faulty || persists || w.has(faulty)
		r.Restates = r.Restates || w.has(restating) || w.has(complaint)
	}
	return r
}
