package redact

import "strings"

// minGenerated is the length from which generated text can be told from words.
const minGenerated = 12

// random reports whether s looks generated rather than written.
func random(s string) bool {
	if len(s) < minGenerated || !only(s, tokenChars) || isName(s) || isPhrase(s) {
		return false
	}
	if !has(s, digit) && has(s, upper) { // acronyms make names jump as well
		return jumps(s)*5 > len(s)*2
	}
	return jumps(s)*4 > len(s)
}

// jumps counts the places where s changes between digits and letters, turns to a
// capital, or has a third consonant in a row. In generated text that is about
// every second place; in camelCase, about every sixth.
func jumps(s string) (n int) {
	mixed, consonants := has(s, lower), 0
	for i := range len(s) {
		a, b := classes[at(s, i-1)]&alnum, classes[s[i]]&alnum
		jump := a != 0 && b != 0 && ((a == digit) != (b == digit) || b == upper && mixed)
		if consonants++; jump {
			consonants = 1
		}
		if b&letter == 0 || is(s[i], vowel) {
			consonants = 0
		}
		if jump || consonants > 2 {
			n++
		}
	}
	return n
}

// hasNoise reports whether some run of letters and digits in s is no word.
func hasNoise(s string) bool {
	const minJumps = 4
	for i := 0; i < len(s); i++ {
		from := i
		i = skip(s, i, alnum)
		if n := jumps(s[from:i]); n >= minJumps && n*3 > i-from && !isName(s[from:i]) {
			return true
		}
	}
	return false
}

// isName reports whether s is made of words, whatever acronyms stand among them.
func isName(s string) bool {
	const minSyllable = 3
	if has(s, digit|padding) {
		return false
	}
	inWords := 0
	for i := 0; i < len(s); i++ {
		from := i
		i = skip(s, i, lower)
		if run := s[from:i]; len(run) >= minSyllable && jumps(run)*4 <= len(run) {
			inWords += len(run)
		}
	}
	return 2*inWords >= len(s) || anyWord(s, hasSuffixFold, "key token secret password")
}

// isPhrase reports whether s is short words and numbers joined by signs, as in
// "your-key-goes-here" or the branch "1234-fix-oauth2-login".
func isPhrase(s string) bool {
	const longestWord, longestNumber = 15, 8
	if !has(s, dash|underscore|dot|slash) {
		return false
	}
	words := 0
	for i := 0; i < len(s); i++ {
		from := i
		i = skip(s, i, alnum)
		part := s[from:i]
		letters := strings.TrimRight(part, "0123456789")
		switch {
		case len(part) <= len("e2e"):
		case len(letters) > longestWord, len(part)-len(letters) > longestNumber, has(letters, digit):
			return false
		case letters == "":
		case has(letters[1:], upper) && has(letters, lower) && !isName(letters):
			return false
		case jumps(letters)*3 <= len(letters):
			words += len(part)
		}
	}
	return words*3 >= len(s)
}

// isHash reports whether s is hexadecimal, as hashes and UUIDs are.
func isHash(s string) bool { return only(s, hex|dash) }

// isHashedName reports whether s is a phrase and then a hash, as the keys of caches are.
// A service's key has a prefix of one or two words.
func isHashedName(s string) bool {
	const minWords = 3
	i := strings.LastIndexByte(s, '-')
	return strings.Count(s, "-") >= minWords && only(s[i+1:], hex) && isPhrase(s[:i])
}

// chosen reports whether s looks like a password that a person made up: a word
// with digits or signs in it, which is no identifier, path or measure.
func chosen(s string) bool {
	switch {
	case len(s) < minToken || has(s, blank) || !has(s, letter) || isIdentifier(s):
		return false
	case hasNoise(s):
		return true
	case strings.ContainsAny(s, `/:=()[]{}<>|,"'`), !is(s[0], alnum|foreign):
		return false
	case is(s[0], digit) && (only(s[skip(s, 0, digit|dot):], lower|dash) || has(s, dash)): // 120ms, a date
		return false
	}
	return has(s, digit) || strings.ContainsAny(s[:len(s)-1], "!#$%^&") || s[len(s)-1] == '!' && has(s[1:], upper)
}

