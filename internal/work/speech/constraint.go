package speech

import (
	"iter"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/prose"
)

// A Force says how far a constraint reaches.
type Force int

// The forces, from the weakest.
const (
	Preference Force = iota + 1 // "I'd prefer a table", "use X instead of Y"
	Limit                       // "don't touch the schema", "no new dependencies"
	Rule                        // "always ...", "never ...", "from now on ..."
)

// A Constraint is a sentence that says how work is to be done, rather than
// which work.
type Constraint struct {
	Text   string // word for word
	Force  Force
	ForNow bool // see [ForNow]
	// OneTurn marks a limit that the next request lifts: "don't change
	// anything, just tell me". It is also ForNow.
	OneTurn bool
}

// People state a rule briefly. Longer sentences describe a design or a bug, and
// a cue in the middle of a clause is trusted only in a short one.
const (
	sentenceBytes = 320
	provisoBytes  = 140
)

var (
	prohibition = anyOf(`dont, do not, avoid, no new, no more, you must not, you mustnt, you should not, you shouldnt,
		we must not, we mustnt, we should not, we shouldnt, you may not, you are not allowed, under no circumstances,
		make sure not to, make sure you dont, make sure we dont, be careful not to, not allowed to,
		you cant, you cannot, refrain from, hands off, not add, not change, not touch, not use, not modify, not introduce, not break`)
	// noProhibition follows "don't" in a question, or in a remark without its "I".
	noProhibition = anyOf(`we, you, i, they, know, think, see, understand, remember, get, mind, care, have, need, like, really, be`)
	absolute      = anyOf(`always, never, we always, we never, you should always, you should never, we should always, we should never,
		you must always, you must never, we must always, we must never, i always want, i never want, make sure to always,
		make sure you always, can you always, dont ever, do not ever`)
	noAbsolute = anyOf(`mind, had, been, seen, saw, heard, got, get, did, knew, thought, the, a`)
	lasting    = anyOf(`from now on, from here on, going forward, as a rule, every time you, whenever you, each time you,
		next time, in this repo we, in this project we, in this codebase we, our convention, our policy, house rule`)
	restriction = anyOf(`only use, only touch, only change, only edit, only modify, only run, only commit, only work, use only,
		stick to, stick with, stay on, stay in, stay within, stay out, you must, we must, ask me before, ask before, check with me`)
	keeping = anyOf(`leave, keep`)
	intact  = anyOf(`alone, as is, as it is, as they are, untouched, unchanged, intact, stable, compatible, compatibility, minimal, small, simple, short, out of`)
	proviso = anyOf(`without changing, without touching, without modifying, without breaking, without adding, must not, must never,
		must stay, must remain, must keep, must always, must use, must go, must pass, must work, must be kept, must be in, no new dependencies, has to stay, have to stay, needs to stay, should not be changed, off limits,
		hands off, and never, cannot change, cant be changed, cannot be changed, must support, has to work`)
	condition = anyOf(`if, when, unless`)
	addressee = anyOf(`you, youre, committing, writing, adding, editing, in doubt, unsure`)
	liking    = anyOf(`i prefer, id prefer, i would prefer, id personally prefer, we prefer, prefer, id rather, i would rather,
		i dont want, i do not want, we dont want, we do not want, make sure to, make sure you, make sure were, be sure to`)
	choosing = anyOf(`use, we use, we should use, you should use, can you use, can we use, could you use, could we use`)
	contrast = anyOf(`instead, rather than, not, everywhere, wherever, for all, for every`)
	pausing  = anyOf(`change anything, fix anything, do anything, edit anything, implement anything, make any changes, make changes,
		change the code, change any code, write any code, start implementing, just tell me, just let me know, just explain, just answer`)
	label    = anyOf(`important, remember, constraint, constraints, one constraint, hard constraint, rule, one rule, hard rule, ground rule, requirement`)
	fleeting = anyOf(`for now, for the moment, for the time being, this time, just this once, right now, yet, for today,
		temporarily, in this session, for this session, for this pr, in this pr, for this task, for this change`)
)

