package jsonl

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// quoted reads a string. Nine tenths of a transcript's bytes pass through here,
// so it looks at eight at a time.
func (p *parser) quoted(start int) int {
	text, i := p.text, start+1
	for ; i+8 <= len(text); i += 8 {
		if found := special(load(text[i : i+8])); found != 0 {
			if i += bits.TrailingZeros64(found) / 8; text[i] == '"' {
				return p.note(start, i+1, false)
			}
			break
		}
	}
	size := restOfString(text[i:])
	if size == invalid {
		return invalid
	}
	return p.note(start, i+size, strings.IndexByte(text[i:i+size], '\\') >= 0)
}

// Code has an escape every dozen bytes, at places that no processor can predict.
// It is checked by a state machine that needs no branch: a state is a number of
// bits, and shifting a byte's row by it gives the next state.
const (
	broken = 6 * iota // 0, so that it follows whatever a row leaves out
	closed
	inText
	inEscape
	inHex4 // four digits of \uXXXX are to come
	inHex3
	inHex2
	inHex1

	stateMask = 63
)

var transitions = func() (rows [256]uint64) {
	for c := range rows {
		rows[c] = closed << closed
		switch {
		case c == '"':
			rows[c] |= closed << inText
		case c == '\\':
			rows[c] |= inEscape << inText
		case c >= ' ':
			rows[c] |= inText << inText
		}
		if unescaped[c] != 0 {
			rows[c] |= inText << inEscape
		}
	}
	rows['u'] |= inHex4 << inEscape
	for _, c := range "0123456789abcdefABCDEF" {
		rows[c] |= inHex3<<inHex4 | inHex2<<inHex3 | inHex1<<inHex2 | inText<<inHex1
	}
	return rows
}()

// restOfString returns the length of what is left of a string, with its closing
// quote, or invalid.
func restOfString(text string) int {
	rows, state, i := &transitions, uint64(inText), 0
	for ; i+8 <= len(text); i += 8 {
		s, next := text[i:i+8], state
		next = rows[s[0]] >> (next & stateMask)
		next = rows[s[1]] >> (next & stateMask)
		next = rows[s[2]] >> (next & stateMask)
		next = rows[s[3]] >> (next & stateMask)
		next = rows[s[4]] >> (next & stateMask)
		next = rows[s[5]] >> (next & stateMask)
		next = rows[s[6]] >> (next & stateMask)
		next = rows[s[7]] >> (next & stateMask)
		if next&stateMask <= closed {
			break
		}
		state = next
	}
	for ; i < len(text) && state&stateMask > closed; i++ {
		state = rows[text[i]] >> (state & stateMask)
	}
	if state&stateMask != closed {
		return invalid
	}
	return i
}

// load compiles to one instruction.
func load(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// special sets the top bit of the lowest byte of w that is a quote, a backslash
// or a control character. Higher bytes may be marked falsely.
func special(w uint64) uint64 {
	const each = 0x0101010101010101
	// Flipping bit 1 turns the quote into 0x20, next to the control characters.
	quoteOrControl := (w ^ each*0x02) - each*0x21
	backslash := (w ^ each*'\\') - each
	return (quoteOrControl | backslash) &^ w & (each * 0x80)
}

// unescaped maps the letter of each two-character escape to its meaning.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape decodes the inside of a valid string. Half a surrogate pair, which
// JavaScript leaves when it cuts a text, becomes U+FFFD.
func unescape(s string) string {
	out, n := make([]byte, len(s)), 0
	for i := 0; i < len(s); {
		if i+8 <= len(s) {
			w := load(s[i : i+8])
			binary.LittleEndian.PutUint64(out[n:n+8], w)
			found := special(w)
			if found == 0 {
				i, n = i+8, n+8
				continue
			}
			plain := bits.TrailingZeros64(found) / 8
			i, n = i+plain, n+plain
		}
		if s[i] != '\\' {
			out[n] = s[i]
			i, n = i+1, n+1
		} else if c := unescaped[s[i+1]]; c != 0 {
			out[n] = c
			i, n = i+2, n+1
		} else {
			r, size := codePoint(s[i:])
			i, n = i+size, n+utf8.EncodeRune(out[n:], r)
		}
	}
	return unsafe.String(unsafe.SliceData(out), n) // nobody else has out
}

// codePoint decodes the \uXXXX, or the pair of them, that s starts with.
func codePoint(s string) (r rune, size int) {
	const unit = len(`\u0000`)
	if r = codeUnit(s); !utf16.IsSurrogate(r) {
		return r, unit
	}
	if r = utf16.DecodeRune(r, codeUnit(s[unit:])); r == utf8.RuneError {
		return r, unit
	}
	return r, 2 * unit
}

// codeUnit decodes the \uXXXX that s starts with, or returns 0.
func codeUnit(s string) rune {
	if !strings.HasPrefix(s, `\u`) {
		return 0
	}
	n, _ := strconv.ParseUint(s[2:6], 16, 16) // the string is valid
	return rune(n)
}
