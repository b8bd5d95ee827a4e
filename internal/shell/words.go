package shell

import (
	"slices"
	"strings"
)

// A set is a list of words with spaces between them. Unlike a map, it is a
// constant, and costs nothing when the program starts.
type set string

func (s set) has(word string) bool {
	if word == "" || strings.IndexByte(word, ' ') >= 0 {
		return false
	}
	for from := 0; ; {
		i := strings.Index(string(s[from:]), word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || s[start-1] == ' ') && (end == len(s) || s[end] == ' ') {
			return true
		}
		from = end
	}
}

// hasAny reports whether one of words is in s, leaving out a flag's "=value".
func (s set) hasAny(words []string) bool {
	for _, w := range words {
		if name, _, _ := strings.Cut(w, "="); s.has(name) {
			return true
		}
	}
	return false
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isAlnum(b byte) bool { return isDigit(b) || isUpper(b) || 'a' <= b && b <= 'z' }

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// digits returns the length of the number at the start of s.
func digits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

func isNumber(s string) bool { return s != "" && digits(s) == len(s) }

// isName reports whether word could name a subcommand or a task.
func isName(word string) bool {
	const longest = 48
	if word == "" || len(word) > longest || isDigit(word[0]) || !isAlnum(word[0]) && word[0] != ':' {
		return false
	}
	for i := range len(word) {
		if !isAlnum(word[i]) && strings.IndexByte("-_:.", word[i]) < 0 {
			return false
		}
	}
	return true
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && isName(strings.TrimLeft(name, "_"))
}

// parts splits a name such as "test:e2e" or "run_tests.sh" into its words.
func parts(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r > 'z' || !isAlnum(byte(r)) })
}

// operand returns the index of the first word that is neither a flag nor the
// value of one of the valued flags, or len(words).
func operand(words []string, valued set) int {
	for i := 0; i < len(words); i++ {
		switch w := words[i]; {
		case valued.has(w):
			i++
		case !isFlag(w) && !strings.HasPrefix(w, "+") && !isAssignment(w):
			return i
		}
	}
	return len(words)
}

// flagValue returns the value of the first of the named flags in words.
func flagValue(words []string, names set) string {
	for i, w := range words {
		name, value, joined := strings.Cut(w, "=")
		switch {
		case !names.has(name):
		case joined:
			return value
		case i+1 < len(words):
			return words[i+1]
		}
	}
	return ""
}

func unindented(line string) string {
	for line != "" && (line[0] == ' ' || line[0] == '\t') {
		line = line[1:]
	}
	return line
}

func startsWithAny(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if s != "" && s[0] == p[0] && strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

func hasFold(words []string, word string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) })
}

func containsAny(s string, needles ...string) bool {
	for _, n := range needles {
		if strings.Contains(s, n) {
			return true
		}
	}
	return false
}
