package redact

import "strings"

// element finds the text of an XML element that the name is the tag or the last
// attribute of: <password>VALUE</password>, <entry key="password">VALUE</entry>.
func element(s string, n name) span {
	i := n.end + len(quoteAt(s, n.end))
	opener := peekBack(s, n.start, dotted) - 1
	if at(s, opener) == ':' { // a namespace
		opener = peekBack(s, opener, word) - 1
	}
	isTag := at(s, opener) == '<'
	if isTag && at(s, i) == ' ' { // attributes
		i += max(0, strings.IndexAny(s[i:min(len(s), i+2*window)], "<>\n"))
	}
	if at(s, i) != '>' || !isTag && (i == n.end || !isFieldValue(s, n)) {
		return span{}
	}
	return elementText(s, i+1, n)
}

// elementText judges the text that starts at s[i] and runs to a closing tag.
func elementText(s string, i int, n name) span {
	const maxLen = 8 << 10
	i = peek(s, i, blank|stop)
	closing := "<"
	if strings.HasPrefix(s[i:], "<![CDATA[") {
		i, closing = i+len("<![CDATA["), "]"
	}
	rest := s[i:min(len(s), i+maxLen)]
	size := strings.Index(rest, closing)
	if closing == "]" {
		size = strings.Index(rest[:min(len(rest), 4*window)], "]]>")
	}
	if size < 0 || closing == "<" && at(rest, size+1) != '/' {
		return span{}
	}
	text := strings.TrimSpace(rest[:size])
	p := pair{span: span{i, i + len(text)}, name: n, syntax: colon, value: text[:min(len(text), window)], quote: closing}
	if p.tooShort() || strings.Contains(text, "\n") || !p.isSecret(p.name.rank()) {
		return span{}
	}
	return p.span
}

// The fields of a record that hold a name, and those that hold its value.
const (
	nameFields  = "name key variable id"
	valueFields = "value val content default string"
)

// isFieldValue reports whether the name is itself a value: `"name": "NAME"`.
func isFieldValue(s string, n name) bool {
	start := peekBack(s, n.start, dotted|slash)
	end := start
	for end > 0 && start-end < len(`\": \"`)+window/8 && oneOf(s[end-1], " \"'\\:=>") {
		end--
	}
	field := s[peekBack(s, end, letter):end]
	if end == start || !anyWord(field, endsInWord, nameFields) {
		return false
	}
	return !only(s[end:start], blank) || at(s, end-len(field)-1) == '-'
}

// siblingField finds the value of a record that has the name in another field:
// {"name": "NAME", "value": "VALUE"}, in JSON, YAML, XML, HCL or flags.
func siblingField(s string, n name) span {
	isInput := n.text == "password" && anyWord(s[:n.start], strings.HasSuffix, `type=" type=' type=\"`)
	if oneOf(at(s, n.end), "=:(.") || !isInput && !isFieldValue(s, n) {
		return span{}
	}
	for i := n.end; i < min(len(s), n.end+2*window) && !endsRecord(s, i); i++ {
		if isInput && s[i] == '>' {
			break
		}
		field := span{i, peek(s, i, word)}
		if !field.found() || at(s, i-1) == '/' {
			i = max(i, field.end-1)
			continue
		}
		if secret, isValue := fieldValue(s, field, n); isValue {
			return secret
		}
		if !isInput && listed(field.in(s), "name key") && at(s, field.end) != '.' {
			return span{}
		}
		i = field.end - 1
	}
	// The value may come first.
	for i := n.start - 1; i > max(0, n.start-2*window) && !oneOf(s[i], "{}<>"); i-- {
		field := span{peekBack(s, i, word), i}
		if secret, isValue := fieldValue(s, field, n); isValue {
			return secret
		}
		if i = field.start; strings.HasSuffix(s[:i], "- ") {
			break
		}
	}
	return span{}
}

func endsRecord(s string, i int) bool {
	if s[i] == '-' { // the next item, but not a diff's sign or grep's "FILE-5-" before an indent
		return at(s, i+1) == ' ' && (at(s, i+2) != ' ' || at(s, i-1) == ' ') && !is(at(s, i-1), digit)
	}
	return s[i] == '}' || anyWord(s[i:], strings.HasPrefix, "/> \n\n <input <button")
}

// fieldValue reports whether a word is the field that holds a record's value, and
// returns that value if it is a secret under the name n.
func fieldValue(s string, field span, n name) (secret span, isValue bool) {
	if !anyWord(field.in(s), endsInWord, valueFields) {
		return span{}, false
	}
	if at(s, field.end) == '>' {
		return elementText(s, field.end+1, n), true
	}
	field.start = peekBack(s, field.start, dash)
	how, i := operator(s, field)
	if how <= adjacent {
		return span{}, false
	}
	p := readValue(s, i, how, "")
	if p.name = n; p.tooShort() {
		return span{}, true
	}
	return p.secret(s), true
}
