package redact

import "strings"

// A syntax is the way in which a value is given to a name.
type syntax int

const (
	none     syntax = iota
	adjacent        // token VALUE, ("token", "VALUE"), | token | VALUE |, the token is VALUE
	flag            // --token VALUE
	code            // token = VALUE, token := VALUE, token => VALUE
	colon           // token: VALUE
	tight           // token=VALUE
	shell           // TOKEN=VALUE, --token=VALUE, ?token=VALUE, <token>VALUE</token>
)

// named finds the value that is paired with a name around the keyword.
func named(s string, keyword span) span {
	n, ok := nameAround(s, keyword)
	if !ok {
		return span{}
	}
	if secret := element(s, n); secret.found() {
		return secret
	}
	if secret := siblingField(s, n); secret.found() {
		return secret
	}
	if secret := userAndPassword(s, n); secret.found() {
		return secret
	}
	how, i := operator(s, n.span)
	if how == none {
		return span{}
	}
	p := readValue(s, i, how, separators(s, n))
	if p.tooShort() {
		return span{}
	}
	p.name = n
	if secret := p.secret(s); secret.found() {
		return secret
	}
	return innerLiteral(s, p)
}

// separators returns the signs that end a value where the name stands.
func separators(s string, n name) string {
	switch at(s, n.start-1) {
	case '?', '&':
		return "&"
	case ';':
		if strings.HasSuffix(s[:n.start], "&amp;") {
			return "&"
		}
		return ";"
	}
	return ""
}

// operators are what may stand between a name and its value. The longer come first.
var operators = [...]struct {
	text string
	how  syntax
}{
	{"==", none},
	{"::", none},
	{":=", code},
	{"=>", code},
	{"?=", code},
	{"||=", code},
	{"<- ", code},
	{"：", colon},
	{"||", adjacent},
	{"??", adjacent},
	{"|", adjacent},
	{"│", adjacent},
	{"-> ", adjacent},
	{"→", adjacent},
	{"is: ", adjacent},
	{"is ", adjacent},
	{"to ", adjacent},
	{"ist ", adjacent},
	{"是", adjacent},
	{"为", adjacent},
	{"は", adjacent},
}

// operator reads what follows a name, and returns where the value starts.
func operator(s string, name span) (syntax, int) {
	closing := quoteAt(s, name.end)
	i := name.end + len(closing)
	if oneOf(at(s, i), "])") && closing != "" {
		i++
	}
	if strings.HasPrefix(s[i:], "**") || closing != "" && strings.HasPrefix(s[i:], ">>") { // Markdown, Erlang
		i += 2
	}
	if value := afterType(s, name.end); value > 0 {
		return code, value
	}
	op := skipRemark(s, peek(s, i, blank))
	c, isFlag := at(s, op), s[name.start] == '-'
	for _, o := range &operators {
		if o.text[0] == c && strings.HasPrefix(s[op:], o.text) {
			return o.how, peek(s, op+len(o.text), blank)
		}
	}
	switch {
	case c == ':':
		return afterColon(s, op+1)
	case c == '=' && op > i:
		return code, nextLiteral(s, op+1)
	case c == '=':
		if isFlag || !has(name.in(s), lower) || oneOf(at(s, name.start-1), "?&;") {
			return shell, op + 1
		}
		return tight, op + 1
	case c == ',' && (closing != "" || !is(at(s, op+1), blank) || startsTuple(s, name, op)):
		if isFlag {
			return flag, nextLiteral(s, op+1)
		}
		return adjacent, nextLiteral(s, op+1)
	case c == '(' && quoteAt(s, op+1) != "": // setPassword("VALUE")
		return adjacent, op + 1
	case op == i:
		return none, 0
	case closing == "" && (isFlag || isSetting(s, name, op)):
		return flag, op
	}
	return adjacent, op
}

// afterType returns the place of the literal in a declaration that has a type or a
// size after the name, which ends before s[i]: `[33] = "VALUE"`, ` As String = "VALUE"`.
// It returns 0 for anything else.
func afterType(s string, i int) int {
	const (
		maxLen = 40
		words  = "as string str static text char varchar nvarchar constant progmem get set init private"
	)
	size := strings.IndexByte(s[i:min(len(s), i+maxLen)], '=')
	if size < 0 || !oneOf(s[i], " [:") {
		return 0
	}
	value, declared := peek(s, i+size+1, blank), strings.TrimSuffix(s[i:i+size], ":")
	if !oneOf(at(declared, len(declared)-1), " ]") || readValue(s, value, code, "").quote == "" {
		return 0
	}
	if bound, rest, ok := strings.Cut(declared, "]"); ok && bound != "" && bound[0] == '[' && !has(bound, lower|quote) {
		declared = rest
	} else if !has(declared, letter) {
		return 0
	}
	for w := range strings.FieldsFuncSeq(declared, func(r rune) bool { return strings.ContainsRune(" 0123456789(){};:&'", r) }) {
		if !listed(w, words) {
			return 0
		}
	}
	return value
}

