package rules

import (
	"slices"
)

// A document is the statements of one or more files, filed by their terms, so that
// comparing two documents takes time in proportion to their length.
type document struct {
	said   []Statement
	texts  map[string]bool
	byTerm map[string][]int
}

func (d *document) add(s Statement) {
	if d.texts == nil {
		d.texts, d.byTerm = map[string]bool{}, map[string][]int{}
	}
	for _, p := range s.gist {
		d.byTerm[p.term] = append(d.byTerm[p.term], len(d.said))
	}
	d.said, d.texts[s.Text] = append(d.said, s), true
}

// near returns the places of the statements that may share most of g's terms. Such a
// statement has one of the rarest few, so only those are looked up.
func (d *document) near(g gist) []int { return d.holders(d.rarest(g, len(g)/3+1)) }

// rarest returns the n points of g whose terms the fewest statements have.
func (d *document) rarest(g gist, n int) []point {
	points := slices.Clone(g)
	slices.SortStableFunc(points, func(a, b point) int { return len(d.byTerm[a.term]) - len(d.byTerm[b.term]) })
	return points[:min(len(points), n)]
}

// holders returns the places of the statements that have any of the points' terms.
func (d *document) holders(points []point) (places []int) {
	const mostPerTerm = 64 // a term that more statements have singles out none
	for _, p := range points {
		holders := d.byTerm[p.term]
		places = append(places, holders[:min(len(holders), mostPerTerm)]...)
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// says reports whether d holds a rule: in other words, as a part of a longer one,
// or spread over several shorter ones.
func (d *document) says(rule Statement) bool {
	if d.texts[rule.Text] {
		return true
	}
	left := rule.gist
	for _, at := range d.near(rule.gist) {
		g := d.said[at].gist
		o := g.overlap(rule.gist)
		switch {
		case same(g, rule.gist):
			return true
		case o.flipped == [2]int{} && o.terms > 2 && o.terms == min(len(g), len(rule.gist)) && 3*o.terms >= 2*max(len(g), len(rule.gist)):
			left = left.without(g)
		}
	}
	return len(left) == 0 && len(rule.gist) > 0
}

// opposing returns the places of the rules that say the opposite of g.
func (d *document) opposing(g gist) []int {
	return slices.DeleteFunc(d.near(g), func(at int) bool { return !d.said[at].rule || !contradicts(d.said[at].gist, g) })
}
