package redact

import "strings"

// A rank says how surely a name stands for a secret.
type rank int

const (
	harmless rank = iota // cache_key, monkey
	doubtful             // key: most are keys of maps
	likely               // token, api_key: generated, so they have a look
	certain              // password, secret: people choose them, so any word may be one
)

// rankOf ranks the name that is made of a qualifier and a keyword.
func rankOf(qualifier, keyword string, how syntax) rank {
	qualifier = strings.Trim(qualifier, "_-")
	after := func(list string) bool { return anyWord(qualifier, hasSuffixFold, list) }
	switch {
	case listed(keyword, "password passwd passphrase secret"):
		return certain
	case keyword == "PASS" && qualifier == "" && how != shell: // a test's verdict
		return harmless
	case listed(keyword, "pass pwd"):
		if after("db database pg sql redis smtp mail ftp ssh admin root user auth proxy") {
			return certain
		}
		if strings.EqualFold(keyword, "pwd") && keyword != "PWD" {
			return likely
		}
	case strings.EqualFold(keyword, "token"):
		if after("page next continuation cancel cancellation sync") {
			return harmless
		}
		return likely
	case strings.EqualFold(keyword, "key"):
		if after("secret") {
			return certain
		}
		if after("api access private auth signing encryption master license account app client subscription") {
			return likely
		}
		if after("pub public publishable cache idempotency primary foreign partition sort host mon hot") {
			return harmless
		}
	}
	return doubtful
}

// The shortest secrets, by how much their names say.
const minPassword, minToken, minKey = 3, 6, 16

// tooShort reports whether no name could make the value a secret. Most keywords
// are words in a sentence, and end here.
func (a assignment) tooShort() bool {
	return len(a.value) < minPassword || a.syntax == adjacent && len(a.value) < minKey
}

// isSecret judges a value that is long enough. The surer the name, the less the
// value has to show.
func (a assignment) isSecret(r rank) bool {
	v := a.value
	generated := random(v)
	switch {
	case r == harmless:
		return false
	case r == doubtful:
		return generated && len(v) >= minKey && a.syntax > flag && (!isHash(v) || a.syntax == shell && len(a.name) > len("--key")) && !a.isExpression()
	case a.syntax == adjacent:
		return generated && !a.isExpression()
	case isPlaceholder(v) || isLocation(v) && !generated || a.isExpression():
		return false
	case generated:
		return true
	case r == certain:
		return a.isPassword()
	case len(v) < minToken || has(v, blank|stop) || only(v, digit|dot|underscore) && len(v) < minKey:
		return false
	}
	return has(v, digit) && has(v, letter) && (a.quoted || a.last || a.syntax == shell) ||
		a.syntax == shell && !only(v, upper|underscore) || a.quoted && len(v) >= minKey && only(v, alnum)
}

// isPassword judges a value that does not look generated.
func (a assignment) isPassword() bool {
	const minWord = 6
	v := a.value
	switch {
	case strings.EqualFold(v, a.name) && !a.quoted && a.syntax != shell:
		return false
	case a.quoted: // but not a label, the name of a variable, or the text between two strings
		label := has(v, blank) && anyWord(v, containsFold, "password secret must required")
		variable := only(v, upper|underscore) && has(v, underscore)
		return !label && !variable && !strings.EqualFold(v, a.name) && !oneOf(v[0], " ,);+.:\\]}")
	case a.syntax == shell:
		return true
	case only(v, letter|underscore|dash): // a password in a settings file, or a variable in code
		return a.last && len(v) >= minWord && (a.syntax == tight || a.syntax == colon && is(v[0], lower) && !has(v, upper)) &&
			(!has(v, underscore) || !containsFold(v, "pass") && !containsFold(v, "secret"))
	}
	return has(v, alnum) && (a.syntax != flag || has(v, digit) && v[0] != '-')
}

// isExpression reports whether the value is code that yields a secret: a call,
// an element, a field, a pointer or a generic type.
func (a assignment) isExpression() bool {
	if a.quoted {
		return false
	}
	v := strings.TrimLeft(a.value, "&*!@(:")
	end := skip(v, 0, word|dot)
	name, rest := v[:end], v[end:]
	if random(name) && has(name, digit) && (rest == "" || !has(name, dot)) {
		return false
	}
	if rest == "" {
		const longestName = 24
		variable := a.syntax == code && only(name, letter) && len(name) <= longestName
		field := has(name, dot) && is(name[0], letter|underscore) && (a.syntax != shell || containsFold(name, "env."))
		return variable || field || len(v) < len(a.value) && !has(name, digit) && a.syntax != shell
	}
	if a.syntax == shell {
		return oneOf(rest[0], "([") && (has(name, dot|underscore) || !has(name, digit))
	}
	return oneOf(rest[0], "([{<|") || anyWord(rest, strings.HasPrefix, ":: -> ?. !.") || has(name, dot) && !has(name, digit)
}

// isPlaceholder reports whether s stands in for a value: a variable, a template,
// a type, a constant of the language or something already masked.
func isPlaceholder(s string) bool {
	const words = "true false null nil none undefined yes no on off string str text bytes bool boolean int uint " +
		"number any unknown object varchar optional required await async new function func lambda inherit redacted"
	switch {
	case strings.Trim(s, "*.xX…•_-#?") == "":
		return true
	case s[0] == '$':
		name := s[1:skip(s, 1, word)]
		return !has(name, digit) && !random(name) || !has(name, lower)
	case s[0] == '%':
		return len(s) <= len("%+v") || s[1] == '(' || s[len(s)-1] == '%'
	case oneOf(s[0], "<{["):
		return !has(s, digit) || oneOf(s[len(s)-1], ">}]")
	}
	return anyWord(s, strings.Contains, "${ {{ #{") || hasPrefixFold(s, "your") && !has(s, digit) || listed(s, words)
}

// isLocation reports whether s says where a secret is kept.
func isLocation(s string) bool {
	return anyWord(s, strings.HasPrefix, "./ ../ ~/ arn:") || strings.Contains(s, "://") ||
		strings.HasPrefix(s, "/") && strings.Count(s, "/") > 1
}
