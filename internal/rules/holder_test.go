package rules

import (
	"math/rand/v2"
	"testing"
)

func TestHoldersThatAreRuledOutAreUnrelated(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	newWording := func() *wording { // its first term is shared
		r := &remark{directive: random.IntN(3) > 0, pressing: random.IntN(2) > 0}
		for i, term := range []string{"cache", "lock", "npm", "queue", "tabs", "yarn"} {
			if i == 0 || random.IntN(3) == 0 {
				r.gist = append(r.gist, point{term, 1 << random.IntN(4), stance(random.IntN(3) - 1)})
			}
		}
		return &wording{remarks: []*remark{r}, gist: r.gist}
	}
	ruledOut := 0
	for range 100_000 {
		a, b := newWording(), newWording()
		if x, y := a.holding(a.gist[0]), b.holding(b.gist[0]); x.mayRelate(&y) {
			continue
		}
		if ruledOut++; a.best().relateTo(b.gist) != unrelated {
			t.Fatalf("%v is related to %v", a.gist, b.gist)
		}
	}
	if ruledOut == 0 {
		t.Error("no pair was ruled out")
	}
}
