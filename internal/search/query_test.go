package search

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func FuzzQuery(f *testing.F) {
	for _, text := range []string{
		"c++ a:b -v NEAR(a b) a* ^b don't", `"open`, `""`, `"_"`, `“a b” "c" "d`, "数据库", "\xff\x00", "ｶﾞ ㈱ ½ İı", "getUser_name x1 __", `"a _café"`,
		"in may", "31 feb 2026", "last 999 years", "two weeks ago", "on 3rd June, 2023", "2025-12-24", `yesterday "today"`,
	} {
		f.Add(text)
	}
	now := time.Date(2026, time.March, 11, 15, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		q := parse(text, now, func(*period) bool { return true })
		if slices.ContainsFunc(q.words, func(w word) bool { return w.term == "" || strings.ContainsAny(w.term, "\" \x00") || w.weight <= 0 }) {
			t.Errorf("a word cannot be looked up: %+v", q.words)
		}
		if !slices.IsSortedFunc(q.words, func(a, b word) int { return a.place - b.place }) {
			t.Errorf("the words are out of order: %+v", q.words)
		}
		for _, p := range q.phrases {
			if _, found := p.find(p.text); !found {
				t.Errorf("the phrase %q is not found in itself", p.text)
			}
		}
		if p := q.period; p != nil && !p.Start.Before(p.End) {
			t.Errorf("%q runs from %v to %v", p.text, p.Start, p.End)
		}
	})
}