// Constraints returns the sentences of a message that limit or shape later
// work. Pasted text has none, and a document only those that it lists as such.
func Constraints(message string) (found []Constraint) {
	for s := range new(Reader).Statements(message) {
		if c, ok := s.Constraint(); ok {
			found = append(found, c)
		}
	}
	return found
}

// A Reader splits one message after another into words, in the same memory.
type Reader struct{ current Statement }

// A Statement is a sentence that may be a [Constraint] or a [Permission].
type Statement struct {
	parsed
	least Force // that its place gives it
}

// Statements yields those of a message. Each is overwritten by the next.
func (r *Reader) Statements(message string) iter.Seq[*Statement] {
	if IsDocument(message) {
		return r.statements(bindingSections(message), Limit)
	}
	return r.statements(message, 0)
}

// AllStatements is [Reader.Statements] for every section of a document.
func (r *Reader) AllStatements(message string) iter.Seq[*Statement] { return r.statements(message, 0) }

func (r *Reader) statements(text string, least Force) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		s := &r.current
		s.least = least
		for _, sentence := range Sentences(text) {
			if len(sentence) > sentenceBytes {
				continue
			}
			if s.parse(sentence); !yield(s) {
				return
			}
		}
	}
}

// Constraint returns the constraint that s is, if it is one.
func (s *Statement) Constraint() (Constraint, bool) {
	force := max(s.force(), s.least)
	if force == 0 && s.requires() {
		force = Preference
	}
	if force == 0 || !s.hasSubject() {
		return Constraint{}, false
	}
	oneTurn := force < Rule && s.words.has(pausing)
	return Constraint{Text: s.text, Force: force, ForNow: oneTurn || s.words.has(fleeting), OneTurn: oneTurn}, true
}

// hasSubject reports whether a sentence says what it is about, as "I'd prefer that"
// does not, and is no part of a report that was pasted: "Setup failed: token must be set".
func (s *parsed) hasSubject() bool {
	if len(s.clauses) > 1 && strings.Contains(s.text, ": ") && s.clauses[0].has(reportLabel) {
		return false
	}
	rest := s.words.after(leadIn).after(liking).after(prohibition).after(keeping)
	return s.words.has(pausing) || slices.ContainsFunc(rest, func(word string) bool { return !prose.IsStop(word) })
}

var reportLabel = anyOf(`failed, error, exception, warning, suggested, suggestion, recommendation, option, alternative, example, workaround, expected`)

// RefersBack reports whether c needs the text before it: "do not merge it until...".
func (c Constraint) RefersBack() bool {
	const verbs = 4 // "touch or revert those"
	w := wordsOf(c.Text).after(leadIn).after(prohibition)
	lacksNoun := len(w) > 0 && slices.Contains([]string{"own", "one", "ones"}, w[len(w)-1]) // "avoid inventing our own"
	return w[:min(len(w), verbs)].has(anyOfThem) || lacksNoun || Dangles(c.Text)
}

var anyOfThem = anyOf(`it, them, those, these`)

// OfTheTask reports whether c may as well describe one request as shape later work:
// it is long for its force, or opens as a request does.
func (c Constraint) OfTheTask() bool {
	w := wordsOf(c.Text).after(leadIn)
	asks := w.opens(polite) && w.after(polite).opens(chore) || w.after(polite).opens(reviewing)
	wordy := len(c.Text) > provisoBytes || strings.HasSuffix(c.Text, ":")
	return c.Force < Rule && (asks || wordy) || c.Force == Preference && (len(c.Text) > provisoBytes*3/4 || w.has(makeSure))
}

var reviewing = anyOf(`review, look, change, fix`)

