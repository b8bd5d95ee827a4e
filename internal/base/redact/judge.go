package redact

import "strings"

// The shortest secrets, by how much their names say.
const minPassword, minToken, minKey = 3, 6, 16

// tooShort reports whether no name could make the value a secret. Most keywords
// are words in a sentence, and end here.
func (p pair) tooShort() bool {
	if p.syntax == adjacent {
		return len(p.value) < minToken || len(p.value) < minKey && only(p.value, letter)
	}
	return len(p.value) < minPassword && !p.name.isVariable() || p.value == ""
}

// secret returns the whole of the value if it is one.
func (p pair) secret(s string) span {
	r := p.name.rank()
	if p.syntax >= code && r == certain && !isPlaceholder(p.value) {
		words := p.restOfSetting(s)
		isPassphrase := words.found() && containsFold(p.name.keyword, "pass") && strings.Count(words.in(s), " ") > 1
		if isPassphrase && p.syntax == code { // some languages call a function so
			isPassphrase = hasNoise(words.in(s)) || inSection(s, p.name.start)
		}
		if isPassphrase || words.found() && p.isSecret(r) {
			return words
		}
	}
	shortened := strings.HasPrefix(s[p.end:], "...") && !hasNoise(p.value) // KEY=sk-...
	if !shortened && p.isSecret(r) {
		return p.whole(s)
	}
	return span{}
}

// isSecret judges a value beside a name of rank r. The surer the name, the less the value has to show.
func (p pair) isSecret(r rank) bool {
	v := p.value
	if rest, ok := strings.CutPrefix(v, Marker); ok { // an earlier version may have stopped too soon
		return r >= likely && p.quote == "" && p.syntax >= colon && has(rest, alnum)
	}
	// Most values fail on their looks, which are quicker to judge than references.
	return r != harmless && len(v) >= minPassword && p.looksSecret(r) && !p.isReference() && !p.isUnrelated()
}

// looksSecret reports whether the value shows enough for a name of rank r.
func (p pair) looksSecret(r rank) bool {
	v := p.value
	switch {
	case r == doubtful:
		if len(v) < minKey || p.syntax <= flag || !random(v) {
			return false
		}
		return !isHash(v) && !isHashedName(v) || isHash(v) && p.namesHashedKey()
	case random(v):
		return p.syntax != adjacent || len(v) >= minKey || r != likely
	case r == possible:
		return (p.syntax != adjacent || p.name.isVariable() || p.name.suffix == "") && chosen(v)
	case r == likely:
		return p.isToken()
	}
	return p.isPassword()
}

// isUnrelated reports whether name and value only happen to stand side by side.
func (p pair) isUnrelated() bool {
	if p.syntax == adjacent {
		isSetting := p.quote == "" && strings.Contains(strings.TrimRight(p.value, "="), "=")
		return isSetting || strings.EqualFold(p.name.text, "pass")
	}
	return p.name.text == "PASS" && p.syntax != shell // a test's verdict
}

// namesHashedKey reports whether a hash is given as services' keys are: MAPS_KEY=…, ?key=….
func (p pair) namesHashedKey() bool {
	return p.syntax == shell && (len(p.name.text) > len("--key") || p.separators == "&")
}

// isReference reports whether the value says where the secret comes from.
func (p pair) isReference() bool {
	v := p.value
	if p.quote == "'" && p.name.isVariable() && v[0] == '$' && has(v, lower) && has(v, upper) && only(v[1:], alnum) {
		return false // the shell expands nothing in single quotes
	}
	if isPlaceholder(v) || isLocation(v) && !random(v) {
		return true
	}
	if p.quote == "`" && isExpression(v) { // Markdown
		return true
	}
	if p.quote != "" {
		return only(v, upper|digit|underscore) && has(v, underscore) && !random(v) // the name of a variable
	}
	if p.syntax == shell && only(v, dotted) {
		return containsFold(v, "env.")
	}
	const longestName = 24
	isVariable := p.syntax == code && only(v, letter) && len(v) <= longestName
	return isVariable || isExpression(v)
}

// isToken judges a value that does not look generated, beside a name whose values are.
func (p pair) isToken() bool {
	v := p.value
	switch {
	case len(v) < minToken || has(v, blank|stop) || only(v, digit|dot|underscore) && len(v) < minKey:
		return false
	case len(v) >= minKey && hasNoise(v):
		return true
	case p.syntax == adjacent:
		return p.name.isVariable() && chosen(v)
	case p.syntax == shell:
		return !only(v, upper|underscore) && (p.name.isVariable() || has(v, digit))
	case p.quote != "":
		return has(v, digit) && has(v, letter) || len(v) >= minKey && only(v, alnum) && !isIdentifier(v)
	}
	numbered := only(v[:len(v)-1], letter) // token2
	return chosen(v) && !numbered && (p.last || p.syntax == flag)
}

// isPassword judges a value that does not look generated, beside a name whose
// values people choose.
func (p pair) isPassword() bool {
	const minWord, minPIN = 6, 4
	v := p.value
	switch {
	case p.syntax == adjacent:
		return chosen(v)
	case p.quote != "":
		betweenStrings := oneOf(v[0], " ,);+.:\\]}") && !hasNoise(v)
		return !betweenStrings && !strings.EqualFold(v, p.name.text) && (p.syntax == shell || !isLabel(v))
	case p.syntax == shell:
		return true
	case only(v, digit):
		return len(v) >= minPIN
	case p.syntax == flag:
		return v[0] != '-' && (chosen(v) || p.last && only(v, word|dash) && len(v) >= minWord && !isSentence(v) || p.name.isVariable())
	case only(v, letter|underscore|dash): // a password in a settings file, or a variable in code
		return p.last && len(v) >= minWord && p.isWordInSettings()
	case p.syntax == code && only(v[:len(v)-1], letter|underscore) && mentionsSecret(v): // password2
		return false
	}
	return has(v, alnum) && !isIdentifier(v) && (has(v, digit) || !has(v, foreign) || p.name.isVariable())
}

// isWordInSettings judges an unquoted word that ends its line.
func (p pair) isWordInSettings() bool {
	v := p.value
	switch {
	case p.syntax == code, strings.EqualFold(v, p.name.text), only(v, upper|underscore):
		return false
	case p.syntax == tight:
		return !has(v, underscore) || !mentionsSecret(v)
	case p.name.isVariable():
		return !has(v, upper) || is(v[0], upper)
	case has(v, dash): // Kubernetes names its secrets so
		return containsFold(p.name.keyword, "pass")
	}
	return only(v, lower)
}

func mentionsSecret(s string) bool { return anyWord(s, containsFold, "pass pwd secret token") }
