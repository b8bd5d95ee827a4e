package speech

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/text/prose"
)

// Own returns the lines of a message that its author wrote, without the code,
// quotations, logs and terminal output pasted among them. It is empty for a
// message that is all pasted. Pasted prose cannot be told from the author's.
func Own(message string) string {
	var own strings.Builder
	own.Grow(len(message) + 1)
	for line := range markdown.Lines(message) {
		if isOwn(line) {
			own.WriteString(strings.TrimSpace(line.Raw))
			own.WriteByte('\n')
		}
	}
	return strings.TrimSuffix(own.String(), "\n")
}

func isOwn(line markdown.Line) bool {
	return !line.InCode() && line.Kind != markdown.Blank && !pasted(line)
}

// IsPasted reports whether a message is only pasted text. People write before or
// after what they paste, so a few lines in the middle that read as prose are
// taken to be part of it.
func IsPasted(message string) bool {
	message = strings.TrimSpace(message)
	first, _, _ := strings.Cut(message, "\n")
	if Own(first) != "" {
		return false
	}
	own := Own(message)
	return own == "" || len(own) < len(message)/4 && !strings.HasSuffix(message, own[strings.LastIndexByte(own, '\n')+1:])
}

// pasted reports whether a line is a program's.
func pasted(line markdown.Line) bool {
	text := strings.TrimSpace(line.Raw)
	indented := strings.HasPrefix(line.Raw, "    ") || line.Raw[0] == '\t'
	if indented && line.Kind != markdown.Item {
		return true
	}
	first, _ := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(">$+|{}<@❯➜⏺⎿●│┃├└┌╭╰✓✔✗✘×", first) && !mentionsFile(text) {
		return true
	}
	for _, mark := range [...]string{
		"---", "===", "//", "/*", "FAIL", "PASS", "ERROR", "WARN", "INFO", "DEBUG", "Error:", "error:", "error[", "warning:",
		"fatal:", "panic:", "Traceback ", "Exception ", "npm ERR", "npm error", "diff --git", "goroutine ", "Caused by:",
	} {
		if strings.HasPrefix(text, mark) {
			return true
		}
	}
	head, _, _ := strings.Cut(text, " ")
	columns := strings.Contains(text, "\t") || strings.Contains(text, "    ")
	return columns || strings.HasSuffix(text, "{") || strings.HasSuffix(text, ");") || isLogPrefix(head) || mostlySymbols(text)
}

// mentionsFile reports whether text opens with a mention such as "@README.md".
func mentionsFile(text string) bool { return text[0] == '@' && !strings.HasPrefix(text, "@@") }

// isLogPrefix recognises "[build]", "main.go:12:3:", "12:30:01" and "2026-03-14T09:30".
func isLogPrefix(word string) bool {
	if word[0] == '[' && word[len(word)-1] == ']' && len(word) > len("[x]") {
		return true
	}
	digits := 0
	for i := range len(word) {
		if isDigit(word[i]) {
			digits++
		}
	}
	located := digits > 0 && strings.HasSuffix(word, ":") && strings.Count(word, ":") > 1
	stamped := isDigit(word[0]) && digits >= len("hhmmss") && strings.ContainsAny(word, ":-/")
	return located || stamped
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// mostlySymbols reports whether less than half of a long text is letters.
func mostlySymbols(text string) bool {
	const long = 16 // "1. yes, 2. no" is an answer
	letters, all := 0, 0
	for _, r := range text {
		if all++; 'a' <= r && r <= 'z' || r != ' ' && unicode.IsLetter(r) {
			letters++
		}
		if letters*2 >= len(text) {
			return false
		}
	}
	return all > long && letters*2 < all && !strings.Contains(text, "://")
}

// Sentences returns the author's own sentences, see [Own], word for word.
func Sentences(message string) []string {
	var all []string
	for line := range markdown.Lines(message) {
		if !isOwn(line) {
			continue
		}
		if line.Kind != markdown.Item {
			line.Text = strings.TrimSpace(line.Raw)
		}
		for _, sentence := range prose.Sentences(line.Text) {
			all = append(all, sentence)
		}
	}
	return all
}

// IsDocument reports whether a message is a plan or a specification rather
// than speech: it has several Markdown headings. Its sentences describe one
// piece of work, and are often the agent's own.
func IsDocument(message string) bool {
	return strings.Count(message, "\n## ")+strings.Count(message, "\n### ") > 1
}

// bindingSections returns the lines of a document that stand under a heading
// such as "Constraints".
func bindingSections(document string) string {
	var kept strings.Builder
	binding := false
	for line := range markdown.Lines(document) {
		if line.Kind == markdown.Heading {
			binding = wordsOf(line.Text).has(bindingHeading)
		} else if binding {
			kept.WriteString(line.Raw + "\n")
		}
	}
	return kept.String()
}

var bindingHeading = anyOf(`constraints, ground rules, conventions, guardrails, restrictions, non goals, out of scope, do not, donts`)
