package skills

import "slices"

// groupsOf files asks under each pair of their stems, and under each stem that can
// stand alone. It keeps only the groups that recur. Most pairs are said once, so they
// are sorted out by number, one stem at a time, before any gets a name.
func groupsOf(episodes []*episode) (pairs, singles map[string][]*ask) {
	stems, said := numberStems(episodes)
	pairs, singles = map[string][]*ask{}, map[string][]*ask{}
	with := make([][]*ask, len(stems)) // by partner: the asks that have it beside the stem at hand
	for n, stem := range stems {
		var partners []int32
		for _, at := range stem.asks {
			for _, partner := range said[at].stems {
				if int(partner) <= n {
					continue
				}
				if with[partner] = append(with[partner], said[at].ask); len(with[partner]) == 1 {
					partners = append(partners, partner)
				}
			}
		}
		for _, partner := range partners {
			if recur(with[partner]) {
				pairs[pairOf(stem.text, stems[partner].text)] = slices.Clone(with[partner])
			}
			with[partner] = with[partner][:0]
		}
		if recur(stem.alone) {
			singles[stem.text] = stem.alone
		}
	}
	return pairs, singles
}

type numberedStem struct {
	text  string
	asks  []int32 // the places of those that have it
	alone []*ask  // those in which it can stand alone
}

type numberedAsk struct {
	*ask
	stems [askWords]int32 // what is left over is 0, which is no stem's later partner
}

func numberStems(episodes []*episode) (stems []numberedStem, said []numberedAsk) {
	numbers := map[string]int32{}
	for _, e := range episodes {
		for _, a := range e.asks {
			next := numberedAsk{ask: a}
			for i, w := range a.words {
				n, known := numbers[w.stem]
				if !known {
					n = int32(len(stems))
					numbers[w.stem], stems = n, append(stems, numberedStem{text: w.stem})
				}
				next.stems[i], stems[n].asks = n, append(stems[n].asks, int32(len(said)))
				if !vagueVerbs(w.text) {
					stems[n].alone = append(stems[n].alone, a)
				}
			}
			said = append(said, next)
		}
	}
	return stems, said
}

// recur reports whether asks, which are in the order of history, come from several sessions.
func recur(asks []*ask) bool { return len(asks) > 1 && asks[0].session != asks[len(asks)-1].session }
