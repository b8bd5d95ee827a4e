package speech

import (
	"slices"

	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// A Permission is a sentence that may take back a [Constraint].
type Permission struct {
	subject []string // stems
	revokes bool     // it names the taking back: "forget what I said about ..."
	narrow  bool     // it makes an exception: "just this once"
}

var (
	allowing = anyOf(`you can, you may, youre allowed, you are allowed, youre free to, you are free to, feel free to, go ahead and,
		fine to, ok to, okay to, fine now, ok now, okay now, is allowed, are allowed, now allowed, fair game`)
	// looking was never forbidden: "you can see the schema in db/".
	looking  = anyOf(`look, see, read, find, check, tell, assume, not`)
	revoking = anyOf(`forget, never mind, nevermind, ignore what i said, ignore my, disregard, scratch, scrap, i take back, i take that back,
		no longer need, no longer have to, no longer applies, changed my mind, is lifted, im lifting, no need to, you dont need to, you dont have to`)
	// reaffirming turns a word of revoking around: "don't forget".
	reaffirming = anyOf(`dont forget, do not forget, never forget, you forget, still, remember`)
	excepting   = anyOf(`only, except, but, once, this one, that one, if, as long as, unless`)
	conditional = anyOf(`without, unless, until, before`)
	// unspecific words are in any constraint, whatever its subject.
	unspecific = prose.NewList(`all never always ever must avoid stop only new now use using add adding touch touching change changing
		changes edit editing modify modifying run running make keep leave alone unchanged untouched intact stay yet file files
		directory folder anything under ok without asking`)
)

// Permissions returns the sentences of a message that allow something, or take
// back what was said.
func Permissions(message string) []Permission {
	var found []Permission
	var w words
	for _, sentence := range Sentences(message) {
		w = prose.AppendWords(w[:0], sentence)
		revokes := w.has(revoking) && !w.has(reaffirming)
		if !revokes && (!w.has(allowing) || w.has(looking)) || isQuestion(sentence) || len(sentence) > sentenceBytes {
			continue
		}
		p := Permission{revokes: revokes, narrow: w.after(leadIn).has(excepting) || w.has(fleeting)}
		for _, clause := range clauses(sentence) {
			// "You can refactor, but don't touch the schema" allows nothing of the schema.
			if clause = clause.after(leadIn); clauseForce(clause, false) == 0 && !hasProviso(clause) {
				p.subject = append(p.subject, subjectOf(clause)...)
			}
		}
		found = append(found, p)
	}
	return found
}

// Bears reports how p bears on an earlier constraint. It eases one whose subject
// it mostly names. It lifts one only beyond doubt, since a constraint that is
// dropped by mistake does more harm than one that is kept.
func (p Permission) Bears(c Constraint) (eases, lifts bool) {
	var subject []string
	for _, clause := range clauses(c.Text) {
		if clause = clause.after(leadIn); clauseForce(clause, false) > 0 || hasProviso(clause) {
			subject = append(subject, subjectOf(clause)...)
		}
	}
	if len(subject) == 0 {
		subject = subjectOf(clauses(c.Text)[0])
	}
	named := len(slices.DeleteFunc(slices.Clone(subject), func(stem string) bool { return !slices.Contains(p.subject, stem) }))
	// "Go ahead and push" is the leave that "never push without asking" calls for.
	standing := c.Force == Rule || wordsOf(c.Text).has(conditional)
	eases = named > 0 && 2*named >= len(subject)
	return eases, eases && named == len(subject) && !p.narrow && (p.revokes || !standing)
}

func subjectOf(w words) (stems []string) {
	for i, word := range w {
		if !prose.IsStop(w[i]) && !unspecific(w[i]) {
			stems = append(stems, terms.Stem(word))
		}
	}
	return stems
}
