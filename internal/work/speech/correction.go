package speech

// A correction comes first in its message. Later sentences explain or move on.
const correctionSentences = 2

var (
	// verdict says, anywhere in a sentence, that the agent got it wrong.
	verdict = anyOf(`thats wrong, that is wrong, this is wrong, its wrong, youre wrong, you are wrong, thats incorrect,
		is incorrect, is not correct, isnt correct, thats not correct, thats not right, is not right, isnt right,
		not fully correct, not fully true, thats not true, is not true, not what i, not what we, i told you, i asked you,
		i already said, i already told, i didnt ask, i did not ask, i never asked, i didnt say, i didnt mean,
		you forgot, you missed, you broke, you ignored, you misunderstood, you didnt, you did not, you havent,
		you shouldnt have, you should not have, you were supposed, you keep, why did you, why would you,
		why are you, what are you doing, who told you, still not working, still doesnt work, still broken,
		that didnt work, that did not work, that doesnt work`)
	// retraction opens a clause that takes back what the agent did.
	retraction = anyOf(`revert that, revert this, revert those, revert these, revert it, revert your, undo, put it back,
		change it back, roll that back, dont do that, do not do that, not like that, not that, wrong, i said, i meant, i asked for`)
	objection = anyOf(`no, nope, wait, stop, hold on, hang on`)
	// harmless are the uses of an objection's word that object to nothing.
	harmless = anyOf(`no problem, no worries, no need, no thanks, no thank you, no idea, no rush, no longer, no more, no new,
		no changes, no its fine, no thats fine, no thats ok, no thats all, wait for, wait until, stop the, stop hook, stop hooks`)
	redirect = anyOf(`dont, do not, never, not, instead, use, i meant, i mean, i said, i want, i wanted, revert, undo, should, shouldnt, keep, leave`)
	instead  = anyOf(`instead, rather than`)
)

// IsCorrection reports whether a message tells the agent that what it just did
// or said is wrong. It prefers missing one to inventing one: a plain "no", a
// new directive and a bug report are none. Words said while declining a tool call
// correct the agent whatever they are; the caller knows that from the event.
func IsCorrection(message string) bool {
	if IsDocument(message) {
		return false
	}
	sentences := Sentences(message)
	for i, sentence := range sentences[:min(len(sentences), correctionSentences)] {
		if len(sentence) <= sentenceBytes && corrects(sentence, i == 0) {
			return true
		}
	}
	return false
}

func corrects(sentence string, first bool) bool {
	all := wordsOf(sentence)
	w := all.after(leadIn)
	if all.has(verdict) && !w.opens(supposing) {
		return true
	}
	for _, clause := range clauses(sentence) {
		if clause.after(leadIn).after(objection).opens(retraction) {
			return true
		}
	}
	if !first || isQuestion(sentence) {
		return false
	}
	if rest, objects := w.cut(objection); objects && !w.opens(harmless) {
		return rest.has(redirect) || stopsDoing(w)
	}
	return forbids(w) && w.has(instead)
}

var supposing = anyOf(`if, in case, when, check, can you check, make sure, let me know`)
