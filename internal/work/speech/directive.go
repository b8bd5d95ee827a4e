package speech

import (
	"slices"
	"strings"
)

// Hint is below every [Constraint]: "could we use the new type?", "write the
// test first". One alone means little.
const Hint Force = 0

var (
	command = anyOf(`use, run, write, add, keep, put, make, prefer, follow, name, call, wrap, return, include, update, create,
		commit, push, rebase, squash, branch, format, lint, test, build, install, import, place, store, log, ask, document,
		ensure, verify, validate, handle, treat, leave, start, end, prefix, sort, pin, pass, define, declare, indent, mock,
		quote, escape, sign, bump, regenerate, generate, stick, limit, set, raise, throw, catch, reply, respond, answer, be,
		favor, favour, read, check, remove, delete, split, group, mark, tag, open, deploy, cut, pull, merge, annotate, spell`)
	chore      = anyOf(`commit, push, open, merge, deploy, create, read, check, remove, delete, start, build, test, pull, cut, rebase, reply, respond, answer`)
	obligation = anyOf(`should, shouldnt, must, mustnt, has to, have to, needs to, belong, belongs, go in, goes in, go at, goes at,
		go under, goes under, go into, goes into, go through, goes through, live in, lives in, live under, need to be,
		we use, we only, repo uses, project uses, is required, are required, is forbidden, are forbidden, not allowed, always, never`)
	reminder = anyOf(`remember to, dont forget to, do not forget to, you forgot to, i told you to, i told you not to, i asked you to,
		i asked you not to, i said to, you were supposed to, how many times`)
	polite = anyOf(`can you, can we, could you, could we, would you, cant we, cant you, couldnt we, shouldnt we, why not,
		would you mind, any chance we can, we should, you should, we need to, you need to, i want you to, id like you to`)
	suggesting = anyOf(`use, stick to, keep, avoid, stop, not, make sure, ensure`)
	asking     = anyOf(`cant this, cant that, cant it, shouldnt this, shouldnt that, shouldnt it, shouldnt these`)
	sequence   = anyOf(`before committing, before you commit, before pushing, before you push, before every, before each,
		before you say, before you finish, after every, after each, before merging, wherever, everywhere`)
	// momentary points at something that only the conversation identifies.
	momentary = anyOf(`the other, other one, that one, this one, first one, second one, last one, the second, the previous, option,
		worry, bother, never mind, revert, undo, try again, go back, that line, this line, on line, that file, this file,
		that function, this function, that test, this test, that change, this change, that part, this part,
		wrong file, wrong one, wrong place, look at, like that, like this`)
	pronoun = anyOf(`it, its, that, this, them, those, these`)
)

// A Directive is a [Constraint], or a hint of one, that could hold beyond the work at hand.
type Directive struct {
	Text   string // word for word: a sentence, or for a hint perhaps a clause
	Force  Force
	ForNow bool
	// Pointed says that the directive is what the message is for: it opens it, or
	// corrects the agent. Others come along with a task, and may describe it.
	Pointed bool
}

// Directives returns a message's constraints, what it says to do instead if it is a
// correction, and its hints. Set corrective for words said while declining a call.
func Directives(message string, corrective bool) []Directive {
	if IsDocument(message) {
		return nil
	}
	sentences := Sentences(message)
	corrective = corrective || IsCorrection(message) || len(sentences) > 0 && protests(sentences[0])
	var found []Directive
	leading := true // nothing but directives and courtesies so far
	for i, sentence := range sentences {
		corrects := corrective && i <= correctionSentences
		directive, stated := directiveOf(sentence, corrects, i == 0)
		if !stated {
			leading = leading && IsAcknowledgement(sentence)
			continue
		}
		leading = leading && (len(message) <= replyBytes || len(message) <= sentenceBytes && directs(directive.Text))
		ofTheTask := directive.Force == Hint && (putsFirst(directive.Text) || wordsOf(directive.Text).has(makeSure))
		directive.Pointed = corrects || leading && !ofTheTask || wordsOf(sentence).has(personal)
		// "Skip the linter. Just for now." limits the sentence before it.
		limitedNext := i+1 < len(sentences) && ForNow(sentences[i+1]) && len(wordsOf(sentences[i+1])) <= replyWords
		directive.ForNow = directive.ForNow || limitedNext
		found = append(found, directive)
	}
	return found
}

