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

// Lasts reports whether a wish is meant for all later work, so that saying it once
// is enough: it is an order that says "always" or "never", or a prohibition that is
// stressed or that gives its reason for a whole kind of thing.
func Lasts(w Wish) bool {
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
