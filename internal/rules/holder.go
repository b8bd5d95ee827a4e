package rules

import (
	"cmp"
	"hash/crc32"
	"slices"
)

const (
	// maxHolders bounds the wordings that are compared for sharing one word, which
	// else takes time by the square of the history. The commonest word of 176 real
	// sessions has half as many.
	maxHolders = 256
	// A word is seldom used if it has no more holders: a few of one correction, and as many strays.
	seldom = 6
)

// A holder is a wording under one of its terms. Most holders of a term have nothing
// else in common, and it keeps at hand what shows that.
type holder struct {
	*wording
	others  [2]uint64 // in each, a bit for each of its other terms; terms may share one
	forbids bool      // the term
}

func (w *wording) holding(p point) holder {
	h := holder{wording: w, forbids: p.stance == unwanted}
	for _, other := range w.gist {
		if other.term != p.term {
			sum := crc32.ChecksumIEEE([]byte(other.term))
			h.others[0] |= 1 << (sum % 64)
			h.others[1] |= 1 << (sum / 64 % 64)
		}
	}
	return h
}

// mayRelate is false only if [remark.relateTo] would find two holders of a term unrelated.
// One term is enough for that only if it is all that one of them says, or both forbid it.
func (h holder) mayRelate(other holder) bool {
	alone := h.others[0] == 0 || other.others[0] == 0
	more := h.others[0]&other.others[0] != 0 && h.others[1]&other.others[1] != 0
	return more || alone || h.forbids && other.forbids
}

// holdersOf files wordings under their terms of some weight.
func holdersOf(wordings []*wording) map[string][]holder {
	holders := map[string][]holder{}
	for _, w := range wordings {
		for _, p := range w.gist {
			if p.weight > vague {
				holders[p.term] = append(holders[p.term], w.holding(p))
			}
		}
	}
	for term, list := range holders {
		holders[term] = likeliest(list)
	}
	return holders
}

// likeliest returns those of a word's holders that are most likely corrections:
// the pointed ones, then the pressing ones and the directives, and of equals the newest.
func likeliest(holders []holder) []holder {
	if len(holders) <= maxHolders {
		return holders
	}
	urgency := func(r *remark) (n int) {
		for _, urgent := range [...]bool{r.pointed, r.pressing, r.directive} {
			if n *= 2; urgent {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(holders, func(a, b holder) int {
		return cmp.Or(urgency(b.best())-urgency(a.best()), b.best().Time.Compare(a.best().Time))
	})
	return holders[:maxHolders]
}
