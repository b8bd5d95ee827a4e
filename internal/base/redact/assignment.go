package redact

import "strings"

// A syntax is the way in which a value is given to a name.
type syntax int

const (
	none     syntax = iota
	adjacent        // token VALUE, ("token", "VALUE")
	flag            // --token VALUE, the token is VALUE
	code            // token = VALUE, token := VALUE, token => VALUE
	colon           // token: VALUE
	tight           // token=VALUE
	shell           // TOKEN=VALUE, --token=VALUE, ?token=VALUE
)

// An assignment is a value beside a name that may stand for a secret.
type assignment struct {
	name   string
	syntax syntax
	value  string // as far as the window
	quoted bool
	last   bool // the value ends its line or its shell word, as no argument or field in code does
}

// assigned finds the value that is given to a name ending in the keyword.
func assigned(s string, keyword span) span {
	end := nameEnd(s, keyword.end)
	if end < 0 {
		return span{}
	}
	from := max(0, keyword.start-window/2)
	start := from + back(s[from:], keyword.start-from, word|dash)
	if at(s, start-1) == '\\' && start < keyword.start {
		start++ // the letter of `\n`
	}
	a := assignment{name: s[start:end]}
	var i int
	if a.syntax, i = operator(s, span{start, end}); a.syntax == none {
		return span{}
	}
	opening := quoteAt(s, i)
	i += len(opening)
	query := oneOf(at(s, start-1), "?&;")
	stop := valueEnd(s[:min(len(s), i+window)], i, opening, query)
	a.value, a.quoted, a.last = s[i:stop], opening != "", endsValue(s, stop, a.syntax)
	if a.tooShort() || !a.isSecret(rankOf(s[start:keyword.start], s[keyword.start:keyword.end], a.syntax)) {
		return span{}
	}
	return span{i, valueEnd(s, i, opening, query)}
}

// nameEnd returns the end of the name whose keyword ends at s[i], or -1 if the
// name goes on to mean something else, like "tokens" or "password_file".
func nameEnd(s string, i int) int {
	end := peek(s, i, word|dash)
	suffix := strings.Trim(s[i:end], "_-0123456789")
	if suffix != "" && !listed(suffix, "base value string prod production live staging dev test old new hex") {
		return -1
	}
	return end
}

// operator reads what follows a name, and returns where the value starts.
func operator(s string, name span) (syntax, int) {
	closing := quoteAt(s, name.end)
	i := name.end + len(closing)
	if closing != "" && at(s, i) == ']' {
		i++
	}
	if strings.HasPrefix(s[i:], "**") { // Markdown
		i += 2
	}
	op := peek(s, i, blank)
	rest, isFlag := s[op:], s[name.start] == '-'
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "?="):
		return code, peek(s, op+2, blank)
	case strings.HasPrefix(rest, ":"):
		return afterColon(s, op+1)
	case strings.HasPrefix(rest, "=") && op > name.end:
		return code, peek(s, op+1, blank)
	case strings.HasPrefix(rest, "="):
		if isFlag || !has(s[name.start:name.end], lower) || oneOf(at(s, name.start-1), "?&;") {
			return shell, op + 1
		}
		return tight, op + 1
	case strings.HasPrefix(rest, ",") && closing != "":
		return adjacent, peek(s, op+1, blank)
	case op == i:
	case strings.HasPrefix(rest, "string = "):
		return code, op + len("string = ")
	case strings.HasPrefix(rest, "is "), strings.HasPrefix(rest, "is: "):
		return flag, peek(s, op+len("is "), blank)
	case isFlag && closing == "":
		return flag, op
	default:
		return adjacent, op
	}
	return none, 0
}

// afterColon looks past the type in `token: str = "VALUE"`.
func afterColon(s string, i int) (syntax, int) {
	switch {
	case strings.HasPrefix(s[i:], "** "): // Markdown
		i += 2
	case at(s, i) == '-' && !is(at(s, i+1), blank): // ${TOKEN:-VALUE}
		return shell, i + 1
	}
	i = peek(s, i, blank)
	if end := peek(s, i, unquoted); strings.HasPrefix(s[end:], " = ") {
		return code, end + len(" = ")
	}
	return colon, i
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

// valueEnd returns the end of the value that starts at s[i] after the given
// quote, if any. In a query or a connection string, "&" and ";" end it too.
func valueEnd(s string, i int, opening string, query bool) int {
	end := i
	if opening != "" {
		for end < len(s) && s[end] != '\n' && !strings.HasPrefix(s[end:], opening) {
			if s[end] == '\\' && len(opening) == 1 && at(s, end+1) != '\n' {
				end++
			}
			end++
		}
		return end
	}
	for end < len(s) && is(s[end], unquoted) && !startsField(s, end, query) {
		end++
	}
	return i + len(strings.TrimRight(s[i:end], ",;:.)]}"))
}

// startsField reports whether s[i] parts a value from the next "name=value".
func startsField(s string, i int, query bool) bool {
	if !oneOf(s[i], "&;,") {
		return false
	}
	end := peek(s, i+1, word)
	return query && s[i] != ',' || at(s, i+1) == '&' || end > i+1 && oneOf(at(s, end), "=:")
}

// endsValue reports whether what follows s[:i] is the end of a setting.
func endsValue(s string, i int, how syntax) bool {
	if how == tight {
		return !oneOf(at(s, i), ",)]}")
	}
	return oneOf(at(s, peek(s, i, blank)), "\r\n\\#")
}