// protests recognises "No, ..." and "Again: ...". That is too little to count a
// correction by, but enough where an instruction follows.
func protests(sentence string) bool {
	w := wordsOf(sentence)
	return w.opens(protest) && !w.opens(harmless) && pausesEarly(sentence, w) || w.has(complaint)
}

func directiveOf(sentence string, corrects, first bool) (Directive, bool) {
	opener := first && len(sentence) <= replyBytes
	if len(sentence) > sentenceBytes || !corrects && !opener && !directs(sentence) {
		return Directive{}, false // "the slice must not be nil" describes a program
	}
	all := wordsOf(sentence)
	force, stated := directiveIn(sentence, corrects)
	if force < Rule && all.has(momentary) {
		return Directive{}, false
	}
	directive := Directive{Text: sentence, Force: force, ForNow: all.has(fleeting) || force < Rule && all.has(pausing)}
	if force == Hint && !isQuestion(sentence) || !stated {
		for clause := range strings.SplitSeq(strings.ReplaceAll(sentence, " - ", ", "), ", ") {
			if w := wordsOf(clause); putsFirst(clause) || w.opens(command) && w.has(wherever) {
				directive.Text, stated = clause, true
			}
		}
	}
	return directive, stated
}

// directs reports whether a sentence is addressed to the agent.
func directs(sentence string) bool {
	w := wordsOf(sentence)
	if w.has(personal) {
		return true
	}
	w = w.after(leadIn).after(polite).after(leadIn)
	openings := []phrases{command, prohibition, absolute, restriction, suggesting, reminder, liking, dislike, ownPractice, asking}
	return slices.ContainsFunc(openings, w.opens) || w.has(aside) || bans(sentence, false) || putsFirst(sentence)
}

func directiveIn(sentence string, corrects bool) (force Force, stated bool) {
	if force = forceOf(sentence); force == Rule {
		return force, true
	}
	all, said := wordsOf(Instruction(sentence)), wordsOf(sentence)
	if force == 0 && reportsHabit(all) {
		return 0, false
	}
	if all.opens(makeSure) {
		return Hint, true // as often about this task's result as about every task's
	}
	if len(all) > 1 && all[1:].opens(pronoun) && all.opens(command) || all.opens(condition) && force == 0 {
		return 0, false // "put it in the header"
	}
	contrasts := all.has(instead) || strings.Contains(sentence, ", not ") || strings.Contains(sentence, ", never ")
	switch {
	case force > 0:
		return force, true
	case isQuestion(sentence):
		rest, politely := said.after(leadIn).cut(polite)
		return Hint, politely && (rest.after(leadIn).opens(suggesting) || contrasts) || all.opens(asking)
	case said.has(reminder), bans(sentence, corrects):
		return Limit, true
	case corrects && (orders(sentence) || said.has(obligation)),
		contrasts && (all.opens(command) || said.has(obligation) || corrects && len(all) <= replyWords && !all.opens(sentenceOpener)):
		return Preference, true
	case all.opens(dislike) && !all.after(dislike).opens(pronoun), all.opens(us) && (contrasts || corrects && !all.opens(ourState)):
		return Preference, true
	}
	return Hint, general(all) || all.has(sequence) || all.opens(ownPractice) || all.opens(choosing) || bans(sentence, true) ||
		contrasts && len(all) <= replyWords && !all.opens(sentenceOpener)
}

// general reports whether an instruction is about a kind of thing, and not one case.
// Its grammar shows that: an order for a bare plural ("store dates in UTC") or for
// every one, or a habit in the present tense ("we avoid globals").
func general(w words) bool {
	switch {
	case len(w) < 3, w.opens(chore):
		return false
	case w.opens(us):
		return w[1:].opens(command) && !w[1:].opens(chore) || w[1:].opens(prohibition) && !w.opens(ourState)
	case !w.opens(command):
		return w.has(isAlways) && !w.opens(pronoun) || w.opens(universal) && w.has(modal)
	}
	at := slices.IndexFunc(w, func(word string) bool { return words{word}.opens(manner) })
	return w[2:].has(eachOne) || at > 1 && at < len(w)-1 && isPlural(w[at-1]) && !w.has(particular)
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
}

