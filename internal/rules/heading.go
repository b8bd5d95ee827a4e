package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work/speech"
)

var (
	namesRules = prose.NewList(`rules conventions guidelines style preferences standards instructions important`)
	// neutral words make a heading that neither limits nor turns what stands under it.
	neutral = prose.NewList(`general shared common core key critical mandatory required global project repo repository code coding
		development workflow workflows testing tests commands git commit commits formatting linting quality security naming tooling
		best good practices principles guide guidance notes tips misc other agent agents ai claude codex gemini
		standing hard requirements change changes build test setup documentation
		always must do dos follow please these our the and for`)
	negating = prose.NewList(`never dont donts not avoid forbidden prohibited banned disallowed antipatterns antipattern anti`)
	// suspending words head what is not to be done, or not yet, no longer, or not unasked.
	suspending = prose.NewList(`no bad wrong incorrect mistake mistakes pitfall pitfalls smells discouraged dangerous out nongoals
		deprecated legacy obsolete outdated old ask approval permission confirmation todo todos roadmap backlog planned future ideas
		example examples`)
)

// An outline is the headings that a block stands under, the nearest last.
type outline []markdown.Block

func (o outline) enter(heading markdown.Block) outline {
	return append(slices.DeleteFunc(o, func(b markdown.Block) bool { return b.Level >= heading.Level }), heading)
}

// listsRules reports whether whatever is listed here is a rule, however it is worded.
func (o outline) listsRules() bool {
	return len(o) == 0 || slices.ContainsFunc(prose.Words(o[len(o)-1].Text), namesRules) || len(o) == 1 && o[0].Level == 1
}

// frame returns what the headings do to a block. The title, on the given line, names
// the project. It counts only if it is a qualifier or suspends, and only right below.
func (o outline) frame(title int) (f frame) {
	for _, heading := range o {
		if heading.Number != title || len(o) == 1 && (qualifier(heading.Text) != "" || suspends(heading.Text)) {
			f = f.under(heading.Text)
		}
	}
	return f
}

// titleLine returns the line of the heading that opens a file and has no equal, or -1.
func titleLine(blocks []markdown.Block) int {
	isTop := func(b markdown.Block) bool { return b.Kind == markdown.Heading && b.Level == 1 }
	if len(blocks) == 0 || !isTop(blocks[0]) || slices.ContainsFunc(blocks[1:], isTop) {
		return -1
	}
	return blocks[0].Number
}

// A frame is what headings and lead-ins do to the text under them. Any that is not
// known to be neutral goes with the text, since it may limit it or turn it round.
type frame struct {
	labels    string // "When releasing, Python only"
	qualifier string // the nearest label that negates or names an occasion
	suspended bool
	stays     bool // see [Statement]
}

func (f frame) under(label string) frame {
	label = strings.Trim(label, "*_: ")
	telling := func(word string) bool { return !neutral(word) && !namesRules(word) }
	suspended, negative := suspends(label), isNegative(label)
	if !suspended && (agent.MentionsFile(label) && !negative || !slices.ContainsFunc(prose.Words(label), telling)) {
		return f
	}
	q := qualifier(label)
	f.qualifier = cmp.Or(q, f.qualifier)
	f.labels = strings.TrimPrefix(f.labels+", "+label, ", ")
	f.suspended = f.suspended || suspended && q == ""
	f.stays = f.stays || suspended || negative
	return f
}

// after is like under, for a lead-in. One that is a sentence makes no prefix.
func (f frame) after(leadIn string) frame {
	if leadIn == "" {
		return f
	}
	inner := f.under(leadIn)
	inner.stays = inner.stays || inner.labels != f.labels && qualifier(leadIn) == "" && !isLabel(leadIn)
	return inner
}

// statement makes a statement of text. Its gist leaves out the labels that only say
// where it holds, so that it is recognised under another file's headings.
func (f frame) statement(text string, line int, rule bool) Statement {
	s := newStatement(qualified(f.qualifier, text), line, rule && (!f.suspended || isNegative(text)))
	s.Text, s.scope = qualified(f.labels, text), f.labels
	s.stays = f.stays || slices.ContainsFunc(prose.Words(f.labels), elsewhere)
	return s
}

func suspends(label string) bool {
	return slices.ContainsFunc(prose.Words(label), suspending) || strings.ContainsAny(label, "❌✗✘🚫⛔👎") || isStruck(label)
}

func isStruck(text string) bool {
	return strings.Contains(text, "~~") || strings.Contains(text, "<del>") || strings.Contains(text, "<s>")
}

// isLabel recognises a line that serves as a heading: "**Python only**".
func isLabel(text string) bool {
	const labelWords = 4
	text = strings.Trim(text, "*_: ")
	return len(strings.Fields(text)) <= labelWords && !strings.ContainsAny(text, ".。!?:@") && !speech.Directs(text)
}

// qualified puts its context before an item, unless that has a negation of its own.
func qualified(context, item string) string {
	if context == "" || isNegative(context) && (isNegative(item) || opensWith(item, "always")) {
		return item
	}
	return context + ": " + item
}

// qualifier returns a heading or a lead-in if it negates what follows, or names its occasion.
func qualifier(text string) string {
	text = strings.Trim(text, "*_: ")
	both := strings.Contains(text, " and ") || strings.Contains(text, "&") || strings.Contains(text, "/") // "Do's and don'ts"
	if isNegative(text) && !both || opensWith(text, "before", "after", "when", "if") {
		return text
	}
	return ""
}

func isNegative(text string) bool { return slices.ContainsFunc(prose.Words(text), negating) }
