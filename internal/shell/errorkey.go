package shell

import (
	"cmp"
	"path"
	"strings"
)

// ErrorSignature returns a text that is the same wherever and whenever the
// error in line occurs. It leaves out the runner's prefix, the leading
// location, folders, ids and numbers, but keeps codes such as 404 and TS2345.
func ErrorSignature(line string) string {
	line = withoutPrefix(strings.TrimSpace(line[:min(len(line), maxLine)]))
	if _, message := cutLocation(strings.TrimSpace(line)); message != "" {
		line = message
	}
	if speaker, _, _ := strings.Cut(line, ":"); isShell(speaker) { // "bash: line 1: ", "zsh:1: "
		line = strings.TrimLeft(strings.TrimPrefix(line[len(speaker):], ": line"), ": 0123456789")
	}
	var words []string
	for word := range strings.FieldsSeq(strings.TrimSuffix(line, " (typecheck)")) {
		if _, message := cutLocation(word + " ."); message != "" {
			continue
		}
		word = strings.ToLower(maskVariables(withoutFolders(word)))
		if len(words) > 0 || !set("error: error fatal: e - --- #:#").has(word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// withoutFolders reduces a path in word to its last name, or to "#" if it is
// temporary.
func withoutFolders(word string) string {
	start := strings.LastIndexAny(word[:max(strings.IndexAny(word, `/\`), 0)], "\"'`(=[<") + 1
	p := strings.ReplaceAll(strings.TrimRight(word[start:], "\"'`)]>:,.;"), `\`, "/")
	switch rest := word[start+len(p):]; {
	case !strings.Contains(p, "/") || strings.Contains(p, "://"):
		return word
	case containsAny(p, "/tmp/", "/var/folders/", "/Temp/") && path.Ext(p) == "":
		return word[:start] + "#" + rest
	case isAbs(p) || p[0] == '.' || path.Ext(p) != "":
		return word[:start] + path.Base(p) + rest
	}
	return word
}

// maskVariables replaces numbers, durations, hashes and ids by "#".
func maskVariables(word string) string {
	if !strings.ContainsAny(word, "0123456789") {
		return word
	}
	if code := strings.Trim(word, "(),.:"); len(code) == 3 && isNumber(code) && (code[0] == '4' || code[0] == '5') {
		return word // an HTTP status
	}
	var out []byte
	for i := 0; i < len(word); {
		end := i
		for end < len(word) && isAlnum(word[end]) {
			end++
		}
		switch token := word[i:end]; {
		case token == "":
			out = append(out, word[i])
			end++
		case !isVariable(token):
			out = append(out, token...)
		case len(out) > 1 && out[len(out)-2] == '#' && strings.IndexByte("-.:", out[len(out)-1]) >= 0:
			out = out[:len(out)-1] // one id or time in several parts
		default:
			out = append(out, '#')
		}
		i = end
	}
	return string(out)
}

func isVariable(token string) bool {
	const codeDigits = 4 // E0308, TS2345, sha256
	n := 0
	for i := range len(token) {
		if isDigit(token[i]) {
			n++
		}
	}
	hex := len(token) >= 4 && strings.Trim(token, "0123456789abcdef") == ""
	return isDigit(token[0]) || n > codeDigits || hex && (n > 0 || len(token) == 4) || n > 1 && len(token) >= 20 && !strings.HasPrefix(token, "Test")
}

// CauseKey returns what causes of one kind have in common, fit to show: the
// test's name, the linter's check or the compiler's code, else the signature.
func CauseKey(cause string) string {
	cause = withoutPrefix(strings.TrimSpace(cause))
	name := failedTestName(cause)
	if rest, ok := strings.CutPrefix(cause, "FAIL "); ok {
		name, _, _ = strings.Cut(rest, " - ")
		if unit, took, _ := strings.Cut(name, " "); digits(took) > 0 { // Go's package and its time
			name = unit
		}
	}
	if strings.HasPrefix(name, "Test") {
		name, _, _ = strings.Cut(name, "/") // Go's subtests
	}
	if key := cmp.Or(name, countedRule(cause), trailingRule(cause), leadingCode(cause)); key != "" && key != "typecheck" {
		return key
	}
	return ErrorSignature(cause)
}

// LintCheck returns the linter's check or code that a cause names, or "".
func LintCheck(cause string) string {
	cause = withoutPrefix(strings.TrimSpace(cause))
	if check := cmp.Or(countedRule(cause), trailingRule(cause), leadingCode(cause)); check != "typecheck" && failedTestName(cause) == "" {
		return check
	}
	return ""
}

// leadingCode returns the code that follows a finding's location and severity.
func leadingCode(line string) string {
	if _, message := cutLocation(line); message != "" {
		line = message
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" []:-/", r) }) {
		if isCode(word) {
			return word
		}
		if word != "error" {
			break
		}
	}
	return ""
}

// trailingRule returns the check that a finding names at its end:
// "(errcheck)", "[arg-type]", or ESLint's bare "no-unused-vars".
func trailingRule(line string) string {
	const longest = 60
	last := line[strings.LastIndexByte(line, ' ')+1:]
	rule := strings.Trim(last, "()[]")
	if len(rule) > longest || !isName(strings.ReplaceAll(strings.TrimLeft(rule, "@-"), "/", "")) {
		return ""
	}
	_, message := cutLocation(line)
	bracketed := message != "" && len(last) == len(rule)+len("()") && strings.IndexAny(last, "([") == 0
	bare := digits(line) > 0 && strings.Contains(line, " error ") && last == rule
	if bracketed || bare {
		return rule
	}
	return ""
}
