package document

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDiff(t *testing.T) {
	same := func(sign string, n int) string { return strings.Repeat(sign+"same\n", n) }
	for _, c := range []struct {
		name, input, want string
		added, removed    int
	}{
		{"a block before and after", "-a\n-b\n-c\n+a\n+B\n+c\n", " a\n-b\n+B\n c", 1, 1},
		{"an insertion", "-a\n+a\n+b\n", " a\n+b", 1, 0},
		{"long context", same("-", 9) + "-x\n" + same("+", 9) + "+y\n", "@@ 6 unchanged lines\n" + same(" ", 3) + "-x\n+y", 1, 1},
		{"a patch", "*** Update File: a.go\n@@\n a\n-b\n+c\n", "*** Update File: a.go\n@@\n a\n-b\n+c", 1, 1},
		{"a unified diff", "--- a.go\n+++ a.go\n@@ -1 +1 @@\n-b\n+c\n", "*** a.go\n@@ -1 +1 @@\n-b\n+c", 1, 1},
		{"indented code that is no diff", same(" ", 8) + "}", same(" ", 8) + "}", 0, 0},
		{"nothing", "", "", 0, 0},
	} {
		d := diffOf(c.input)
		if got := d.text(func(string) bool { return false }); got != c.want || d.Added != c.added || d.Removed != c.removed {
			t.Errorf("%s: got +%d -%d\n%s", c.name, d.Added, d.Removed, got)
		}
	}
}

func TestDiffHasBothSides(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b", " c", "-d", "+e", "@@"}), 1, 30)
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		d := diffOf("-" + strings.Join(before, "\n-") + "\n+" + strings.Join(after, "\n+") + "\n")
		var old, fresh []string
		for line := range strings.SplitSeq(d.text(func(string) bool { return true }), "\n") {
			if line[0] != '+' {
				old = append(old, line[1:])
			}
			if line[0] != '-' {
				fresh = append(fresh, line[1:])
			}
		}
		if !slices.Equal(old, before) || !slices.Equal(fresh, after) {
			t.Fatalf("the diff turns %q into %q", old, fresh)
		}
	})
}
