package speech

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// preamble is what comes before an instruction and is no part of it.
var preamble = anyOf(`nope, wait, hold on, hang on, ugh, hey, once again, as i said, like i said, i said, i said to, i told you,
	i told you to, i already told you, i already told you to, i asked you to, i asked you, you forgot to, dont forget to, thats wrong, wrong,
	ive told you, ive told you before, i told you before, reminder, one more thing, from now on, going forward, for the last time, how many times do i have to say it`)

// Instruction returns a sentence without what only leads up to it or makes it
// polite: "No, could you use pnpm please?" becomes "Use pnpm".
func Instruction(sentence string) string {
	text, asked := strings.TrimSpace(sentence), false
	for {
		w := wordsOf(text)
		rest, politely := w.cut(polite)
		if !politely {
			rest = shortest(w, leadIn, preamble)
		}
		if len(rest) == len(w) && w.opens(objection) && objects(text, w) {
			rest = w[1:]
		}
		if len(rest) == len(w) || len(rest) == 0 {
			break
		}
		text, asked = dropWords(text, len(w)-len(rest)), asked || politely
	}
	if asked {
		text = strings.TrimRight(text, "?")
	}
	if rest, found := strings.CutPrefix(text, "not to "); found { // "I told you not to ..."
		text = "do not " + rest
	}
	if rest, found := strings.CutPrefix(text, "not "); found && asked { // "we should not ..."
		text = "do not " + rest
	}
	text = strings.TrimRight(text, "!, ")
	if !strings.HasSuffix(text, "..") {
		text = strings.TrimSuffix(text, ".")
	}
	return capitalized(strings.TrimRight(strings.TrimSuffix(text, " please"), ", "))
}

// objects tells the "no" of "no, use tabs" from that of "no tabs".
func objects(text string, w words) bool {
	return pausesEarly(text, w) || w[0] == "no" && (w[1:].opens(redirect) || strings.HasPrefix(strings.Join(w[1:], " "), "always "))
}

// pausesEarly reports whether a mark or a dash follows the first of text's words.
func pausesEarly(text string, w words) bool {
	first, rest, _ := strings.Cut(text, " ")
	return len(first) > len(w[0]) || strings.IndexAny(rest, "—–") == 0 || strings.HasPrefix(rest, "- ")
}

// shortest returns what follows the longest opening among the phrases.
func shortest(w words, lists ...phrases) words {
	rest := w
	for _, list := range lists {
		if after, _ := w.cut(list); len(after) < len(rest) {
			rest = after
		}
	}
	return rest
}

// dropWords returns text after the spaced words that hold its first n words.
func dropWords(text string, n int) string {
	for n > 0 && text != "" {
		var word string
		word, text, _ = strings.Cut(text, " ")
		n -= len(wordsOf(word))
	}
	return strings.TrimPrefix(strings.TrimLeft(text, " ,:—–"), "- ")
}

// capitalized leaves alone what may be the name of a program or a variable.
func capitalized(text string) string {
	w := wordsOf(text)
	first, size := utf8.DecodeRuneInString(text)
	if !w.opens(command) && !w.opens(prohibition) && !w.opens(absolute) && !w.opens(objection) && !w.opens(sentenceOpener) {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

var sentenceOpener = anyOf(`i, id, we, you, the, this, that, in, when, if, only, all, every, not, do, quit`)
