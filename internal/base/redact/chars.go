package redact

import (
	"strings"
	"unicode/utf8"
)

// A class is a set of bytes.
type class uint32

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	dash
	dot
	slash
	plusOrEquals
	space
	tab
	quote
	comma
	tilde
	sign    // any other printable ASCII but the backslash
	foreign // a byte of a character outside ASCII
	stop    // a control character or the backslash

	hex   // also a digit or a letter
	vowel // also a letter

	letter     = lower | upper
	alnum      = letter | digit
	word       = alnum | underscore
	blank      = space | tab
	symbol     = comma | tilde | sign
	padding    = slash | plusOrEquals // the rest of base64
	base64     = alnum | padding
	base64URL  = word | dash
	dotted     = base64URL | dot
	tokenChars = dotted | padding | tilde
	unquoted   = dotted | padding | symbol
)

// classes is a table because a lookup is the inner loop of every rule.
var classes = func() (table [256]class) {
	for c := range table {
		switch {
		case 'a' <= c && c <= 'z':
			table[c] = lower
		case 'A' <= c && c <= 'Z':
			table[c] = upper
		case c >= 0x80:
			table[c] = foreign
		case c < ' ', c == 0x7f, c == '\\':
			table[c] = stop
		default:
			table[c] = sign
		}
	}
	for _, set := range [...]struct {
		chars string
		class class
	}{
		{"0123456789", digit | hex},
		{"abcdef", lower | hex},
		{"ABCDEF", upper | hex},
		{"_", underscore},
		{"-", dash},
		{".", dot},
		{"/", slash},
		{"+=", plusOrEquals},
		{" ", space},
		{"\t", tab},
		{"\"'`", quote},
		{",", comma},
		{"~", tilde},
	} {
		for _, c := range set.chars {
			table[c] = set.class
		}
	}
	for _, c := range "aeiouyAEIOUY" {
		table[c] |= vowel
	}
	return table
}()

func is(c byte, set class) bool { return classes[c]&set != 0 }

// at returns s[i], or a line break beyond either end.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return '\n'
	}
	return s[i]
}

// window is how much of a candidate a rule reads to judge it.
const window = 128

// skip returns the end of the run of bytes in set that starts at s[i].
func skip(s string, i int, set class) int {
	for i < len(s) && is(s[i], set) {
		i++
	}
	return i
}

// peek is skip within the window.
func peek(s string, i int, set class) int { return skip(s[:min(len(s), i+window)], i, set) }

// back returns the start of the run of bytes in set that ends before s[i].
func back(s string, i int, set class) int {
	for i > 0 && is(s[i-1], set) {
		i--
	}
	return i
}

// peekBack is back within the window.
func peekBack(s string, i int, set class) int {
	from := max(0, i-window)
	return from + back(s[from:], i-from, set)
}

func only(s string, set class) bool { return skip(s, 0, set) == len(s) }

func has(s string, set class) bool {
	for i := range len(s) {
		if is(s[i], set) {
			return true
		}
	}
	return false
}

func oneOf(c byte, chars string) bool {
	for i := range len(chars) { // too few for a call to pay
		if chars[i] == c {
			return true
		}
	}
	return false
}

// startsWord reports whether s[i] follows no letter or digit, other than that
// of an escape such as `\n`, "%3D" or a colour.
func startsWord(s string, i int) bool {
	return !is(at(s, i-1), alnum) || at(s, i-2) == '\\' ||
		at(s, i-3) == '%' && is(s[i-2], digit) || s[i-1] == 'm' && is(at(s, i-2), digit) && oneOf(at(s, i-3), "[;349")
}

// differs reports whether c is surely not the byte that is wanted, in either case.
func differs(c, want byte) bool { return c|0x20 != want|0x20 && want < utf8.RuneSelf }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffixFold(s, suffix string) bool {
	at := len(s) - len(suffix)
	return at >= 0 && !differs(s[at], suffix[0]) && strings.EqualFold(s[at:], suffix)
}

func containsFold(s, part string) bool {
	for i := range len(s) {
		if s[i]|0x20 == part[0]|0x20 && hasPrefixFold(s[i:], part) {
			return true
		}
	}
	return false
}

// anyWord reports whether match(s, w) holds for a word w of a spaced list.
func anyWord(s string, match func(s, w string) bool, list string) bool {
	for start := 0; start < len(list); {
		end := start
		for end < len(list) && list[end] != ' ' { // the words are too short for strings.Cut to pay
			end++
		}
		if match(s, list[start:end]) {
			return true
		}
		start = end + 1
	}
	return false
}

func listed(s, list string) bool {
	return anyWord(s, func(s, w string) bool { return len(s) == len(w) && strings.EqualFold(s, w) }, list)
}
