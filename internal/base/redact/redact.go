// Package redact masks secrets in text.
//
// A secret is known by its own shape (a vendor's prefix, a PEM block), by its
// place (in an address, a header, a command's flag), or by a name beside it. For
// the last, three things are weighed: how surely the name stands for a secret
// (names.go), how firmly the value is tied to it (pairs.go, fields.go, tables.go),
// and what the value looks like (looks.go). The surer the name and the firmer the
// tie, the less the value has to show (judge.go).
//
// Every byte of history passes through here, and so does every hook, so there
// are no regexps to compile or run. Each kind of secret is a rule: keywords, and
// a function that looks around one. One pass finds the keywords of all rules
// (sieve.go). A rule reads a bounded distance before it says no, or stops at its
// own keyword, which keeps hostile text linear.
package redact

import (
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
)

// Version is raised when Mask finds more, so that stored text is masked again.
const Version = 3

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// maxPasses bounds the work on hostile text. A marker can change how the text
// beside it reads, so Mask looks again; the second pass is nearly always the last.
const maxPasses = 8

// Clean returns s without terminal escapes and control characters and, if mask is
// set, without secrets. Escapes go first, because a colour code in the middle of
// a secret would hide it from the mask.
func Clean(s string, mask bool) string {
	if s = plain.Text(s); mask {
		return Mask(s)
	}
	return s
}

// Mask returns s with every secret replaced by Marker, and all else as it was.
// Masking twice changes nothing more, and text without secrets is not copied.
//
// Mask whole texts, after cleaning and before cutting them: a part of a secret
// may not look like one.
func Mask(s string) string {
	for range maxPasses {
		coloured := findBehindColours(s)
		s = replace(s, coloured, Marker)
		secrets := find(s)
		if s = replace(s, secrets, Marker); len(coloured)+len(secrets) == 0 {
			break
		}
	}
	return s
}

// A span is a range of bytes. The zero span means that nothing was found.
type span struct{ start, end int }

func (p span) found() bool        { return p.start < p.end }
func (p span) in(s string) string { return s[p.start:p.end] }

// replace puts with in place of each of the spans, which are in order and apart.
func replace(s string, spans []span, with string) string {
	if len(spans) == 0 {
		return s
	}
	var b strings.Builder
	b.Grow(len(s) + len(with))
	done := 0
	for _, gone := range spans {
		b.WriteString(s[done:gone.start])
		b.WriteString(with)
		done = gone.end
	}
	b.WriteString(s[done:])
	return b.String()
}
