package handoff

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work/speech"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// fewestOwnWords can say what is wanted without what was pasted. Fewer, such as
// "fix this", only point to it, or end a sentence that began on its first line.
const fewestOwnWords = 4

// userWords fits a user's message into tokens. It is whole if it can be. Else
// what was pasted goes first, and then the middle: people put the question
// before or after what it is about.
func userWords(text string, tokens int) string {
	if plain.Tokens(text) <= tokens {
		return text
	}
	if speech.IsPasted(text) {
		tokens = min(tokens, requestTokens) // more of a log says no more
		const mark = "[pasted] "
		text = strings.TrimPrefix(text, mark)
		return mark + bothEnds(text, text[strings.LastIndexByte(text, '\n')+1:], tokens-plain.Tokens(mark))
	}
	switch own := speech.Own(text); {
	case len(own) >= len(text)*3/4:
		return bothEnds(text, speech.LastSentence(text), tokens)
	case len(strings.Fields(own)) < fewestOwnWords:
		return bothEnds(oneLine(text), speech.LastSentence(own), min(tokens, requestTokens))
	default:
		const mark = " [and pasted text]"
		return bothEnds(own, speech.LastSentence(own), tokens-plain.Tokens(mark)) + mark
	}
}

// agentWords fits an agent's message into tokens, on one line: its opening, which
// sums up, and its end, which has what remains to be done, or the question. Of the
// middle it keeps the last sentence that says what was not done.
func agentWords(text string, tokens int) string {
	text = speech.Prose(text)
	if whole := oneLine(text); plain.Tokens(whole) <= tokens {
		return whole
	}
	var starts []int
	for at := range prose.Sentences(text) {
		starts = append(starts, at)
	}
	from := len(text)
	for _, at := range slices.Backward(starts) {
		if from < len(text) && plain.Tokens(text[at:]) > tokens*3/5 {
			break
		}
		from = at
	}
	ending := plain.Clip(oneLine(text[from:]), tokens*3/5)
	caveat, caveatAt := "", 0
	for at, sentence := range prose.Sentences(text[:from]) {
		if at > 0 && speech.IsCaveat(sentence) && plain.Tokens(sentence) <= tokens/4 {
			caveat, caveatAt = oneLine(sentence)+" … ", at
		}
	}
	if caveat != "" {
		ending, from = caveat+ending, caveatAt
	}
	room, upTo := tokens-plain.Tokens(" … "+ending), 0
	for _, at := range starts {
		if at > from || plain.Tokens(text[:at]) > room {
			break
		}
		upTo = at
	}
	if plain.Tokens(text[:upTo]) < room/2 { // a cut sentence says more than none
		upTo = from
	}
	head := strings.TrimSuffix(plain.Clip(oneLine(text[:upTo]), room), "…")
	return strings.TrimPrefix(head+" … "+ending, " … ")
}

// opening fits the start of a message into tokens, on one line, and ends with a
// whole sentence if that fills half of the room.
func opening(text string, tokens int) string {
	text = oneLine(speech.Prose(text))
	clipped := plain.Clip(text, tokens)
	if plain.Tokens(text) <= tokens {
		return clipped
	}
	if end := strings.LastIndex(clipped, ". "); end > len(clipped)/2 {
		return clipped[:end+1] + " …"
	}
	return clipped
}

// unlinkedAddresses writes "[ADDRESS](ADDRESS)", which is how some apps paste one, once.
func unlinkedAddresses(text string) string {
	if strings.Contains(text, "[http") {
		return speech.Unlinked(text)
	}
	return text
}

// bothEnds cuts text to tokens, and spends up to half of them on ending.
func bothEnds(text, ending string, tokens int) string {
	if plain.Tokens(text) <= tokens {
		return text
	}
	head, leadsOn := plain.Clip(text, tokens), strings.HasSuffix(ending, ":")
	if ending = plain.Clip(ending, tokens/2); leadsOn || strings.Contains(head, strings.TrimSuffix(ending, "…")) {
		return head
	}
	return plain.Clip(text, tokens-plain.Tokens(ending)-1) + " " + ending
}

// offer fits the message that a short reply answers into tokens: the option
// that the reply picks, and the question.
func offer(text, reply string, tokens int) string {
	question := speech.ClosingQuestion(text)
	if option := chosenOption(text, reply); option != "" && !strings.Contains(plain.Clip(question, tokens), option) {
		return bothEnds(option+" … "+question, question, tokens)
	}
	if question != "" && plain.Tokens(question) > tokens/2 {
		return plain.Clip(question, tokens)
	}
	return agentWords(text, tokens)
}

// chosenOption returns the last line of text that is numbered as a word of reply.
func chosenOption(text, reply string) (option string) {
	words := strings.FieldsFunc(strings.ToLower(reply), func(r rune) bool { return strings.ContainsRune(" ,.#)!", r) })
	for line := range strings.Lines(speech.Prose(text)) {
		marker := strings.TrimPrefix(strings.ToLower(line), "option ")
		if end := strings.IndexAny(marker, ".):"); end > 0 && end <= 2 && slices.Contains(words, marker[:end]) {
			option = oneLine(line)
		}
	}
	return option
}
