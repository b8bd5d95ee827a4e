package redact

import "strings"

// A class is a set of bytes.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	dash
	dot
	padding // "+", "/" and "=": the rest of base64
	blank
	quote
	stop   // ends an unquoted value
	symbol // any other byte

	letter    = lower | upper
	alnum     = letter | digit
	word      = alnum | underscore
	base64    = alnum | padding
	base64URL = word | dash
	unquoted  = base64URL | dot | padding | symbol
)

func classOf(c byte) class {
	switch {
	case 'a' <= c && c <= 'z':
		return lower
	case 'A' <= c && c <= 'Z':
		return upper
	case '0' <= c && c <= '9':
		return digit
	}
	switch c {
	case '_':
		return underscore
	case '-':
		return dash
	case '.':
		return dot
	case '+', '/', '=':
		return padding
	case ' ', '\t':
		return blank
	case '"', '\'', '`':
		return quote
	}
	if c < ' ' || c > '~' || c == '\\' {
		return stop
	}
	return symbol
}

var classes = func() (table [256]class) {
	for c := range table {
		table[c] = classOf(byte(c))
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

func only(s string, set class) bool { return skip(s, 0, set) == len(s) }

func has(s string, set class) bool { return !only(s, ^set) }

func oneOf(c byte, chars string) bool { return strings.IndexByte(chars, c) >= 0 }

// startsWord reports whether s[i] follows no letter or digit, other than that
// of an escape such as `\n`, "%3D" or a colour.
func startsWord(s string, i int) bool {
	return !is(at(s, i-1), alnum) || at(s, i-2) == '\\' ||
		at(s, i-3) == '%' && is(s[i-2], digit) || s[i-1] == 'm' && is(at(s, i-2), digit) && oneOf(at(s, i-3), "[;349")
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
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
	for list != "" {
		var w string
		if w, list, _ = strings.Cut(list, " "); match(s, w) {
			return true
		}
	}
	return false
}

func listed(s, list string) bool { return anyWord(s, strings.EqualFold, list) }

// random reports whether s looks generated rather than written. In generated
// text about every second place jumps between digits and letters or to a
// capital; in camelCase, about every sixth.
func random(s string) bool {
	const minLen = 12
	if len(s) < minLen || !only(s, base64|base64URL|dot) || isName(s) {
		return false
	}
	jumps, mixed := 0, has(s, lower)
	for i := 1; i < len(s); i++ {
		a, b := classes[s[i-1]], classes[s[i]]
		if a&alnum != 0 && b&alnum != 0 && ((a == digit) != (b == digit) || b == upper && mixed) {
			jumps++
		}
	}
	return jumps*4 > len(s)
}

// isName reports whether s is made of words, whatever acronyms stand among them.
func isName(s string) bool {
	const minSyllable = 3
	if has(s, digit|padding) {
		return false
	}
	inWords := 0
	for i := 0; i < len(s); i++ {
		from := i
		if i = skip(s, i, lower); i-from >= minSyllable {
			inWords += i - from
		}
	}
	return 2*inWords >= len(s) || anyWord(s, hasSuffixFold, "key token secret password")
}

// isHash reports whether s is hexadecimal, as hashes and UUIDs are.
func isHash(s string) bool { return strings.Trim(s, "0123456789abcdefABCDEF-") == "" }
