package memory

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agent-history/agent-history/internal/text/terms"
)

// An Edit says what became of a run of text.
type Edit string

// The edits.
const (
	Kept    Edit = "kept"
	Removed Edit = "removed"
	Added   Edit = "added"
)

// A Run is a piece of a difference.
type Run struct {
	Edit Edit   `json:"edit"`
	Text string `json:"text"`
}

// WordDiff compares two texts word by word. The runs that are not Added make up
// before, and those that are not Removed make up after.
func WordDiff(before, after string) []Run {
	a, b := wordsAndSpaces(before), wordsAndSpaces(after)
	runs, done := []Run{}, 0
	add := func(edit Edit, wordsAndSpaces []string) {
		if len(wordsAndSpaces) > 0 {
			runs = append(runs, Run{edit, strings.Join(wordsAndSpaces, "")})
		}
	}
	for _, d := range joinNeighbours(a, lcs.DiffLines(a, b)) {
		add(Kept, a[done:d.Start])
		add(Removed, a[d.Start:d.End])
		add(Added, b[d.ReplStart:d.ReplEnd])
		done = d.End
	}
	add(Kept, a[done:])
	return runs
}

// joinNeighbours makes one change of those that only a space keeps apart, so
// that a reworded phrase reads as a phrase.
func joinNeighbours(a []string, diffs []lcs.Diff) []lcs.Diff {
	var joined []lcs.Diff
	for _, d := range diffs {
		if last := len(joined) - 1; last >= 0 && slices.Equal(a[joined[last].End:d.Start], []string{" "}) {
			joined[last].End, joined[last].ReplEnd = d.End, d.ReplEnd
		} else {
			joined = append(joined, d)
		}
	}
	return joined
}

// wordsAndSpaces splits s into words and the single characters between them.
func wordsAndSpaces(s string) []string {
	var out []string
	start, inWord := 0, false
	for i, r := range s {
		wordy := (unicode.In(r, unicode.L, unicode.N, unicode.M) || r == '_') && !terms.Unspaced(r)
		if i > 0 && (!wordy || !inWord) {
			out, start = append(out, s[start:i]), i
		}
		inWord = wordy
	}
	if s != "" {
		out = append(out, s[start:])
	}
	return out
}
