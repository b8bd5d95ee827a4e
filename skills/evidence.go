package skills

import (
	"cmp"
	"math"
	"slices"
)

const (
	// falseAlarms is the number of jobs that chance may be expected to produce in a
	// history of pure noise, however long.
	falseAlarms = 0.05
	// A history shorter than fewestEpisodes says little about how rare a move is that it never shows.
	fewestEpisodes = 60
	// most is the share of a job's runs that makes a step a part of it.
	most = 0.5
	// leastLift is how many times as common a move must be in a job as elsewhere. In a
	// long history a slight excess is certain, and means nothing.
	leastLift = 2
)

// A tally counts the episodes in which each move was made.
type tally struct {
	episodes int
	moves    map[*move]int
}

func tallyOf(episodes []*episode) tally {
	t := tally{len(episodes), map[*move]int{}}
	for _, e := range episodes {
		for _, m := range e.moves {
			t.moves[m]++
		}
	}
	return t
}

// A tie is a telling move that most episodes of a group made, and few others.
type tie struct {
	*move
	episodes []*episode
	fit      float64 // from 0 to 1: the group and the move always come together
	surprise float64
}

func (m *move) canTie() bool { return m.telling() || m.procedural() }

// ties returns the ties of a group, the closest first. A group is compared with the
// rest of its own projects, since each project has commands of its own.
func (m *miner) ties(group []*episode) []tie {
	hits, projects, others := map[*move][]*episode{}, map[string]bool{}, -len(group)
	for _, e := range group {
		if key := e.session.ProjectKey; !projects[key] {
			projects[key], others = true, others+m.projects[key].episodes
		}
		for _, made := range e.moves {
			if made.canTie() {
				hits[made] = append(hits[made], e)
			}
		}
	}
	var ties []tie
	for made, episodes := range hits {
		share := ratio(len(episodes), len(group))
		if share < most || sessionsOf(episodes) < 2 {
			continue
		}
		total := 0
		for key := range projects {
			total += m.projects[key].moves[made]
		}
		// One more use elsewhere is assumed, since no move that was made is impossible.
		rate := ratio(total-len(episodes)+1, others)
		if total == len(episodes) {
			rate = ratio(1, max(others, fewestEpisodes))
		}
		if share >= leastLift*rate {
			ties = append(ties, tie{made, episodes, ratio(2*len(episodes), len(group)+total), surprise(episodes, len(group), rate)})
		}
	}
	slices.SortFunc(ties, func(a, b tie) int {
		return cmp.Or(cmp.Compare(b.fit, a.fit), cmp.Compare(b.role, a.role), byName(a.move, b.move))
	})
	return ties
}

// proves reports whether ties are more than chance explains, among so many groups.
// Moves that go together are not independent, so only the closest few count.
func proves(ties []tie, groups int) bool {
	const counted, leastFit = 3, 0.3
	sum := 0.0
	for _, t := range ties[:min(len(ties), counted)] {
		if t.fit >= leastFit {
			sum += t.surprise
		}
	}
	return sum > math.Log(float64(groups)/falseAlarms)
}

// surprise says how unlikely it is that hits are as many among tried episodes, if
// each is a hit with probability p: the negative logarithm of that chance.
//
// The first hit only names the pattern, so it proves nothing. And repeats within
// a session are not independent, so they count as one.
func surprise(hits []*episode, tried int, p float64) float64 {
	k := sessionsOf(hits)
	n := (tried*k + len(hits) - 1) / len(hits)
	return -logTail(k-1, n-1, p)
}

// logTail bounds from above the logarithm of the binomial probability of k or
// more hits in n tries. The terms after the first shrink at least geometrically.
func logTail(k, n int, p float64) float64 {
	hits, misses := float64(k), float64(n-k)
	if hits <= float64(n)*p {
		return 0
	}
	logFactorial := func(x float64) float64 { v, _ := math.Lgamma(x + 1); return v }
	first := logFactorial(hits+misses) - logFactorial(hits) - logFactorial(misses) + hits*math.Log(p) + misses*math.Log1p(-p)
	return min(first-math.Log1p(-misses*p/((hits+1)*(1-p))), 0)
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
