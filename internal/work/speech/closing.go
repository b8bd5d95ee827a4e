package speech

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/text/markdown"
)

// Prose returns a message without code blocks, rules, emphasis and the targets of
// links, and without the directives with which an agent drives its app: "::push{...}".
func Prose(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "::") || !strings.HasSuffix(strings.TrimSpace(line), "}") {
			kept.WriteString(line)
		}
	}
	return Unlinked(markdown.Plain(kept.String(), "[code]"))
}

var link = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[([^\[\]\n]+)\]\((?:<[^>\n]+>|[^()\s]*[/.][^()\s]*)\)`)
})

// Unlinked returns text with each Markdown link reduced to its label.
func Unlinked(text string) string {
	if !strings.Contains(text, "](") {
		return text
	}
	return link().ReplaceAllString(text, "$1")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// closing returns the sentences of the last few lines of a text.
func closing(text string) []string {
	const lines = 6
	all := strings.Split(strings.TrimSpace(Prose(text)), "\n")
	return Sentences(strings.Join(all[max(len(all)-lines, 0):], "\n"))
}

// LastSentence returns the sentence that a message ends with.
func LastSentence(text string) string {
	if sentences := closing(text); len(sentences) > 0 {
		return sentences[len(sentences)-1]
	}
	return ""
}

// ClosingQuestion returns the question that a text ends with, and what follows
// it: a remark, or the options to choose from.
func ClosingQuestion(text string) string {
	sentences := closing(text)
	for i, sentence := range slices.Backward(sentences) {
		if !strings.HasSuffix(sentence, "?") {
			continue
		}
		flat := oneLine(Prose(text))
		if at := strings.LastIndex(flat, oneLine(sentence)); at >= 0 && (i >= len(sentences)-2 || endsInList(text)) {
			return flat[at:]
		}
	}
	return ""
}

// endsInList reports whether the last line of a text is a numbered or lettered option.
func endsInList(text string) bool {
	text = strings.TrimSpace(Prose(text))
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return len(last) > 2 && (last[1] == '.' || last[1] == ')')
}
