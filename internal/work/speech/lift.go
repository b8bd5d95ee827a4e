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

// Permission returns the permission that s is, if it allows something or takes
// back what was said.
func (s *Statement) Permission() (Permission, bool) {
	w := s.words
	revokes := w.has(revoking) && !w.has(reaffirming)
	if !revokes && (!w.has(allowing) || w.has(looking)) || isQuestion(s.text) {
		return Permission{}, false
	}
	p := Permission{revokes: revokes, narrow: w.after(leadIn).has(excepting) || w.has(fleeting)}
	for _, clause := range s.clauses {
		// "You can refactor, but don't touch the schema" allows nothing of the schema.
		if clause = clause.after(leadIn); !constrains(clause) {
			p.subject = append(p.subject, subjectOf(clause)...)
		}
	}
	return p, true
}

func constrains(clause words) bool { return clauseForce(clause, false) > 0 || hasProviso(clause) }

// Lifting returns a function that says how a later permission bears on c. It eases c
// if it mostly names its subject. It lifts c only beyond doubt, since a constraint that
// is dropped by mistake does more harm than one that is kept.
func (c Constraint) Lifting() func(Permission) (eases, lifts bool) {
	var subject []string
	s := new(parsed).parse(c.Text)
	for _, clause := range s.clauses {
		if clause = clause.after(leadIn); constrains(clause) {
			subject = append(subject, subjectOf(clause)...)
		}
	}
	if len(subject) == 0 {
		subject = subjectOf(s.clauses[0])
	}
	// "Go ahead and push" is the leave that "never push without asking" calls for.
	standing := c.Force == Rule || s.words.has(conditional)
	return func(p Permission) (eases, lifts bool) {
		named := 0
		for _, stem := range subject {
			if slices.Contains(p.subject, stem) {
				named++
			}
		}
		eases = named > 0 && 2*named >= len(subject)
		return eases, eases && named == len(subject) && !p.narrow && (p.revokes || !standing)
	}
}

func subjectOf(w words) (stems []string) {
	for i, word := range w {
		if !prose.IsStop(w[i]) && !unspecific(w[i]) {
			stems = append(stems, terms.Stem(word))
		}
	}
	return stems
}
