package speech

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/prose"
)

// What an agent says of a failure.
var (
	stillFails = anyOf(`still fail, still fails, still failing, still broken, still red, is failing, are failing, tests failing,
		test failing, is broken, is red, is blocked, am blocked, im blocked, remains blocked, keeps failing, continue to fail,
		continues to fail, currently fail, currently fails, currently failing, does not compile, doesnt compile, does not pass,
		doesnt pass, do not pass, dont pass, could not get, couldnt get, could not fix, couldnt fix, unable to, not able to, wasnt able to`)
	blocked = anyOf(`blocked`)
	// hedge makes a sentence one about the past, a condition or an absence.
	hedge   = anyOf(`if, unless, would, no longer, fixed, previously, before, was failing, were failing, no, none, nothing, 0`)
	foreign = anyOf(`pre existing, preexisting, unrelated, not related to, not caused by, not from my, not introduced by,
		already failing, already failed, already fails, already broken, existed before, also fails on main, not my change, not my changes`)
	trouble = anyOf(`fail, fails, failed, failing, failure, failures, error, errors, issue, issues, warning, warnings, lint, test, tests`)
	wanted  = anyOf(`fails as expected, fail as expected, failed as expected, failing as expected, expected to fail, expected failure,
		supposed to fail, for the intended reason, exactly the intended reason, for the expected reason, for the right reason,
		correctly fails, correctly fail, correctly failed, fails correctly, correctly rejects, correctly rejected`)
)

// says reports whether the words of one of a message's sentences meet a condition.
func says(message string, meets func(words) bool) bool {
	for _, sentence := range prose.Sentences(Prose(message)) {
		if meets(wordsOf(strings.ReplaceAll(sentence, "-", " "))) {
			return true
		}
	}
	return false
}

// ReportsFailure reports whether an agent says that something of its own still fails.
func ReportsFailure(message string) bool {
	return says(message, func(w words) bool {
		return w.opens(blocked) && !slices.Contains(w, "by") || w.has(stillFails) && !w.has(hedge) && !w.has(foreign)
	})
}

// Disowns reports whether an agent's remark on a failure says that it was there
// before, or is none of this work's.
func Disowns(remark string) bool {
	const remarkBytes = 600 // a longer message is about more than the failure
	if len(remark) > remarkBytes {
		return DisownsFailure(remark)
	}
	return says(remark, func(w words) bool { return w.has(foreign) && !w.has(supposing) })
}

// DisownsFailure is like [Disowns], for a message that may be about anything.
func DisownsFailure(message string) bool {
	return says(message, func(w words) bool { return w.has(foreign) && w.has(trouble) && !w.has(supposing) })
}

// ExpectsFailure reports whether an agent says that a run failed as it should.
func ExpectsFailure(message string) bool {
	return says(message, func(w words) bool { return w.has(wanted) })
}
