package speech

var (
	causal   = anyOf(`because, since, so, otherwise, to avoid, to prevent, to keep, to fix, to ensure, the problem, the issue, the bug, root cause`)
	settling = anyOf(`instead of, rather than, decided, chose, opted, deliberately, intentionally, on purpose, by design, in favor of, in favour of`)
)

// GivesReason reports whether a sentence says why something is so, or was done so.
func GivesReason(sentence string) bool {
	w := wordsOf(sentence)
	return w.has(causal) || w.has(settling)
}

// Chooses reports whether a sentence settles on one way among others.
func Chooses(sentence string) bool { return wordsOf(sentence).has(settling) && !isQuestion(sentence) }
