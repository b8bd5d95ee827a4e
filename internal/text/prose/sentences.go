// Package prose splits what people and agents write into sentences and words,
// and knows which English words say nothing about a topic.
package prose

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentences yields the sentences of text, trimmed, each with its byte offset.
// A line break ends a sentence. A mark within backticks or parentheses does not.
func Sentences(text string) iter.Seq2[int, string] { return split(text, ".!?") }

// Statements is like [Sentences], and also cuts after a semicolon.
func Statements(text string) iter.Seq2[int, string] { return split(text, ".!?;") }

func split(text, marks string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
			start := len(text) - len(rest)
			at = start + sentenceEnd(rest, marks)
			if at > start && !yield(start, strings.TrimRightFunc(text[start:at], unicode.IsSpace)) {
				return
			}
		}
	}
}

// sentenceEnd returns the length of the first sentence of text.
func sentenceEnd(text, marks string) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '\n':
			return i
		case '`':
			i += enclosed(text[i:], '`')
		case '(':
			i += enclosed(text[i:], ')')
		case '.', '!', '?', ';':
			cuts := strings.IndexByte(marks, c) >= 0 && strings.HasPrefix(text[i+1:], " ")
			if cuts && (c != '.' || isFullStop(text[:i], text[i+2:])) {
				return i + 1
			}
		case "。"[0], "？"[0]:
			if r, size := utf8.DecodeRuneInString(text[i:]); strings.ContainsRune("。！？", r) {
				return i + size
			}
		}
	}
	return len(text)
}

// enclosed returns where the mark that opens text is closed, or 0 if that is not
// soon and on the same line: it may be a smiley.
func enclosed(text string, closer byte) int {
	const longest = 400
	inner := text[1:min(len(text), longest)]
	if end := strings.IndexByte(inner, closer); end >= 0 && !strings.Contains(inner[:end], "\n") {
		return end + 1
	}
	return 0
}

// isFullStop reports whether a dot between two texts ends a sentence.
func isFullStop(before, after string) bool {
	word := before[strings.LastIndexAny(before, " (")+1:]
	switch strings.ToLower(word) {
	case "e.g", "i.e", "vs", "cf":
		return false
	}
	// The number of a list, a folder (".", "./...") and an ellipsis may go either way.
	numbers := len(word) == 1 && unicode.IsDigit(rune(word[0]))
	if numbers || word == "" || strings.HasSuffix(word, ".") {
		next, _ := utf8.DecodeRuneInString(after)
		return unicode.IsUpper(next) && word != before
	}
	return true
}
