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
	if !strings.Contains(s, `\`) && !strings.Contains(s, "^[[") {
		return nil // most texts, and much faster than the loop
	}
	for i := 0; i < len(s); i++ {
		if s[i] != '\\' && s[i] != '^' {
			continue
		}
		start := i
		for s[i] == '\\' && at(s, i+1) == '\\' {
			i++
		}
		if size := codeLen(s[i:]); size > 0 {
			codes = append(codes, span{start, i + size})
			i += size - 1
		}
	}
	return codes
}

// codeLen returns the length of the code that s starts with, or 0.
func codeLen(s string) int {
	for _, spelling := range &spellings {
		if at(s, 1) != spelling[1] || !strings.HasPrefix(s, spelling) {
			continue
		}
		i := len(spelling)
		for is(at(s, i), digit) || oneOf(at(s, i), ";:?") {
			i++
		}
		if is(at(s, i), letter) {
			return i + 1
		}
	}
	return 0
}
