// Package terms turns text into the terms by which it is found.
//
// A word is a run of letters, digits and underscores. Its terms are in lower
// case, without accents, and stemmed. An identifier gives itself and then its
// parts, and a script without spaces gives each character and each pair:
//
//	Retries        retri
//	getUserName    getusernam get user name
//	get_user_name  getusernam get user name
//	Café           cafe
//	C++            cpp
//	数据库         数 数据 据 据库 库
package terms

import (
	"bytes"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Version is raised when a text gets other terms, so that the index works them out again.
const Version = 1

const (
	// maxTerm is the length of a SHA-256 in hex. Longer words are encoded data,
	// or test names, which are found by their parts.
	maxTerm = 64
	// minPartLength is the mean length of parts below which a word of many
	// parts is taken for base64 or a random id, and not split.
	minPartLength, manyParts = 3, 4
)

// Words yields each word of text with its byte offset.
func Words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
			if !yield(start, text[start:end]) {
				return
			}
		}
	}
}

// asciiWord is 1 for each ASCII byte that belongs in a word.
const asciiWord = "" +
	"0000000000000000" + "0000000000000000" + "0000000000000000" + "1111111111000000" +
	"0111111111111111" + "1111111111100001" + "0111111111111111" + "1111111111100000"

func nextWord(text string, from int) (start, end int) {
	start = from
	for start < len(text) {
		if c := text[start]; c < utf8.RuneSelf {
			if asciiWord[c] == '1' {
				break
			}
			start++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[start:])
		if Unspaced(r) {
			return start, start + runOf(text[start:], func(r rune) bool { return Unspaced(r) || unicode.IsMark(r) })
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			break
		}
		start += size
	}
	end = start
	for end < len(text) {
		if c := text[end]; c < utf8.RuneSelf {
			if asciiWord[c] == '0' {
				break
			}
			end++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if Unspaced(r) || !unicode.In(r, unicode.L, unicode.Nd, unicode.M) {
			break
		}
		end += size
	}
	if end == start+1 && end < len(text) && (text[end] == '+' || text[end] == '#') {
		end += languageSign(text[start:])
	}
	return start, end
}

// languageSign returns the length of the sign that makes the letter at the start
// of text another language's name, as in C++ and F#.
func languageSign(text string) int {
	switch letter := text[0] | 0x20; {
	case letter == 'c' && strings.HasPrefix(text[1:], "++"):
		return len("++")
	case (letter == 'c' || letter == 'f') && text[1] == '#':
		return len("#")
	}
	return 0
}

func runOf(s string, in func(rune) bool) int {
	if i := strings.IndexFunc(s, func(r rune) bool { return !in(r) }); i >= 0 {
		return i
	}
	return len(s)
}

// Unspaced reports whether r is of a script whose words are not set apart by
// spaces, or that glues particles to them, as Korean does.
func Unspaced(r rune) bool {
	const firstThai, longVowel, halfLongVowel = 0x0E00, 'ー', 'ｰ'
	return r >= firstThai && (r == longVowel || r == halfLongVowel ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// appendTerms appends the terms of one word, each followed by a space. known,
// if set, may have those of a part ready.
func appendTerms(dst []byte, word string, known func(string) []byte) []byte {
	if r, _ := utf8.DecodeRuneInString(word); Unspaced(r) {
		return appendGrams(dst, word)
	}
	dst = appendTerm(dst, strings.ReplaceAll(word, "_", ""))
	if parts := appendParts(make([]string, 0, 2*manyParts), word); len(parts) > 1 {
		for _, part := range parts {
			dst = appendPart(dst, part, known)
		}
	}
	return dst
}

func appendPart(dst []byte, part string, known func(string) []byte) []byte {
	if known != nil {
		// A word's first term is the word as a whole.
		terms := known(part)
		if end := bytes.IndexByte(terms, ' '); end >= 0 {
			return append(dst, terms[:end+1]...)
		}
	}
	return appendTerm(dst, part)
}

func appendTerm(dst []byte, word string) []byte {
	if len(word) <= maxTerm {
		if term := Stem(Fold(word)); term != "" {
			return append(append(dst, term...), ' ')
		}
	}
	return dst
}

func appendGrams(dst []byte, run string) []byte {
	chars := []rune(norm.NFKC.String(run))
	for i, c := range chars {
		if c < utf8.RuneSelf {
			continue // a compatibility form that holds punctuation
		}
		dst = append(utf8.AppendRune(dst, c), ' ')
		if i+1 < len(chars) && chars[i+1] >= utf8.RuneSelf {
			dst = append(utf8.AppendRune(utf8.AppendRune(dst, c), chars[i+1]), ' ')
		}
	}
	return dst
}

// Parts splits an identifier at underscores and changes of case:
// "parseHTTPHeader_v2" has parse, HTTP, Header and v2. A plain word has none.
func Parts(word string) []string { return appendParts(nil, word) }

// appendParts fills an empty list.
func appendParts(parts []string, word string) []string {
	start, before := 0, '_'
	for i, r := range word {
		switch {
		case r == '_':
			if i > start {
				parts = append(parts, word[start:i])
			}
			start = i + 1
		case i > start && unicode.IsUpper(r) && (!unicode.IsUpper(before) || endsAcronym(word[i+utf8.RuneLen(r):])):
			parts = append(parts, word[start:i])
			start = i
		}
		before = r
	}
	if len(parts) > 0 && start < len(word) {
		parts = append(parts, word[start:])
	}
	if len(parts) > manyParts && len(word) < minPartLength*len(parts) {
		return nil
	}
	return parts
}

// endsAcronym reports whether the capital before rest begins a word of its
// own, as the second H of "HTTPHeader" does and the D of "IDs" does not.
func endsAcronym(rest string) bool {
	lower := runOf(rest, unicode.IsLower)
	return lower > 0 && rest[:lower] != "s"
}

// Fold returns word in lower case and without accents.
func Fold(word string) string {
	if runOf(word, func(r rune) bool { return r < utf8.RuneSelf }) == len(word) {
		return strings.ToLower(word)
	}
	var b strings.Builder
	for _, r := range norm.NFKD.String(word) {
		const firstAccent, lastAccent = 0x300, 0x36F
		switch r = unicode.ToLower(r); {
		case r >= firstAccent && r <= lastAccent, r < utf8.RuneSelf && (asciiWord[r] == '0' || r == '_'):
		default:
			b.WriteString(unstroked(r))
		}
	}
	return b.String()
}

// unstroked spells out the letters that Unicode does not decompose.
func unstroked(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	}
	return string(r)
}

// Stem returns the stem of a folded English word, and any other word as it is.
func Stem(word string) string {
	const shortest = 4 // "aws" and "dns" are no plurals
	if base, ok := irregular()[word]; ok {
		word = base
	}
	if len(word) < shortest || !mayHaveSuffix(word) || runOf(word, func(r rune) bool { return 'a' <= r && r <= 'z' }) < len(word) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// mayHaveSuffix spares the stemmer, which is slow, the words that end as none of its suffixes do.
func mayHaveSuffix(word string) bool {
	switch word[len(word)-2:] {
	case "ed", "ng", "er", "or", "on", "sm", "ic", "nt", "al", "ul", "ll":
		return true
	}
	return strings.IndexByte("eisy", word[len(word)-1]) >= 0
}
