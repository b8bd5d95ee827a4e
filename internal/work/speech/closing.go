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
	const shortCode = 80 // bytes; a block of one such line is a command to run, and stays
	var kept strings.Builder
	lines := slices.Collect(markdown.Lines(withoutTrailer(text)))
	for i := 0; i < len(lines); i++ {
		switch raw := lines[i].Raw; {
		case strings.HasPrefix(raw, "::") && strings.HasSuffix(strings.TrimSpace(raw), "}"):
		case lines[i].Kind == markdown.Open && i+2 < len(lines) && lines[i+2].Kind == markdown.Close && len(lines[i+1].Raw) <= shortCode:
			kept.WriteString("`" + strings.TrimSpace(lines[i+1].Raw) + "`\n")
			i += 2
		default:
			kept.WriteString(raw + "\n")
		}
	}
	return Unlinked(markdown.Plain(kept.String(), "[code]"))
}

// withoutTrailer cuts off the element that ends a message and is meant for the app:
// "<heartbeat>...</heartbeat>", on lines of its own.
func withoutTrailer(text string) string {
	text = strings.TrimSpace(text)
	name, closes := strings.CutPrefix(text[strings.LastIndexByte(text, '\n')+1:], "</")
	if at := strings.LastIndex(text, "\n<"+name+"\n"); closes && at > 0 {
		return text[:at]
	}
	return text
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
