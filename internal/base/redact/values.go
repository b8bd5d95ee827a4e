package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// closers belong to the sentence or the code around an unquoted value.
const closers = ",;:.)]}"

// A pair is a value beside a name that may stand for a secret.
type pair struct {
	span       // of the value, as far as the window
	name       name
	syntax     syntax
	value      string
	quote      string // that the value stands in, if any
	separators string // that end it otherwise
	last       bool   // it ends its line or its shell word, as no argument or field in code does
}

// readValue reads the value that starts at s[i].
func readValue(s string, i int, how syntax, separators string) pair {
	i = min(i, len(s))
	if oneOf(at(s, i), "bruL@N") && how != shell && oneOf(at(s, i+1), `"'`) { // b"VALUE"
		i++
	}
	if strings.HasPrefix(s[i:], `<<"`) && strings.Contains(s[i:min(len(s), i+window)], `">>`) { // Erlang's binary
		i += len("<<")
	}
	p := pair{syntax: how, quote: quoteAt(s, i), separators: separators}
	if len(p.quote) == 1 && at(s, i+1) == s[i] && at(s, i+2) == s[i] {
		p.quote = s[i : i+3]
	}
	p.start = i + len(p.quote)
	p.span = p.whole(s[:min(len(s), p.start+window)])
	p.value = p.in(s)
	if how == tight {
		p.last = !oneOf(at(s, p.end), ",)]}")
	} else {
		p.last = endsLine(s, p.end)
	}
	return p
}

// whole returns the value to its end, however long it is.
func (p pair) whole(s string) span {
	if p.quote != "" {
		return span{p.start, quotedEnd(s, p.start, p.quote)}
	}
	return span{p.start, valueEnd(s, p.start, p.separators)}
}

// quoteAt returns the quote at s[i] with the backslashes that JSON put before it.
func quoteAt(s string, i int) string {
	const maxEscapes = 7 // JSON in JSON in JSON
	end := i
	for at(s, end) == '\\' && end-i < maxEscapes {
		end++
	}
	if !is(at(s, end), quote) {
		return ""
	}
	return s[i : end+1]
}

// quotedEnd returns the place of the quote that closes opening, or of the line's end.
func quotedEnd(s string, i int, opening string) int {
	for ; i < len(s) && s[i] != '\n'; i++ {
		switch {
		case opening == "'" && strings.HasPrefix(s[i:], "''") && is(at(s, i+2), unquoted): // SQL's escape
			i++
		case strings.HasPrefix(s[i:], opening):
			return i
		case s[i] != '\\' || at(s, i+1) == '\n':
		case len(opening) == 1:
			i++
		case strings.HasPrefix(s[i:], `\\`+opening): // an escaped quote, escaped again
			i += 1 + len(opening)
		}
	}
	return min(i, len(s))
}

// valueEnd returns the end of the unquoted value that starts at s[start].
func valueEnd(s string, start int, separators string) int {
	end := start
	if at(s, start) == '{' { // ODBC puts a value that has a semicolon in braces
		if inner, _, ok := strings.Cut(s[start:peek(s, start, unquoted)], "}"); ok && strings.Contains(inner, ";") {
			return start + len(inner) + len("}")
		}
	}
	for end < len(s) && !oneOf(s[end], separators) {
		size := valueChar(s, end)
		if size == 0 {
			break
		}
		end += size
	}
	value := strings.TrimRight(s[start:end], closers)
	for _, brackets := range [...]string{"()", "[]", "{}"} { // but it keeps those that it opened
		if at(s, start+len(value)) == brackets[1] && strings.IndexByte(value, brackets[0]) >= 0 && start+len(value) < end {
			return start + len(value) + 1
		}
	}
	return start + len(value)
}

