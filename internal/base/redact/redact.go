// Package redact masks secrets in text.
//
// Every byte of history passes through here, and so does every hook, so there
// are no regexps to compile or run. Each kind of secret is a rule: a keyword,
// and a function that looks around it. One pass finds the keywords of all rules
// by their first three bytes. A rule reads a bounded distance before it says
// no, or stops at its own keyword, which keeps hostile text linear.
package redact

import (
	"math/bits"
	"strings"
	"sync"
)

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// maxPasses bounds the work on hostile text. A marker can change how the text
// beside it reads, so Mask looks again; the second pass is nearly always the last.
const maxPasses = 8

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

// A rule finds one kind of secret.
type rule struct {
	keywords string // lower case, parted by "|"; they match in any case
	find     finder
}

// A finder returns the secret that a keyword in s belongs to.
type finder func(s string, keyword span) span

var rules = [...]rule{
	{dashes, privateKey},
	{"://", urlCredentials},
	{"curl ", curlCredentials},
	{"bearer", bearer},
	{"basic", basic},
	{".ey", jwt},
	{"akia|asia|aiza|ya29.|gocspx-|ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glrt-|gldt-|glptt-", vendor},
	{"sk-|sk_|rk_|whsec_|xox|xapp-|hooks.slack.com/|npm_|pypi-|hf_", vendor},
	{"password|passwd|passphrase|pass|pwd|secret|token|key|auth|credential|credentials", assigned},
}

// A sieve gives each keyword a bit.
type sieve struct {
	// starts holds, for each of the first three places and for each byte, the
	// keywords that have the byte in that place.
	starts  [3][256]uint64
	words   [64]string
	finders [64]finder
}

var keywords = sync.OnceValue(func() *sieve {
	var t sieve
	n := 0
	for _, r := range rules {
		for keyword := range strings.SplitSeq(r.keywords, "|") {
			t.words[n], t.finders[n] = keyword, r.find
			for place := range t.starts {
				c := keyword[place]
				t.starts[place][c] |= 1 << n
				if is(c, lower) {
					t.starts[place][c-'a'+'A'] |= 1 << n
				}
			}
			n++
		}
	}
	return &t
})

// next returns the first place from i on where keywords may start, and their bits.
func (t *sieve) next(s string, i int) (at int, hits uint64) {
	var one, two uint64 // the keywords whose first one and two bytes were just seen
	for ; i < len(s); i++ {
		c := s[i]
		if hits = two & t.starts[2][c]; hits != 0 {
			return i - 2, hits
		}
		one, two = t.starts[0][c], one&t.starts[1][c]
	}
	return len(s), 0
}

// find returns the secrets in s, in order and apart.
func find(s string) []span {
	var secrets []span
	table, done := keywords(), 0
	for i, hits := table.next(s, 0); hits != 0; i, hits = table.next(s, max(i+1, done)) {
		if secret := table.try(s[done:], i-done, hits); secret.start < secret.end {
			secrets = append(secrets, span{done + secret.start, done + secret.end})
			done += secret.end
		}
	}
	return secrets
}

// try returns the first secret that one of the keywords in hits leads to at s[i].
func (t *sieve) try(s string, i int, hits uint64) span {
	for ; hits != 0; hits &= hits - 1 {
		n := bits.TrailingZeros64(hits)
		if !hasPrefixFold(s[i:], t.words[n]) {
			continue
		}
		found := t.finders[n](s, span{i, i + len(t.words[n])})
		// The start of a marker is enough: masked text may have been cut since.
		if found.start < found.end && !strings.HasPrefix(s[found.start:], Marker[:4]) {
			return found
		}
	}
	return span{}
}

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