var (
	manner     = anyOf(`in, as, with, through, under, below, above, at, by, via`)
	particular = anyOf(`the, a, an, this, that, these, those, my, some, it, them`)
	eachOne    = anyOf(`with every, with each, for every, on every, in every`)
	isAlways   = anyOf(`is always, are always, is never, are never`)
)

// Recurs reports whether a sentence says that its point has come up before: "tabs
// again?", "as I said". "Run it again" only asks for more.
func Recurs(sentence string) bool {
	w := wordsOf(sentence)
	return w.after(leadIn).opens(habit) || w.has(complaint) || w.has(asEver) ||
		slices.Contains(w, "again") && !w.has(momentary) && !wordsOf(Instruction(sentence)).opens(command)
}

var (
	habit  = anyOf(`you keep, you always, you never, you still, you forgot`)
	asEver = anyOf(`as always, as usual, as ever`)
)

// Norm reports whether a sentence says how things should be. Most such sentences
// describe one task's result, so it is no directive until others repeat it.
func Norm(sentence string) bool {
	w := wordsOf(sentence)
	return !isQuestion(sentence) && w.has(demand) && !w.has(momentary) && !w.after(leadIn).opens(pronoun)
}

// orders reports whether a clause says how to work. "Commit and push" only says
// what is next.
func orders(sentence string) bool {
	return slices.ContainsFunc(clauses(sentence), func(w words) bool {
		w = w.after(leadIn).after(objection).after(polite)
		return w.opens(command) && (!w.opens(chore) || w.has(sequence) || w[len(w)-1] == "first")
	})
}

var (
	// personal marks a sentence as the speaker's own, wherever it stands.
	personal = anyOf(`from now on, going forward, dont forget, i told you, i prefer, id prefer, id rather, i dont want,
		please dont, please do not, please always, please never, please use, please stop, in this repo, in this project, in this codebase`)
	protest     = anyOf(`no, nope, nah, stop, again, ugh, wrong`)
	complaint   = anyOf(`ive told you, i have told you, as i said, like i said, how many times, not how we, once again`)
	us          = anyOf(`we`)
	ourState    = anyOf(`we have, we dont have, we do not have, we had, we are, we were, we did, we didnt, we just, we already, we can, we cant, we need, we dont need`)
	demand      = anyOf(`should, must, has to, have to, needs to be, need to be, belong, belongs, go in, goes in`)
	dislike     = anyOf(`i dont like, i do not like, i hate, i dislike, we dont use, we do not use, we never use`)
	aside       = anyOf(`but dont, and dont, but do not, and do not, no new`)
	wherever    = anyOf(`where possible, whenever possible, wherever, where you can, where we can`)
	makeSure    = anyOf(`make sure`)
	ownPractice = anyOf(`we use, we only use, this repo uses, this project uses`)
	banPlace    = anyOf(`in, please, allowed, ever, anywhere`)
	noBan       = anyOf(`i, we, you, it, its, that, thats, this, the, not, errors, error, output, change, luck, results, difference, tests`)
)

// bans recognises "no emojis in commit messages".
func bans(sentence string, corrects bool) bool {
	if !strings.Contains(sentence, "no ") && !strings.Contains(sentence, "No ") {
		return false
	}
	text := strings.ToLower(Instruction(sentence))
	w := wordsOf(text)
	return strings.HasPrefix(text, "no ") && !w.opens(harmless) && (corrects || wordsOf(sentence).has(banPlace)) && !w[1:].opens(noBan)
}

// putsFirst recognises "rebase on main first".
func putsFirst(sentence string) bool {
	return slices.ContainsFunc(clauses(sentence), func(w words) bool {
		return len(w) > 2 && w[len(w)-1] == "first" && w.after(leadIn).opens(command) && !w.has(pronoun)
	})
}

// Instructs reports whether a sentence of a document, where nobody chats, tells
// its reader what to do.
func Instructs(sentence string) bool {
	w := wordsOf(sentence)
	return !isQuestion(sentence) && (forceOf(sentence) > 0 || w.after(leadIn).opens(command) || w.has(obligation))
}

// Dangles reports whether a sentence leans on the one before: "make sure it's a draft".
func Dangles(sentence string) bool {
	return wordsOf(Instruction(sentence)).after(makeSure).opens(pronoun)
}