// valueChar returns the size of the character at s[i] if an unquoted value goes on
// with it, or else 0.
func valueChar(s string, i int) int {
	c, next := s[i], at(s, i+1)
	goesOn := false
	switch {
	case is(c, alnum):
		return 1
	case is(c, foreign):
		if r, size := utf8.DecodeRuneInString(s[i:]); !isForeignStop(r) {
			return size
		}
	case is(c, quote): // one that closes a string around the pair has no letter after it
		goesOn = is(next, alnum) || oneOf(next, "!#$%*@^_~")
	case c == '\\':
		if next == '\\' {
			next = at(s, i+2)
		}
		goesOn = is(next, unquoted) && !oneOf(next, "nrtu")
	case c == '<':
		goesOn = next != '/' && !hasPrefixFold(s[i:], "<br")
	case oneOf(c, "&;,"):
		joinsCommands := c == '&' && next == '&' && !is(at(s, i+2), unquoted)
		goesOn = !startsField(s, i+1) && !joinsCommands
	default:
		goesOn = is(c, unquoted)
	}
	if goesOn {
		return 1
	}
	return 0
}

// isForeignStop reports whether r is a space, a stroke of a table, or punctuation
// that is on no keyboard's keys for passwords.
func isForeignStop(r rune) bool {
	const firstStroke, lastStroke = '←', '▟'
	return unicode.IsSpace(r) || r > unicode.MaxLatin1 && unicode.IsPunct(r) || firstStroke <= r && r <= lastStroke
}

// startsField reports whether s[i:] starts with the next "name=".
func startsField(s string, i int) bool {
	end := peek(s, i, letter|underscore)
	name := s[min(i, end):end]
	isWord := len(name) > 2 && (!has(name, lower) || !hasNoise(name) && has(name[1:], lower))
	return isWord && oneOf(at(s, end), "=:") || hasPrefixFold(s[min(i, len(s)):], "user id=")
}

// endsLine reports whether only blanks and a comment follow s[:i] on its line.
func endsLine(s string, i int) bool { return oneOf(at(s, peek(s, i, blank)), "\r\n\\#") }

// startsLine reports whether only an indent, a line number, grep's "FILE:4:" or a
// diff's sign precedes s[i].
func startsLine(s string, i int) bool {
	i = peekBack(s, i, blank|dash|padding)
	if strings.HasSuffix(s[:i], "→") {
		i -= len("→")
	}
	if at(s, i-1) == ':' && is(at(s, i-2), digit) {
		return oneOf(at(s, peekBack(s, i-1, digit)-1), ":\n")
	}
	return at(s, peekBack(s, i, digit|blank)-1) == '\n'
}

// restOfSetting returns a value of several words, which in a settings file runs to
// the end of its line, or nothing if what follows reads as a sentence or a command.
func (p pair) restOfSetting(s string) span {
	const maxWords = 8
	if p.quote != "" || at(s, p.end) != ' ' || !startsLine(s, peekBack(s, p.name.start, dotted)) {
		return span{}
	}
	line := s[p.start:peek(s, p.start, unquoted|foreign|blank)]
	next := p.start + len(line)
	line, _, _ = strings.Cut(line, " #")
	line = strings.TrimRight(line, " ")
	if !oneOf(at(s, next), "\r\n") || strings.Count(line, " ") >= maxWords || len(line) <= len(p.value) {
		return span{}
	}
	if strings.ContainsAny(line, "=(){}[]<>,;:/|.") || strings.Contains(line, " -") || isSentence(line) {
		return span{}
	}
	if p.syntax >= tight && !amongSettings(s, p.name.start, next) { // NAME=VALUE COMMAND
		return span{}
	}
	return span{p.start, p.start + len(line)}
}

// amongSettings reports whether a line next to s[start:end] starts with "NAME=" too.
func amongSettings(s string, start, end int) bool {
	setting := func(i int) bool { return is(at(s, i), letter) && at(s, peek(s, i, dotted)) == '=' }
	above := peekBack(s, start, stop)
	return setting(peek(s, end, stop)) || above < start && setting(peekBack(s, above, ^stop))
}

// inSection reports whether s[i] stands under a heading such as "[client]".
func inSection(s string, i int) bool {
	above := s[max(0, i-maxRow):i]
	open := strings.LastIndexByte(above, '[')
	end := peek(above, open+1, dotted|space)
	return open >= 0 && startsLine(above, open) && at(above, end) == ']' && oneOf(at(above, end+1), "\r\n")
}
