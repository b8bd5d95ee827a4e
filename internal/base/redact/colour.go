package redact

import "strings"

// A terminal's colour code is taken out of a text before it is masked. One that
// is spelt out, as in JSON or a program's source, is text and stays. Yet it may
// part a name from its value, or stand in the middle of a token.

// spellings are the ways to write the start of a code. The last is that of cat -v.
var spellings = [...]string{`\u001b[`, `\u001B[`, `\x1b[`, `\x1B[`, `\033[`, `\e[`, `^[[`}

// findBehindColours returns the secrets that s would show without its spelt-out
// codes. A secret's span takes in the codes inside it, and no others.
func findBehindColours(s string) []span {
	codes := speltCodes(s)
	if len(codes) == 0 {
		return nil
	}
	secrets, removed := find(replace(s, codes, "")), 0
	// restore returns the place in s of a byte of the shorter text. They come in order.
	restore := func(i int) int {
		for ; len(codes) > 0 && codes[0].start <= i+removed; codes = codes[1:] {
			removed += codes[0].end - codes[0].start
		}
		return i + removed
	}
	for i, secret := range secrets {
		secrets[i] = span{restore(secret.start), restore(secret.end-1) + 1}
	}
	return secrets
}

// speltCodes returns the codes in s, each with all the backslashes that it starts
// with: a text that was encoded twice has two.
func speltCodes(s string) (codes []span) {
	done := 0 // where the last code ends
	for i := 0; ; {
		bracket := strings.IndexByte(s[i:], '[')
		if bracket < 0 {
			return codes
		}
		i += bracket + 1
		size := spellingLen(s[done:i])
		if size == 0 {
			continue
		}
		start, end := i-size, i
		for is(at(s, end), digit) || oneOf(at(s, end), ";:?") {
			end++
		}
		for start > done && s[start] == '\\' && s[start-1] == '\\' {
			start--
		}
		if is(at(s, end), letter) {
			codes, done, i = append(codes, span{start, end + 1}), end+1, end+1
		}
	}
}

// spellingLen returns the length of the spelling that s ends with, or 0.
func spellingLen(s string) int {
	for _, spelling := range &spellings {
		if at(s, len(s)-2) == spelling[len(spelling)-2] && strings.HasSuffix(s, spelling) {
			return len(spelling)
		}
	}
	return 0
}
