package redact

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A rule finds one kind of secret. It has one of the two functions.
type rule struct {
	keywords string // parted by "|", of three bytes or more
	exact    bool   // otherwise they match in any case
	// one returns the secret that a keyword in s belongs to.
	one func(s string, keyword span) span
	// many returns the secrets that a keyword stands over, such as a column's.
	many func(s string, keyword span) []span
}

func rules() []rule {
	all := []rule{
		{keywords: dashes, one: privateKey},
		{keywords: "://", one: urlCredentials},
		{keywords: "@tcp(|@unix(|@tcp6(|@cloudsql(", one: driverCredentials},
		{keywords: "oracle:thin:|sqlplus ", one: oracleCredentials},
		{keywords: ":5432:|:5433:|:6432:|:*:", one: passwordFileLine},
		{keywords: "sig=|signature=|hmac=|code=|sessid=|jsessionid=", one: signature},
		{keywords: "bearer", one: bearer},
		{keywords: "authorization", one: authorization},
		{keywords: "cookie", many: cookies},
		{keywords: "curl ", exact: true, many: curlCookies},
		{keywords: "to-securestring ", one: secureString},
		{keywords: ".ey", exact: true, one: jwt},
		{keywords: "identified ", one: identifiedBy},
		{keywords: nameKeywords, one: named},
		{keywords: columnKeywords, many: column},
	}
	for _, f := range &formats {
		all = append(all, rule{keywords: f.prefixes, exact: true, one: f.find})
	}
	for _, f := range &infixes {
		all = append(all, rule{keywords: f.mark, exact: true, one: f.find})
	}
	for _, c := range &commands {
		all = append(all, rule{keywords: c.programs, exact: true, one: c.find})
	}
	return all
}

// A sieve finds the keywords of all rules in one pass. It knows each by three
// of its bytes, of five bits each: a gram. The byte after that rules out most
// ordinary words, of which one in ten has some keyword's gram.
type sieve struct {
	bits   [256]uint8
	groups [1 << gramBits]uint8 // for each gram, its place in lists, or 0
	follow [256]uint32          // for each of lists, a bit for each byte that may come after the gram
	lists  [][]keyword
}

const gramBits = 15

type keyword struct {
	text   string
	gramAt int
	rule   *rule
}

var keywords = sync.OnceValue(func() *sieve {
	t := &sieve{lists: make([][]keyword, 1, 256)}
	for c := range t.bits {
		t.bits[c] = fiveBits(byte(c))
	}
	all := rules()
	for i := range all {
		for text := range strings.SplitSeq(all[i].keywords, "|") {
			t.add(text, &all[i])
		}
	}
	return t
})

// fiveBits folds letters' case, and tells apart the signs that keywords use most.
func fiveBits(c byte) uint8 {
	switch {
	case is(c, letter):
		return c & 31
	case c == '-':
		return 27
	case c == '_':
		return 28
	case c == '.', c == '/':
		return 29
	case is(c, digit):
		return 30
	case c == ':', c == '=', c == '@':
		return 31
	case c >= 0x80:
		return c & 31
	}
	return 0
}

// add files a keyword under its first bytes or, if it ends in a sign or starts as
// many words do, under its last: "pat." is rare where "pat" is not.
func (t *sieve) add(text string, r *rule) {
	k := keyword{text: text, rule: r}
	if oneOf(text[len(text)-1], "-_.=") || listed(text[:3], "con par hes") {
		k.gramAt = max(len(text)-4, 0)
	}
	gram := 0
	for i := range 3 {
		gram = gram<<5 | int(t.bits[text[k.gramAt+i]])
	}
	if t.groups[gram] == 0 {
		t.groups[gram] = uint8(len(t.lists)) // a test checks that they fit
		t.lists = append(t.lists, nil)
	}
	group := t.groups[gram]
	t.lists[group] = append(t.lists[group], k)
	if after := k.gramAt + 3; after < len(text) && text[after] < utf8.RuneSelf { // else its other case has other bits
		t.follow[group] |= 1 << t.bits[text[after]]
	} else {
		t.follow[group] = math.MaxUint32
	}
}

// next returns the first place from i on where some keywords' gram starts, and
// those keywords.
func (t *sieve) next(s string, i int) (int, []keyword) {
	if i+2 >= len(s) {
		return len(s), nil
	}
	gram := uint(t.bits[s[i]])<<10 | uint(t.bits[s[i+1]])<<5 | uint(t.bits[s[i+2]])
	for rest, j := s[i+3:], 0; j < len(rest); j++ {
		group, after := t.groups[gram%(1<<gramBits)], uint(t.bits[rest[j]])
		if t.follow[group]&(1<<(after%32)) != 0 {
			return i + j, t.lists[group]
		}
		gram = gram<<5 | after
	}
	if group := t.groups[gram%(1<<gramBits)]; group != 0 {
		return len(s) - 3, t.lists[group]
	}
	return len(s), nil
}

// locate returns where the keyword is, if it is the one whose gram starts at s[i].
func (k *keyword) locate(s string, i int) span {
	start := i - k.gramAt
	if start < 0 || start+len(k.text) > len(s) {
		return span{}
	}
	there, last := s[start:start+len(k.text)], len(k.text)-1
	if differs(there[0], k.text[0]) || differs(there[last], k.text[last]) { // as most words that share the gram do
		return span{}
	}
	if there == k.text || !k.rule.exact && strings.EqualFold(there, k.text) {
		return span{start, start + len(there)}
	}
	return span{}
}

// find returns the secrets in s, in order and apart.
func find(s string) []span {
	var secrets []span
	table, done := keywords(), 0
	for i, list := table.next(s, 0); list != nil; i, list = table.next(s, max(i+1, done)) {
		for n := range list {
			k, rest := &list[n], s[done:] // no rule looks back into a secret
			place := k.locate(rest, i-done)
			if !place.found() {
				continue
			}
			if k.rule.many != nil {
				secrets = appendNew(secrets, s, done, k.rule.many(rest, place)...)
			} else if secret := k.rule.one(rest, place); isNew(secret.in(rest)) {
				secrets = appendNew(secrets, s, done, secret)
				done += secret.end
				break
			}
		}
	}
	return merge(secrets)
}

// isNew reports whether a secret is anything but a marker, which may have been cut.
func isNew(secret string) bool {
	if rest, ok := strings.CutPrefix(secret, Marker); ok {
		return has(rest, alnum)
	}
	return secret != "" && !strings.HasPrefix(secret, Marker[:4])
}

// appendNew adds the spans that were found in s[offset:].
func appendNew(secrets []span, s string, offset int, found ...span) []span {
	for _, secret := range found {
		if isNew(secret.in(s[offset:])) {
			secrets = append(secrets, span{offset + secret.start, offset + secret.end})
		}
	}
	return secrets
}

// merge puts spans in order, and joins those that overlap.
func merge(spans []span) []span {
	if len(spans) < 2 {
		return spans
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:1]
	for _, next := range spans[1:] {
		if last := &merged[len(merged)-1]; next.start < last.end {
			last.end = max(last.end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}
