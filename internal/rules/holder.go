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
	others, weighty termSet // its other terms, and those of them that are not vague
	term, vague     int     // the weights of the term, and of the other, vague terms
	total           int     // the weight of its gist
	forbids         bool    // the term
	forbidsMore     bool    // another weighty term
}

// A termSet has a bit for each term in each of its parts. Terms may share a bit.
type termSet [3]uint64

func (s *termSet) add(term string) {
	sum := crc32.ChecksumIEEE([]byte(term))
	for i := range s {
		s[i] |= 1 << (sum % 64)
		sum /= 64
	}
}

func (s *termSet) mayMeet(other *termSet) bool {
	return s[0]&other[0] != 0 && s[1]&other[1] != 0 && s[2]&other[2] != 0
}

func (w *wording) holding(p point) holder {
	h := holder{wording: w, term: p.weight, total: w.gist.weight(), forbids: p.stance == unwanted}
	for _, other := range w.gist {
		if other.term == p.term {
			continue
		}
		if h.others.add(other.term); other.weight > vague {
			h.weighty.add(other.term)
			h.forbidsMore = h.forbidsMore || other.stance == unwanted
		} else {
			h.vague += other.weight
		}
	}
	return h
}

// mayRelate is false only if [remark.relateTo] would find two holders of a term unrelated.
// Without a second weighty term, the first must be all that one of them says or forbids,
// or most of what it says.
func (h *holder) mayRelate(other *holder) bool {
	if h.weighty.mayMeet(&other.others) || other.weighty.mayMeet(&h.others) {
		return true
	}
	term, fifths := min(h.term, other.term), 3
	if term == identifier {
		fifths = 2
	}
	saysAll := h.weighty == termSet{} || other.weighty == termSet{}
	forbidsAll := h.forbids && other.forbids && (!h.forbidsMore || !other.forbidsMore)
	return saysAll || forbidsAll || (term+min(h.vague, other.vague))*5 >= min(h.total, other.total)*fifths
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
