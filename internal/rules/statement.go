package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work/speech"
)

// A Statement is a list item or a sentence of an instruction file.
type Statement struct {
	Text string `json:"text"`
	Line int    `json:"line"`

	gist gist
	rule bool // it tells the agent what to do, and makes sense in another file
}

const (
	ruleWords = 3   // fewer are a label, unless they instruct: "Use tabs"
	ruleBytes = 600 // more is a description
)

// statements splits a Markdown text. An item keeps the heading or the lead-in
// that its meaning depends on: under "## Never", "- force-push" is
// "Never: force-push".
func statements(text string) []Statement {
	var all []Statement
	var headings outline
	var leadIn, parent string
	for _, b := range markdown.Blocks(strings.Join(instructions.Prose(text), "\n")) {
		switch b.Kind {
		case markdown.Heading:
			headings, leadIn, parent = headings.enter(b), "", ""
		case markdown.Paragraph:
			leadIn, parent = "", ""
			for _, sentence := range speech.Sentences(b.Text) {
				if all = append(all, newStatement(sentence, b.Number, speech.Instructs(sentence))); isLeadIn(sentence) {
					leadIn = qualifier(sentence)
				}
			}
		case markdown.Item:
			if !b.Nested {
				parent = ""
			}
			context := cmp.Or(parent, leadIn, headings.qualifier())
			all = append(all, newStatement(qualified(context, b.Text), b.Number, isRuleItem(b.Text, headings.general()) || context != "" && !isGlossary(b.Text)))
			if !b.Nested && isLeadIn(b.Text) {
				parent = qualified(context, strings.Trim(b.Text, "*_: "))
			}
		}
	}
	return all
}

// An outline is the headings that a block stands under, the nearest last.
type outline []markdown.Block

func (o outline) enter(heading markdown.Block) outline {
	return append(slices.DeleteFunc(o, func(b markdown.Block) bool { return b.Level >= heading.Level }), heading)
}

// qualifier returns the nearest heading that negates or limits what stands under
// it. A title does so only for the items right below.
func (o outline) qualifier() string {
	for i, heading := range slices.Backward(o) {
		if q := qualifier(heading.Text); q != "" && (heading.Level > 1 || i == len(o)-1) {
			return q
		}
	}
	return ""
}

// general reports whether plain facts listed here hold for the whole project.
// Deeper sections describe one part, and their items mean nothing elsewhere.
func (o outline) general() bool {
	const title, section = 1, 1
	return len(o) <= title+section || slices.ContainsFunc(plainWords(o[len(o)-1].Text), func(word string) bool {
		return slices.Contains([]string{"rules", "conventions", "guidelines", "style", "preferences", "standards"}, word)
	})
}

func newStatement(text string, line int, rule bool) Statement {
	rule = rule && len(text) <= ruleBytes && !isLeadIn(text) && !pointsToInstructions(text)
	return Statement{Text: text, Line: line, gist: gistOf(text), rule: rule}
}

// qualified puts its context before an item, unless that has a negation of its own.
func qualified(context, item string) string {
	if context == "" || isNegative(context) && (isNegative(item) || opensWith(item, "always")) {
		return item
	}
	return context + ": " + item
}

// qualifier returns a heading or a lead-in if it negates or limits what follows.
func qualifier(text string) string {
	text = strings.Trim(text, "*_: ")
	both := strings.Contains(text, " and ") || strings.Contains(text, "&") || strings.Contains(text, "/") // "Do's and don'ts"
	if isNegative(text) && !both || opensWith(text, "before", "after", "when", "if") {
		return text
	}
	return ""
}

func isNegative(text string) bool {
	return slices.ContainsFunc(plainWords(text), func(word string) bool {
		return slices.Contains([]string{"never", "dont", "donts", "not", "avoid", "forbidden", "prohibited", "antipatterns"}, word)
	})
}

func opensWith(text string, words ...string) bool {
	all := plainWords(text)
	return len(all) > 0 && slices.Contains(words, all[0])
}

func plainWords(text string) (all []string) {
	for _, word := range terms.Words(strings.NewReplacer("'", "", "’", "", "-", "").Replace(strings.ToLower(text))) {
		all = append(all, word)
	}
	return all
}

func isLeadIn(text string) bool { return strings.HasSuffix(strings.TrimRight(text, "*_ "), ":") }

// isRuleItem takes a list item for a rule if it instructs or, in a general
// section, states anything. Only English can be seen to instruct.
func isRuleItem(text string, general bool) bool {
	first, _ := utf8.DecodeRuneInString(text)
	foreign := strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	switch words := len(strings.Fields(text)); {
	case first == '[' || isGlossary(text): // a link or a task
		return false
	case speech.Instructs(text):
		return words > 1
	default:
		return (general || foreign) && (words >= ruleWords || terms.Unspaced(first))
	}
}

// isGlossary recognises "`cmd/` - the entry points".
func isGlossary(text string) bool {
	label, rest, _ := strings.Cut(text, " ")
	code, quoted := strings.CutPrefix(text, "`")
	if quoted {
		label, rest, _ = strings.Cut(code, "`")
	}
	defined := isLeadIn(label) || strings.IndexAny(strings.TrimSpace(rest), ":-–—(/") == 0
	return (quoted || strings.ContainsAny(label, "/.")) && defined && !speech.Instructs(rest)
}

// pointsToInstructions finds what is about one agent's files, or imports one.
func pointsToInstructions(text string) bool {
	return agent.MentionsFile(text) || slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		return word[0] == '@' && strings.Contains(word, ".md")
	})
}
