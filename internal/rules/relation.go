package rules

import (
	"slices"
	"strings"
)

// An overlap is what two gists have in common.
type overlap struct {
	terms, weight int
	heaviest      int
	identifiers   int
	rarities      int    // terms that are rare, or identifiers
	agreed        int    // the weight that both want, or both don't
	flipped       [2]int // the weight that the first alone wants, and the second alone
}

func (g gist) find(term string) (point, bool) {
	i, found := slices.BinarySearchFunc(g, term, func(p point, term string) int { return strings.Compare(p.term, term) })
	if !found {
		return point{}, false
	}
	return g[i], true
}

func (g gist) overlap(other gist) (o overlap) {
	for _, p := range g {
		for len(other) > 0 && other[0].term < p.term {
			other = other[1:]
		}
		if len(other) == 0 || other[0].term != p.term {
			continue
		}
		q := other[0]
		weight := min(p.weight, q.weight)
		o.terms, o.weight, o.heaviest = o.terms+1, o.weight+weight, max(o.heaviest, weight)
		if weight >= rare {
			o.rarities++
		}
		if weight == identifier {
			o.identifiers++
		}
		switch product := p.stance * q.stance; {
		case product > 0:
			o.agreed += weight
		case product < 0 && p.stance == wanted:
			o.flipped[0] += weight
		case product < 0:
			o.flipped[1] += weight
		}
	}
	return o
}

// opposed allows for a word that changes sides in passing, as "database" does
// between "don't mock the database" and "use a real database, not mocks".
func (o overlap) opposed() bool {
	return o.flipped[0] > 0 && o.flipped[1] > 0 || o.flipped[0]+o.flipped[1] > o.agreed
}

// A relation says how two rules stand to each other.
type relation int

const (
	unrelated relation = iota
	alike
	opposed
)

// relate compares two directives. They are about one thing if they share most of the
// shorter and a fair part of the longer, an identifier and something more, two
// rare words, or what they forbid.
func relate(a, b gist) relation {
	o := a.overlap(b)
	small, large := min(a.weight(), b.weight()), max(a.weight(), b.weight())
	enough := o.weight >= rare && (o.terms > 1 || o.weight == small) || o.weight == large
	mostly := o.weight*5 >= small*3 && o.weight*10 >= large*3
	named := o.identifiers > 0 && o.terms > 1 && o.weight*5 >= small*2 && o.weight*3 >= large && !namesOthers(a, b, o)
	termed := o.rarities > 1 && o.weight*2 >= small && o.weight*3 >= large && !namesOthers(a, b, o)
	sameSubject := enough && (mostly || named) || termed
	switch {
	case o.terms == 0, !sameSubject && !a.forbidsLike(b) && !b.forbidsLike(a):
		return unrelated
	case o.opposed():
		return opposed
	}
	return alike
}

// forbidsLike reports whether other forbids all that g does and little more,
// whatever each wants instead: "don't push to main, open a PR".
func (g gist) forbidsLike(other gist) bool {
	shared := 0
	for _, p := range g {
		if q, found := other.find(p.term); found {
			shared += min(p.forbidden(), q.forbidden())
		}
	}
	return shared >= rare && shared == g.forbidden() && shared*3 >= other.forbidden()*2 && !g.placedApart(other)
}

// forbidden returns the weight of a point that is unwanted and says something, and else 0.
func (p point) forbidden() int {
	if p.stance != unwanted || p.weight <= vague {
		return 0
	}
	return p.weight
}

func (g gist) forbidden() (weight int) {
	for _, p := range g {
		weight += p.forbidden()
	}
	return weight
}

// placedApart reports whether both say where they hold, and have no place in common.
func (g gist) placedApart(other gist) bool {
	return g.has(setting) && other.has(setting) && !slices.ContainsFunc(g, func(p point) bool {
		_, found := other.find(p.term)
		return found && p.stance == setting
	})
}

// namesOthers reports whether each gist has an identifier that the other lacks.
func namesOthers(a, b gist, o overlap) bool {
	return a.identifiers() > o.identifiers && b.identifiers() > o.identifiers
}

func (g gist) identifiers() (n int) {
	for _, p := range g {
		if p.weight == identifier {
			n++
		}
	}
	return n
}

// covers reports whether g says most of what rule says, perhaps among more.
func (g gist) covers(rule gist) bool {
	o := g.overlap(rule)
	return o.terms > 0 && o.weight*3 >= rule.weight()*2 && !o.opposed()
}

// same reports whether two written rules differ only in wording. It is strict,
// since a rule that is wrongly taken for another is never synced.
func same(a, b gist) bool {
	o := a.overlap(b)
	return o.terms > 0 && o.terms*5 >= max(len(a), len(b))*4 && o.terms == min(len(a), len(b)) &&
		o.flipped == [2]int{} && o.identifiers == max(a.identifiers(), b.identifiers())
}

// contradicts reports whether two written rules say opposite things of one subject.
func contradicts(a, b gist) bool {
	o := a.overlap(b)
	return o.opposed() && o.weight*4 >= max(a.weight(), b.weight())*3
}
