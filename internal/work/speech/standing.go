package speech

import (
	"strings"
	"unicode"
)

var (
	// pointing words need the conversation, unless the sentence has named their subject.
	pointing = anyOf(`it, its, this, that, these, those, them, they, there, one, ones`)
	// local phrases tie a sentence to one moment, wherever they stand.
	local = anyOf(`above, below, earlier, the same, the other, as well, too, option, phase, step, the plan, this pr, this one, this case,
		this branch, this change, this file, that file, image, screenshot, now, today, yet, anymore, i think, maybe, i guess, like this, like that`)
	everywhere = anyOf(`this repo, this project, this codebase, this repository, from now on`)
	emphasis   = anyOf(`ever, i told you, how many times, for the last time, under no circumstances`)
)

// StandsAlone reports whether an instruction can be understood without its
// conversation. "Never open PRs against release" can; "don't do that here" cannot.
func StandsAlone(instruction string) bool {
	const longest, subjectWithin = 200, 3 // bytes; words
	w := wordsOf(instruction)
	if len(w) < 2 || len(instruction) > longest || isQuestion(instruction) || strings.HasSuffix(instruction, ":") {
		return false
	}
	if strings.Contains(instruction, "://") || strings.Contains(instruction, "#") || w.has(momentary) || w.has(local) && !w.has(everywhere) {
		return false
	}
	for i := range min(len(w), subjectWithin) {
		if w[i:].opens(pointing) && !w[i:].opens(everywhere) {
			return false
		}
	}
	return true
}

// Lasts reports whether a directive is meant for all later work, so that saying it once
// is enough: it is an order that says "always" or "never", or a prohibition that is
// stressed or that gives its reason for a whole kind of thing.
func Lasts(w Directive) bool {
	said, order := wordsOf(w.Text), wordsOf(Instruction(w.Text))
	switch {
	case w.ForNow || w.Force < Limit:
		return false
	case w.Force == Rule:
		return order.opens(absolute) || said.has(lasting) || len(order) > 0 && order.opens(command) && order.has(absolute)
	case !forbids(order):
		return false
	}
	stressed := strings.Contains(w.Text, "!!") || said.has(emphasis) || !strings.ContainsFunc(w.Text, unicode.IsLower)
	return stressed || explainsBan(order.after(prohibition))
}

var because = anyOf(`because, as that, as it, since`)

// explainsBan recognises "wrap long lines in Markdown, as that ruins the rendering":
// a verb, a plural without an article, and a reason.
func explainsBan(w words) bool {
	const objectWithin = 4
	for i := 1; i < min(len(w), objectWithin) && !w[i:].opens(particular); i++ {
		if isPlural(w[i]) {
			return w.has(because)
		}
	}
	return false
}

var (
	reproach  = anyOf(`why arent we, why arent you, why dont we, why dont you, why didnt you, why not, cant the, cant we, cant you, shouldnt`)
	insisting = anyOf(`must, mustnt, should, shouldnt, we always, we never, we use, we dont`)
)

// Reproaches reports whether a question says what should have been done: "why aren't
// we using table-driven tests?"
func Reproaches(sentence string) bool { return wordsOf(sentence).after(leadIn).opens(reproach) }

// Directs is like [Instructs], where much is description: the sentence, or what
// follows its label or condition, is an order, or says what must be.
func Directs(sentence string) bool {
	all := clauses(sentence)
	if isQuestion(sentence) || strings.Contains(sentence, "→") || strings.HasPrefix(sentence, "Note: ") && !wordsOf(sentence).has(insisting) {
		return false
	}
	if len(all) > 1 && (isLabel(sentence, all[0]) || all[0].opens(condition) || all[0].opens(sequence)) && isOrder(all[1]) {
		return true
	}
	labelled := len(all) > 1 && isLabel(sentence, all[0]) && !forbids(all[0])
	return isOrder(all[0]) && !labelled || wordsOf(sentence).has(insisting) && Instructs(sentence)
}

// isLabel recognises the opening of "Build tool: make".
func isLabel(sentence string, first words) bool {
	const labelWords = 3
	label, _, found := strings.Cut(sentence, ": ")
	return found && len(first) <= labelWords && len(wordsOf(label)) == len(first)
}

// isOrder tells "commit often" from "commit subjects are short".
func isOrder(clause words) bool {
	w := clause.after(leadIn)
	for i := range w {
		if w[i:].opens(subordinate) {
			break
		}
		if i > 0 && w[i:].opens(describing) {
			return false
		}
	}
	return len(w) > 1 && !reportsHabit(w) && (w.opens(command) || w.opens(prohibition) || w.opens(absolute) || w.opens(restriction))
}

var (
	describing  = anyOf(`is, are, was, has`)
	subordinate = anyOf(`that, which, who, what, if, when, where, whether, unless, until, because, since, so, as, before, after, ensure, sure, verify, check`)
)
