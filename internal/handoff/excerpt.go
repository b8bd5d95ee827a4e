package handoff

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/work/speech"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// userWords fits a user's message into tokens. It is whole if it can be. Else
// what was pasted goes first, and then the middle: people put the question
// before or after what it is about.
func userWords(text string, tokens int) string {
	if plain.Tokens(text) <= tokens {
		return text
	}
	if speech.IsPasted(text) {
		const mark = "[pasted] "
		return mark + bothEnds(text, text[strings.LastIndexByte(text, '\n')+1:], tokens-plain.Tokens(mark))
	}
	if own := speech.Own(text); len(own) < len(text)*3/4 {
		const mark = " [and pasted text]"
		return bothEnds(own, lastSentence(own), tokens-plain.Tokens(mark)) + mark
	}
	return bothEnds(text, lastSentence(text), tokens)
}

// agentWords fits an agent's message into tokens, on one line: its opening,
// which sums up, and its closing question or intention.
func agentWords(text string, tokens int) string {
	ending := closingQuestion(text)
	if stateOfWords(text) == Intending {
		ending = lastSentence(text)
	}
	return bothEnds(oneLine(prose(text)), ending, tokens)
}

// bothEnds cuts text to tokens, and spends up to half of them on ending.
func bothEnds(text, ending string, tokens int) string {
	if plain.Tokens(text) <= tokens {
		return text
	}
	head := plain.Clip(text, tokens)
	if ending = plain.Clip(ending, tokens/2); strings.Contains(head, strings.TrimSuffix(ending, "…")) {
		return head
	}
	return plain.Clip(text, tokens-plain.Tokens(ending)-1) + " " + ending
}

// prose returns Markdown without code blocks, rules and emphasis.
func prose(text string) string { return markdown.Plain(text, "[code]") }

// closing returns the sentences of the last few lines of a text.
func closing(text string) []string {
	const lines = 6
	all := strings.Split(strings.TrimSpace(prose(text)), "\n")
	return speech.Sentences(strings.Join(all[max(len(all)-lines, 0):], "\n"))
}

func lastSentence(text string) string {
	if sentences := closing(text); len(sentences) > 0 {
		return sentences[len(sentences)-1]
	}
	return ""
}

// closingQuestion returns the question that a text ends with, and what follows
// it: a remark, or the options to choose from.
func closingQuestion(text string) string {
	sentences := closing(text)
	for i, sentence := range slices.Backward(sentences) {
		if !strings.HasSuffix(sentence, "?") {
			continue
		}
		flat := oneLine(prose(text))
		if at := strings.LastIndex(flat, oneLine(sentence)); at >= 0 && (i >= len(sentences)-2 || endsInList(text)) {
			return flat[at:]
		}
	}
	return ""
}

// endsInList reports whether the last line of a text is a numbered or lettered option.
func endsInList(text string) bool {
	text = strings.TrimSpace(prose(text))
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return len(last) > 2 && (last[1] == '.' || last[1] == ')')
}

// offer fits the message that a short reply answers into tokens: the option
// that the reply picks, and the question.
func offer(text, reply string, tokens int) string {
	question := closingQuestion(text)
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
	for line := range strings.Lines(prose(text)) {
		marker := strings.TrimPrefix(strings.ToLower(line), "option ")
		if end := strings.IndexAny(marker, ".):"); end > 0 && end <= 2 && slices.Contains(words, marker[:end]) {
			option = oneLine(line)
		}
	}
	return option
}
