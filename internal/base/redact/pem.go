package redact

import "strings"

const (
	dashes = "-----"
	// minKeyLine is longer than nearly all identifiers; a full line has 64 or 70 bytes.
	minKeyLine = 32
	// maxKeyGap is room for what stands between two lines of a key in a listing,
	// a diff or a string literal: line numbers, signs, indents, quotes, escapes.
	maxKeyGap = 48
	// maxKeyHeaders is room for the headers of an encrypted key.
	maxKeyHeaders = 128
	// maxKeyLen is room for an 8192-bit key in such a listing, or a PGP key ring.
	maxKeyLen = 16 << 10
)

// privateKey finds a PEM private key from its first or last line: the other may
// have been cut off. Code that only mentions those lines is left alone.
func privateKey(s string, keyword span) span {
	if end := armour(s, keyword.start, "END "); end > 0 {
		if start := keyLinesBefore(s, keyword.start); start < keyword.start {
			return span{start, end}
		}
	}
	body := armour(s, keyword.start, "BEGIN ")
	if body == 0 {
		return span{}
	}
	lines := keyLinesAfter(s, body)
	if n := strings.Index(s[body:min(len(s), body+maxKeyLen)], dashes); n >= 0 {
		last := skip(s, body+n, dash) - len(dashes) // a diff adds a dash
		bare := only(s[body:last], base64|blank|stop|foreign) && has(s[body:last], upper|digit)
		if end := armour(s, last, "END "); end > 0 && (lines > body || bare) {
			return span{keyword.start, end}
		}
	}
	if lines == body {
		return span{}
	}
	return span{keyword.start, lines}
}

// armour returns the end of a line such as "-----BEGIN RSA PRIVATE KEY-----"
// that starts at s[i], or 0.
func armour(s string, i int, verb string) int {
	i += len(dashes)
	if !strings.HasPrefix(s[i:], verb) {
		return 0
	}
	end := peek(s, i, upper|digit|blank)
	if !strings.Contains(s[i:end], "PRIVATE KEY") || !strings.HasPrefix(s[end:], dashes) {
		return 0
	}
	return end + len(dashes)
}

// keyLinesAfter returns the end of the lines of base64 that follow s[:end].
func keyLinesAfter(s string, end int) int {
	gap := maxKeyHeaders
	for i := end; i < len(s) && i-end <= gap; i++ {
		from := i
		i = skip(s, i, base64)
		if line := s[from:i]; isKeyLine(line) || from-end <= len("\r\n") && isKeyFragment(line) {
			end, gap = i, maxKeyGap
		}
	}
	return end
}

// keyLinesBefore returns the start of the lines of base64 that precede s[start:].
func keyLinesBefore(s string, start int) int {
	gap := 2*maxKeyGap + minKeyLine // the last line is short
	for i := start; i > 0 && start-i <= gap; i-- {
		to := i
		i = back(s, i, base64)
		if line := s[i:to]; isKeyLine(line) || start-to <= len("\r\n") && isKeyFragment(line) {
			start, gap = i, maxKeyGap
		}
	}
	if at(s, start-1) == '\\' {
		start++ // the letter of `\n`
	}
	return start
}

func isKeyLine(s string) bool { return len(s) >= minKeyLine && (random(s) || only(s, upper|digit)) }

// isKeyFragment reports whether s, which is next to a key, is a line cut short.
func isKeyFragment(s string) bool { return len(s) >= 8 && has(s[2:], upper) && has(s[1:], lower|digit) }
