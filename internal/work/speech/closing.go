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
	kept.Grow(len(text) + 1)
	lines := slices.AppendSeq(make([]markdown.Line, 0, strings.Count(text, "\n")+1), markdown.Lines(withoutTrailer(text)))
	for i := 0; i < len(lines); i++ {
		switch raw := lines[i].Raw; {
		case strings.HasPrefix(raw, "::") && strings.HasSuffix(strings.TrimSpace(raw), "}"):
		case lines[i].Kind == markdown.Open && i+2 < len(lines) && lines[i+2].Kind == markdown.Close && len(lines[i+1].Raw) <= shortCode:
			kept.WriteString("`" + strings.TrimSpace(lines[i+1].Raw) + "`\n")
			i += 2
		default:
			kept.WriteString(raw)
			kept.WriteByte('\n')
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
	if !strings.Contains(text, "?") {
		return ""
	}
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

// IsCourtesy reports whether a question only invites the next request, so that no work waits for its answer.
func IsCourtesy(question string) bool {
	const longest = 12 // words; a longer one names the choices
	w := wordsOf(question)
	return len(w) <= longest && w.has(courtesy)
}

var courtesy = anyOf(`anything else, something else, like to do next, like to work on, like me to do next, whats next, how can i help,
	what can i help, how may i help`)

// IsCaveat reports whether a sentence of an agent's report says what it has not done.
func IsCaveat(sentence string) bool { return wordsOf(sentence).has(caveat) }

var caveat = anyOf(`not committed, uncommitted, not pushed, unpushed, not merged, not verified, unverified, not tested, untested, not yet,
	not run, not been run, not been tested, not been verified, did not run, didnt run, did not verify, didnt verify, did not test, didnt test,
	havent, could not, couldnt, unable to, not able to, still needs, still need, still fails, still failing, still open, remains to,
	remain to, left to do, youll need to, you need to, you will need to`)