// startsTuple reports whether a name and the comma at s[i] start `{name, "VALUE"}`.
func startsTuple(s string, name span, i int) bool {
	return anyWord(s[:name.start], strings.HasSuffix, "{ {:") && oneOf(at(s, i+len(", ")), `"<`)
}

// userAndPassword finds the password in `auth=("USER", "VALUE")` and `BasicAuth(user, "VALUE")`.
func userAndPassword(s string, n name) span {
	open := peek(s, n.end, blank|padding)
	if !oneOf(at(s, open), "([") || n.suffix != "" || !listed(n.keyword, "auth credential credentials") {
		return span{}
	}
	user := readValue(s, open+1, code, ",")
	i := user.end + len(user.quote)
	if at(s, i) != ',' {
		return span{}
	}
	p := readValue(s, peek(s, i+1, blank), adjacent, "")
	if s[n.start:open] == "auth=" || n.after("basic digest network password") { // others may take roles or schemes
		p.syntax = code
	}
	if p.name = (name{keyword: "password"}); p.quote == "" || p.tooShort() || !p.isSecret(p.name.rank()) {
		return span{}
	}
	return p.whole(s)
}

// skipRemark returns the place of the colon in a prompt such as "Key [None]: " or
// "Password for user app: ", if s[i:] starts one, or else i.
func skipRemark(s string, i int) int {
	const maxLen = 60
	if at(s, i-1) != ' ' || !oneOf(at(s, i), "[(") && !strings.HasPrefix(s[i:], "for ") {
		return i
	}
	remark, _, found := strings.Cut(s[i:min(len(s), i+maxLen)], ": ")
	if !found || strings.Contains(remark, "\n") || strings.Count(remark, " ") > 2 {
		return i
	}
	if s[i] != 'f' && !oneOf(remark[len(remark)-1], "])") {
		return i
	}
	return i + len(remark)
}

// isSetting reports whether a name and the word at s[value] are a setting with no
// sign between them: "ENV NAME VALUE", "PASSWORD 'VALUE'", "login USER password VALUE",
// "set -x NAME VALUE", "config set NAME VALUE".
func isSetting(s string, name span, value int) bool {
	before := strings.TrimRight(s[:name.start], " ")
	if !has(name.in(s), lower) && (at(s, value) == '\'' || anyWord(before, strings.HasSuffix, "ENV setenv setx")) {
		return true
	}
	head := s[:peekBack(s, name.start, unquoted)]
	hasFlags := strings.HasSuffix(head[:peekBack(head, max(0, len(head)-1), letter)], "set -")
	if hasFlags || strings.HasSuffix(head, "config set ") || strings.HasSuffix(head, "configure set ") {
		return true
	}
	if name.in(s) == "password" {
		return strings.HasSuffix(s[:peekBack(s, len(before), unquoted)], "login ")
	}
	return listed(name.in(s), "requirepass masterauth")
}

// afterColon looks past the type in `token: str = "VALUE"`.
func afterColon(s string, i int) (syntax, int) {
	switch {
	case strings.HasPrefix(s[i:], "** "): // Markdown
		i += 2
	case at(s, i) == '?': // ${TOKEN:?MESSAGE}
		return none, 0
	case oneOf(at(s, i), "-=") && !is(at(s, i+1), blank): // ${TOKEN:-VALUE}
		return shell, i + 1
	}
	i = nextLiteral(s, i)
	end := peek(s, i, unquoted)
	if strings.HasPrefix(s[end:], " = ") {
		return code, end + len(" = ")
	}
	if sign := s[i:end]; at(s, end) == '\n' && len(sign) > 0 && listed(sign, "| |- > >-") { // a block of YAML
		return adjacent, peek(s, min(len(s), end+1), blank)
	}
	return colon, i
}

// nextLiteral skips blanks, and a line break too if a formatter has put a quoted
// value on the next line.
func nextLiteral(s string, i int) int {
	i = peek(s, i, blank)
	if i >= len(s) || !oneOf(s[i], "\r\n") {
		return i
	}
	next := peek(s, peek(s, i, stop), blank)
	opening := quoteAt(s, next)
	if opening == "" || !is(s[next-1], blank) {
		return i
	}
	end := quotedEnd(s[:min(len(s), next+window)], next+len(opening), opening) + len(opening)
	if !oneOf(at(s, end), ",;)\r\n") || strings.Contains(s[next:min(len(s), end)], " ") {
		return i
	}
	return next
}

// innerLiteral finds the secret in a value that is code: `Secret("VALUE")`,
// `env.KEY ?? "VALUE"`.
func innerLiteral(s string, p pair) span {
	if p.quote != "" || p.syntax <= flag {
		return span{}
	}
	i := p.start + strings.IndexByte(p.value, '(') + 1
	if i == p.start || quoteAt(s, i) == "" {
		i = peek(s, p.end, blank)
		if !anyWord(s[i:], strings.HasPrefix, "|| ?? ?: or") {
			return span{}
		}
		i = peek(s, i+len("||"), blank)
	}
	inner := readValue(s, i, adjacent, "")
	if inner.name = p.name; inner.quote == "" || inner.tooShort() {
		return span{}
	}
	return inner.secret(s)
}