// isIdentifier reports whether s reads as a name in code: several words, with no
// digits but a counter or a width, as in sha256_hash, Uint8Array and KEY_2.
func isIdentifier(s string) bool {
	s = strings.TrimRight(s, "!?") // as types may end
	if s == "" || !only(s, dotted) || !is(s[0], letter|underscore) {
		return false
	}
	compound := false
	for i := 1; i < len(s); i++ {
		compound = compound || is(s[i], underscore|dash|dot) || is(s[i], upper) && !is(s[i-1], upper)
		if !is(s[i], digit) {
			continue
		}
		end := skip(s, i, digit)
		isWidth := listed(s[i:end], "16 32 64 128 256 384 512 25519")
		if !isWidth && (end-i > 1 || is(at(s, end), lower)) {
			return false
		}
		compound, i = compound || isWidth, end-1
	}
	return compound && !hasNoise(s)
}

// isExpression reports whether an unquoted value is code that yields a secret: a
// call, an element, a field, a pointer or a generic type.
func isExpression(s string) bool {
	v := strings.TrimLeft(s, "&*!@(:\\")
	end := skip(v, 0, word|dot)
	head, rest := v[:end], v[end:]
	if !is(at(head, 0), letter|underscore) || random(head) && has(head, digit) && !has(head, dot) {
		return head == "" && !has(v, alnum)
	}
	isField := has(head, dot) && is(at(head, strings.LastIndexByte(head, '.')+1), letter|underscore) && !hasNoise(head)
	if rest == "" {
		return isField && (isIdentifier(head) || strings.Count(head, ".") > 1) || len(v) < len(s) && !has(head, digit)
	}
	if hasNoise(rest) && !has(rest, quote) || strings.ContainsAny(rest, "#@%^~") && !isField {
		return false
	}
	if len(head) < minToken && jumps(head) > 1 && has(head, digit) && !isField {
		return false
	}
	return oneOf(rest[0], "([{<|") || anyWord(rest, strings.HasPrefix, `:: -> ?. !. !( \`) || isField
}

// isPlaceholder reports whether s stands in for a value: a variable, a template,
// a type, a constant of the language or something already masked.
func isPlaceholder(s string) bool {
	const words = "true false null nil none undefined yes no on off string str text bytes bytea bool boolean int uint integer " +
		"number any unknown object varchar optional required await async new function func lambda inherit redacted " +
		"hidden masked unset empty missing enabled disabled"
	s = strings.TrimPrefix(s, `\`) // a variable for a shell further in
	switch {
	case anyWord(s, strings.HasPrefix, `(.+ (.* .* (\w (\S ([`): // a pattern that looks for one
		return true
	case strings.Trim(s, "*.xX…•_-#?") == "", strings.HasPrefix(s, Marker[:4]):
		return true
	case s[0] == '$':
		name := s[1:skip(s, 1, word)]
		isVariable := !has(name, digit) && !random(name) || !has(name, lower) || isIdentifier(name)
		return isVariable && (oneOf(at(s, 1), "({") || !hasNoise(s[1+len(name):]))
	case s[0] == '%':
		return len(s) <= len("%+v") || oneOf(s[1], "({") || s[len(s)-1] == '%'
	case oneOf(s[0], "<{["):
		return !hasNoise(s) || has(s, quote)
	}
	isTemplate := anyWord(s, strings.Contains, `${ {{ #{ \(`) && !hasNoise(s)
	isExample := hasPrefixFold(s, "your") && !has(s, digit) || anyWord(s, strings.HasSuffix, "... … xxx XXX ***") && !hasNoise(s)
	return isTemplate || isExample || listed(strings.TrimRight(s, "!?"), words)
}

// isLocation reports whether s says where a secret is kept.
func isLocation(s string) bool {
	isPath := strings.HasPrefix(s, "/") && strings.Count(s, "/") > 1
	return isPath || anyWord(s, strings.HasPrefix, "./ ../ ~/ arn:") || strings.Contains(s, "://")
}

// isLabel reports whether a quoted value is text for people, as in a form or its translations.
func isLabel(s string) bool {
	if has(s, blank) {
		return isSentence(s) || !has(s, digit) && (is(s[0], upper|foreign) || has(s, foreign))
	}
	for translation := range strings.SplitSeq(translations, "|") {
		if strings.EqualFold(s, translation) {
			return true
		}
	}
	return only(s, foreign) || s == "Password"
}

// isSentence reports whether s has a word that sentences about secrets have, and
// passphrases seldom.
func isSentence(s string) bool {
	const words = "the an of to for is are be not or and if in with your must should required optional " +
		"password passwords secret token key string argument option"
	for w := range strings.FieldsSeq(s) {
		if listed(strings.Trim(w, closers), words) {
			return true
		}
	}
	return false
}
