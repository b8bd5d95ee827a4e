package skills

import (
	"slices"
	"strings"
)

// A grouping is one way to group asks. Most groups only count as chances for a
// coincidence, so it keeps their sizes, and the asks of the few that may have a [tie].
type grouping struct {
	sizes     []int // in sessions, of each group that has several
	promising map[string][]*ask
}

// add takes a group, in the order of history, and the words that name it.
func (g *grouping) add(asks []*ask, words ...string) {
	var last *episode
	sessions, runs, telling := 0, 0, 0
	for _, a := range asks {
		if a.episode == last {
			continue
		}
		if runs++; last == nil || a.session != last.session {
			sessions++
		}
		if last = a.episode; last.tells {
			telling++
		}
	}
	if sessions < 2 {
		return
	}
	if g.sizes = append(g.sizes, sessions); telling < 2 || ratio(telling, runs) < most {
		return
	}
	if g.promising == nil {
		g.promising = map[string][]*ask{}
	}
	g.promising[strings.Join(words, " ")] = slices.Clone(asks)
}

// A concordance lists the asks that have each stem. It numbers the stems, since a
// history has several times as many pairs of them as it has words.
type concordance struct {
	numbers map[string]int32
	stems   []stem
	asks    []numberedAsk
}

type stem struct {
	text   string
	places []int32 // in asks
	alone  []*ask  // those in which it can stand alone
}

type numberedAsk struct {
	*ask
	stems [askWords]int32 // what is left over is 0, which is no stem's later partner
}

func (c *concordance) add(a *ask) {
	numbered := numberedAsk{ask: a}
	for i, w := range a.words {
		n, known := c.numbers[w.stem]
		if !known {
			n = int32(len(c.stems))
			c.numbers[w.stem], c.stems = n, append(c.stems, stem{text: w.stem})
		}
		s := &c.stems[n]
		numbered.stems[i], s.places = n, append(s.places, int32(len(c.asks)))
		if !vagueVerbs(w.text) {
			s.alone = append(s.alone, a)
		}
	}
	c.asks = append(c.asks, numbered)
}

// groups groups the asks by each pair of their stems, and by each stem that can stand alone.
func (c *concordance) groups() (pairs, singles grouping) {
	with := make([][]*ask, len(c.stems)) // by partner: the asks that have it beside the stem at hand
	var partners []int32
	for n, s := range c.stems {
		for _, place := range s.places {
			for _, partner := range c.asks[place].stems {
				if int(partner) <= n {
					continue
				}
				if with[partner] = append(with[partner], c.asks[place].ask); len(with[partner]) == 1 {
					partners = append(partners, partner)
				}
			}
		}
		for _, partner := range partners {
			if other := c.stems[partner].text; len(with[partner]) > 1 {
				pairs.add(with[partner], min(s.text, other), max(s.text, other))
			}
			with[partner] = with[partner][:0]
		}
		partners = partners[:0]
		singles.add(s.alone, s.text)
	}
	return pairs, singles
}

// saying returns the asks that have both of two stems.
func (c *concordance) saying(first, second string) (asks []*ask) {
	rarer, other := c.numbers[first], c.numbers[second]
	if len(c.stems[other].places) < len(c.stems[rarer].places) {
		rarer, other = other, rarer
	}
	for _, place := range c.stems[rarer].places {
		if a := c.asks[place].ask; hasStem(a.words, c.stems[other].text) {
			asks = append(asks, a)
		}
	}
	return asks
}
