package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const ellipsis = "…"

// Line returns s, cleaned as by Text, on one line of at most limit characters,
// with an ellipsis where it was cut. It reads no more of s than it needs.
func Line(s string, limit int) string {
	if limit <= 0 {
		return ""
	}
	line := make([]rune, 0, min(len(s), limit))
	gap := false
	for s != "" && len(line) <= limit {
		_, size := utf8.DecodeRuneInString(s)
		piece := s[:size]
		if cleanPrefix(piece) == 0 {
			piece, size = replacement(s)
		}
		s = s[size:]
		for _, r := range piece {
			if unicode.IsSpace(r) {
				gap = len(line) > 0
				continue
			}
			if gap {
				line, gap = append(line, ' '), false
			}
			line = append(line, r)
		}
	}
	if len(line) > limit {
		return strings.TrimSuffix(string(line[:limit-1]), " ") + ellipsis
	}
	return string(line)
}

// quarters is the unit of cost: English and code run at about four characters
// a token.
const quarters = 4

// cost returns what r adds to a text, in quarters of a token.
func cost(r rune) int {
	switch {
	case r < 0x370: // Latin
		return 1
	case r < 0x2e80: // other alphabets, punctuation and symbols
		return 2
	}
	return quarters // Chinese, Japanese, Korean and emoji
}

// Tokens estimates how many tokens a model needs for s. The estimates of the
// parts of a text add up to at least that of the whole.
func Tokens(s string) int {
	total := 0
	for _, r := range s {
		total += cost(r)
	}
	return (total + quarters - 1) / quarters
}

// Split cuts s into a head of at most the given number of tokens and the rest,
// losing nothing: it is for paging. It prefers to cut after a line, then a
// sentence, then a word. With a budget of one or more, the head of a text is
// never empty.
func Split(s string, tokens int) (head, rest string) {
	spent := 0
	for i, r := range s {
		if spent += cost(r); (spent+quarters-1)/quarters > tokens {
			n := boundary(s[:i])
			return s[:n], s[n:]
		}
	}
	return s, ""
}

// boundary returns the best place to end s, giving up at most a quarter of it.
func boundary(s string) int {
	from := len(s) - len(s)/4
	for _, mark := range [...]string{"\n", ". ", "。", " "} {
		if i := strings.LastIndex(s[from:], mark); i >= 0 {
			return from + i + len(mark)
		}
	}
	return len(s)
}

// Clip returns s within the given number of tokens, cut as by Split, with an
// ellipsis if anything is missing.
func Clip(s string, tokens int) string {
	if _, rest := Split(s, tokens); rest == "" {
		return s
	}
	if tokens <= 0 {
		return ""
	}
	head, _ := Split(s, tokens-Tokens(ellipsis))
	return strings.TrimRightFunc(head, unicode.IsSpace) + ellipsis
}
