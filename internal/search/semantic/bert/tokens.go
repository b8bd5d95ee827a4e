package bert

import (
	"strings"
	"unicode"

	unicodenorm "golang.org/x/text/unicode/norm"
)

// A vocabulary numbers the pieces of words. One that does not start a word starts with "##".
type vocabulary map[string]int

const opening, closing, unknown = "[CLS]", "[SEP]", "[UNK]"

// tokenize returns at most limit tokens: the opening one, those of text, and the closing one.
func (v vocabulary) tokenize(text string, limit int) []int {
	tokens := []int{v[opening]}
	for word := range strings.FieldsSeq(normalize(text)) {
		if len(tokens) >= limit-1 {
			break
		}
		tokens = v.appendPieces(tokens, word)
	}
	return append(tokens[:min(len(tokens), limit-1)], v[closing])
}

// normalize does what BERT's tokenizer does before it cuts words: it drops case,
// accents and control characters, and sets punctuation and ideographs apart.
func normalize(text string) string {
	var b strings.Builder
	for _, r := range unicodenorm.NFD.String(text) {
		switch {
		case unicode.IsSpace(r):
			b.WriteByte(' ')
		case r == unicode.ReplacementChar, unicode.In(r, unicode.Mn, unicode.Cc, unicode.Cf):
		case unicode.IsPunct(r), r <= unicode.MaxASCII && unicode.IsSymbol(r), unicode.Is(unicode.Han, r):
			b.WriteString(" " + string(r) + " ")
		default:
			b.WriteRune(unicode.ToLower(r))
		}
	}
	return b.String()
}

// appendPieces cuts a word into the longest pieces that are known.
func (v vocabulary) appendPieces(tokens []int, word string) []int {
	const longestWord = 100
	before, prefix := len(tokens), ""
	for word != "" && len(word) <= longestWord {
		end := len(word)
		token, known := v[prefix+word]
		for ; !known && end > 1; token, known = v[prefix+word[:end]] {
			end--
		}
		if !known {
			break
		}
		tokens, word, prefix = append(tokens, token), word[end:], "##"
	}
	if word != "" {
		return append(tokens[:before], v[unknown])
	}
	return tokens
}