// requires recognises a constraint that has no cue of its own: "all timestamps
// must be UTC", "no force pushes". It may as well describe the task, which is
// worth keeping for a session, and too little for a [Directive].
func (s *parsed) requires() bool {
	if len(s.text) > provisoBytes || isQuestion(s.text) {
		return false
	}
	w := s.words.after(leadIn)
	if len(w) < 2 || w.opens(pronoun) || w.opens(musing) || w[1:].opens(pronoun) || w.has(momentary) {
		return false
	}
	return w.has(necessity) || w.opens(universal) && w.has(modal) || w.opens(standingOrder) && !w.opens(assent) || s.words.opens(rememberTo) ||
		w.opens(command) && w.has(sequence) || len(w) <= replyWords && (w[len(w)-1] == "only" || w[0] == "no" && bans(s.text, true))
}

var (
	necessity     = anyOf(`must, has to be, have to be, has to use, have to use`)
	universal     = anyOf(`all, every, each, any, only, nothing`)
	modal         = anyOf(`should, needs, need, may, allowed`)
	standingOrder = anyOf(`keep, make sure, we cant, we cannot`)
	rememberTo    = anyOf(`remember to`)
	musing        = anyOf(`i, there, something, if, when, maybe, why`)
)

// ForNow reports whether a directive is limited to the work at hand: "for now",
// "this time", "not yet". It holds in its session and is no lasting rule.
func ForNow(sentence string) bool { return wordsOf(sentence).has(fleeting) }

func forceOf(sentence string) Force { return new(parsed).parse(sentence).force() }

func (s *parsed) force() (force Force) {
	question, all := isQuestion(s.text), s.clauses
	for i, clause := range all {
		w := clause.after(leadIn)
		if i == 0 && w.opens(condition) && !w.has(addressee) {
			return 0 // "if the file is empty, don't print it" is about the program
		}
		if reportsHabit(w) && !isOrder(all[0]) { // after an order it is a noun: "use cents, never floats"
			continue
		}
		force = max(force, clauseForce(w, question))
		if i+1 < len(all) && w.opens(choosing) && all[i+1].opens(contrast) {
			force = max(force, Preference) // "use pnpm, not npm"
		}
		if rest, found := clause.cut(label); found && len(rest) == 0 && i == 0 && len(all) > 1 && !question {
			force = max(force, Limit) // "Important: ..."
		}
		if !question && len(s.text) <= provisoBytes && hasProviso(w) {
			force = max(force, Limit)
		}
	}
	return force
}

func clauseForce(w words, question bool) Force {
	if rest, found := w.cut(absolute); found && len(rest) > 0 && !rest.opens(noAbsolute) || w.has(lasting) && !question {
		return Rule
	}
	if forbids(w) || !question && limits(w) {
		return Limit
	}
	if w.opens(liking) || w.opens(choosing) && w.has(contrast) {
		return Preference
	}
	return 0
}

// reportsHabit recognises a report that has left out its subject: "always crashes on
// startup". The word after "always" or "never" is inflected, as an order's verb is not.
func reportsHabit(w words) bool {
	if len(w) < 2 || w[0] != "always" && w[0] != "never" {
		return false
	}
	ends := func(suffix string) bool { return strings.HasSuffix(w[1], suffix) }
	inflected := isPlural(w[1]) || ends("ing") || ends("ed") && !ends("eed")
	return w[1:].opens(state) || inflected && !w[1:].opens(uninflected)
}

var (
	state       = anyOf(`slow, null, stuck, broken, blank, same, ran, came, went, sent, shown, able`)
	uninflected = anyOf(`focus, alias, bias, bring, ping, string, embed, shed, https`)
)

func limits(w words) bool {
	return w.opens(restriction) || w.opens(keeping) && w.has(intact) || stopsDoing(w)
}

// hasProviso finds a limit in the middle of a clause.
func hasProviso(w words) bool {
	for i := range w { // "fix it but don't commit"
		if (w[i] == "but" || w[i] == "and") && forbids(w[i:].after(leadIn)) {
			return true
		}
	}
	return w.has(proviso)
}

func forbids(w words) bool {
	rest, found := w.cut(prohibition)
	return found && len(rest) > 0 && !rest.opens(noProhibition)
}

// stopsDoing recognises "stop adding comments".
func stopsDoing(w words) bool {
	return len(w) > 1 && (w[0] == "stop" || w[0] == "quit") && strings.HasSuffix(w[1], "ing")
}
