package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work/speech"
)

// A Statement is a list item or a sentence of an instruction file.
type Statement struct {
	Text string `json:"text"`
	Line int    `json:"line"`

	gist  gist
	rule  bool   // it tells the agent what to do, and is whole
	scope string // the headings that Text opens with
	stays bool   // it is never copied, since it stands under a heading such as "Never" or "Deprecated"
}

const (
	ruleWords = 3   // fewer are a label, unless they instruct: "Use tabs"
	ruleBytes = 600 // more is a description
)

// statements splits a Markdown text, and leaves out what is struck through. Each keeps
// the headings and the lead-in that its meaning may depend on: under "## Python",
// "- Use tabs" is "Python: Use tabs".
func statements(text string) []Statement {
	var all []Statement
	var headings outline
	var leadIn, parent string
	var leadInAt int
	blocks := markdown.Blocks(strings.Join(instructions.Prose(text), "\n"))
	title := titleLine(blocks)
	for i, b := range blocks {
		if !b.Nested {
			parent = ""
		}
		// A lead-in holds for a list, or for the lines up to the next blank one.
		if b.Kind == markdown.Paragraph && i > leadInAt+1 && b.Number > blocks[i-1].Number+1 {
			leadIn = ""
		}
		switch f := headings.frame(title).after(leadIn).after(parent); {
		case b.Kind == markdown.Heading:
			headings, leadIn = headings.enter(b), ""
		case b.Kind == markdown.Paragraph:
			said, introduces := f.paragraph(b)
			if all = append(all, said...); introduces != "" {
				leadIn, leadInAt = introduces, i
			}
		case b.Kind == markdown.Item && !isStruck(b.Text):
			// An item is not whole without its parent, its children, or the steps around it.
			hasChildren := !b.Nested && i+1 < len(blocks) && blocks[i+1].Nested
			isStep := unicode.IsDigit(rune(strings.TrimLeft(b.Raw, " \t>")[0])) && len(headings) > 1 && !headings.listsRules()
			whole := !hasChildren && !isStep && (!b.Nested || parent != "")
			rule := isNegative(f.qualifier) && !isGlossary(b.Text) || isRuleItem(b.Text, headings)
			all = append(all, f.statement(b.Text, b.Number, whole && rule))
			if !b.Nested && isLeadIn(b.Text) {
				parent = b.Text
			} else if isLeadIn(b.Text) {
				parent = "" // what follows has two parents
			}
		}
	}
	return all
}

// paragraph returns the statements of a paragraph, and its lead-in if it has one.
func (f frame) paragraph(b markdown.Block) (all []Statement, leadIn string) {
	struck, label := isStruck(b.Text), isLabel(b.Text)
	for _, sentence := range thoughts(b.Text) {
		if !struck {
			all = append(all, f.statement(sentence, b.Number, speech.Directs(sentence)))
		}
		if label || isLeadIn(sentence) {
			leadIn = sentence
		}
	}
	return all, leadIn
}

// thoughts splits a paragraph into sentences, and keeps one with the sentence before
// if it leans on that, or if Markdown spans both.
func thoughts(paragraph string) (all []string) {
	for _, sentence := range prose.Sentences(paragraph) {
		n := len(all) - 1
		leans := opensWith(sentence, "instead", "otherwise", "except", "unless", "but", "then", "it", "this", "they", "these")
		if n >= 0 && len(all[n]) <= ruleBytes && (leans || !isWellFormed(all[n])) {
			all[n] += " " + sentence
		} else {
			all = append(all, sentence)
		}
	}
	return all
}

// isWellFormed reports whether a text closes the code, emphasis and brackets that it opens.
func isWellFormed(text string) bool {
	pieces := strings.Split(text, "`")
	var outside strings.Builder
	for i := 0; i < len(pieces); i += 2 {
		outside.WriteString(pieces[i])
	}
	count := func(mark string) int { return strings.Count(outside.String(), mark) }
	return len(pieces)%2 == 1 && count("**")%2 == 0 && count("(") == count(")") && count("[") == count("]")
}

// elsewhere points to another part of the file, which a copy lacks.
var elsewhere = prose.NewList(`above below following`)

func newStatement(text string, line int, rule bool) Statement {
	rule = rule && len(text) <= ruleBytes && !isLeadIn(text) && isWellFormed(text) && !pointsToInstructions(text) &&
		!speech.Dangles(text) && !slices.ContainsFunc(prose.Words(text), elsewhere)
	return Statement{Text: text, Line: line, gist: gistOf(unlabelled(text)), rule: rule}
}

// unlabelled returns an instruction without a label that only repeats its subject:
// "Linting: run the linter".
func unlabelled(text string) string {
	label, rest, found := strings.Cut(text, ": ")
	if found && len(strings.Fields(label)) <= ruleWords && qualifier(label) == "" && !opensWith(label, "in", "for", "on") && speech.Directs(rest) {
		return rest
	}
	return text
}

func opensWith(text string, words ...string) bool {
	all := prose.Words(text)
	return len(all) > 0 && slices.Contains(words, all[0])
}

func isLeadIn(text string) bool { return strings.HasSuffix(strings.TrimRight(text, "*_ "), ":") }

// isRuleItem takes a list item for a rule if it instructs, or states anything among
// rules. Only English can be seen to instruct, so in a top-level section any other
// language gets the benefit of the doubt.
func isRuleItem(text string, headings outline) bool {
	const topLevel = 2 // a title and a section
	first, _ := utf8.DecodeRuneInString(text)
	foreign := strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	switch words := len(strings.Fields(text)); {
	case first == '[' || isGlossary(text): // a link or a task
		return false
	case speech.Directs(text), len(headings) <= topLevel && speech.Instructs(text):
		return words > 1
	default:
		return (headings.listsRules() || foreign && len(headings) <= topLevel) && (words >= ruleWords || terms.Unspaced(first))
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
