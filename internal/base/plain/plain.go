// Package plain makes untrusted text safe to store and to show, and fits it
// into the room that a terminal line or an agent's context has for it.
package plain

import (
	"strings"
	"unicode/utf8"
)

const (
	bel = 0x07
	esc = 0x1b
	del = 0x7f
)

// Text returns s as valid UTF-8 without anything that a display would act on:
// escape sequences, control characters other than "\n" and "\t", and the
// characters that override the direction of writing. Carriage returns become
// line breaks, so that no text hides under other text.
//
// Clean text is returned as it is, without a copy.
func Text(s string) string {
	n := cleanPrefix(s)
	if n == len(s) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for n < len(s) {
		b.WriteString(s[:n])
		with, size := replacement(s[n:])
		b.WriteString(with)
		s = s[n+size:]
		n = cleanPrefix(s)
	}
	b.WriteString(s)
	return b.String()
}

// cleanPrefix returns the length of the start of s that needs no change.
func cleanPrefix(s string) int {
	i := 0
	for i < len(s) {
		if c := s[i]; c < utf8.RuneSelf {
			if unsafeASCII[c] {
				return i
			}
			for i++; i+8 <= len(s) && cleanASCII(s[i:i+8]); {
				i += 8
			}
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || unsafeRune(r) {
			return i
		}
		i += size
	}
	return i
}

var unsafeASCII = [utf8.RuneSelf]bool{
	true, true, true, true, true, true, true, true, true, '\t': false, '\n': false, true, true, true, true, true,
	true, true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
	del: true,
}

// cleanASCII tests eight bytes at once for printable ASCII, "\t" and "\n".
// Adding 0x80-n to a byte below 0x80 sets its top bit if it is at least n.
func cleanASCII(s string) bool {
	const each, top = 0x0101010101010101, 0x8080808080808080
	_ = s[7]
	w := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	printable := (w + each*(0x80-' ')) &^ (w + each*(0x80-del))
	blank := (w + each*(0x80-'\t')) &^ (w + each*(0x80-'\v'))
	return (printable|blank)&^w&top == top
}

// unsafeRune reports whether r, which is beyond ASCII, is a C1 control, a
// bidirectional embedding, override or isolate, or a tag character: those are
// invisible to people, yet a model reads them as letters.
func unsafeRune(r rune) bool {
	return r <= 0x9f || 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069 || 0xe0000 <= r && r <= 0xe007f
}

// replacement returns what stands in for the first size bytes of s, which
// starts with something unclean.
func replacement(s string) (with string, size int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r == utf8.RuneError:
		return "\uFFFD", size
	case r == '\r':
		rest := strings.TrimLeft(s, "\r")
		return "\n", len(s) - len(strings.TrimPrefix(rest, "\n"))
	case r == '\v' || r == '\f' || r == 0x85:
		return "\n", size
	case r == esc && len(s) > 1:
		return "", escapeLen(s)
	case 0x80 <= r && r <= 0x9f: // one character for ESC and the letter 0x40 below
		return "", size + argumentLen(byte(r-0x40), s[size:])
	}
	return "", size
}

// escapeLen returns the length of the ECMA-48 sequence that starts s.
func escapeLen(s string) int {
	i := 1
	for i < len(s) && ' ' <= s[i] && s[i] <= '/' {
		i++
	}
	switch {
	case i == len(s) || s[i] < '0' || s[i] >= del:
		return 1
	case i == 1:
		return 2 + argumentLen(s[1], s[2:])
	}
	return i + 1
}

// argumentLen returns how much of s belongs to the sequence ESC kind.
func argumentLen(kind byte, s string) int {
	switch kind {
	case '[': // colours and cursor movement
		i := 0
		for i < len(s) && ' ' <= s[i] && s[i] <= '?' {
			i++
		}
		if i < len(s) && '@' <= s[i] && s[i] < del {
			return i + 1
		}
	case ']', 'P', 'X', '^', '_': // titles, links, the clipboard, images
		return controlStringLen(s)
	}
	return 0
}

// controlStringLen returns the length of a control string with its terminator.
// One that has none on its line is left to be read as text.
func controlStringLen(s string) int {
	for i, r := range s {
		switch {
		case r == bel:
			return i + 1
		case r == 0x9c, r == esc && strings.HasPrefix(s[i+1:], `\`):
			return i + 2
		case r == '\n', r == esc, 0x80 <= r && r <= 0x9f:
			return 0
		}
	}
	return 0
}
