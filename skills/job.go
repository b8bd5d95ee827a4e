package skills

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
)

// A job is work that recurs.
type job struct {
	id       string
	distinct bool       // no other move tells it as well as its anchor
	anchor   *move      // the move that tells it best
	ordered  bool       // people ask for it in so many words, and do not only speak of its subject
	own      []*move    // those that are seldom made outside it
	stems    []string   // by which people ask for it; none for a workflow
	asks     []*ask     // in the order of history, like runs
	runs     []*episode // one for each request
}

// A miner finds the jobs of a history.
type miner struct {
	episodes []*episode // in which something was done, and not by a skill
	projects map[string]tally
	making   map[*move][]*episode
	said     concordance
	given    map[string]bool // the pairs of stems whose asks [miner.reworded] has given to a job
	jobs     []*job
}

// mine finds the jobs. embed may be nil.
func mine(ctx context.Context, episodes []*episode, embed func(string) []float32) ([]*job, error) {
	m := &miner{
		projects: map[string]tally{}, making: map[*move][]*episode{},
		said: concordance{numbers: map[string]int32{}}, given: map[string]bool{},
	}
	byProject := map[string][]*episode{}
	for _, e := range episodes {
		if len(e.steps) == 0 || e.underSkill() {
			continue
		}
		m.episodes, byProject[e.session.ProjectKey] = append(m.episodes, e), append(byProject[e.session.ProjectKey], e)
		for _, made := range e.moves {
			m.making[made], e.tells = append(m.making[made], e), e.tells || made.canTie()
		}
		for _, a := range e.asks {
			m.said.add(a)
		}
	}
	for key, own := range byProject {
		m.projects[key] = tallyOf(own)
	}
	pairs, singles := m.said.groups()
	// A word alone says least: "pr" is in every request that has to do with one.
	m.findAsked(ctx, pairs, false)
	m.findAsked(ctx, singles, true)
	if embed != nil {
		m.findByMeaning(ctx, embed)
	}
	m.findWorkflows(ctx)
	return m.jobs, ctx.Err()
}

func runsOf(asks []*ask) []*episode {
	runs := make([]*episode, len(asks))
	for i, a := range asks {
		runs[i] = a.episode
	}
	return slices.Compact(runs)
}

// findAsked makes jobs of groups of asks. The strongest group takes its asks first,
// so what is left for the others is no other wording of it.
// single says that a group has only one word in common.
func (m *miner) findAsked(ctx context.Context, groups grouping, single bool) {
	strength := map[string]float64{}
	for key, asks := range groups.promising {
		if ctx.Err() != nil {
			return
		}
		if ties := m.ties(runsOf(asks)); len(ties) > 0 {
			orders := countFunc(asks, func(a *ask) bool { return a.verb != "" })
			strength[key] = float64(sessionsOf(ties[0].episodes)) * ties[0].fit * (1 + ratio(orders, len(asks)))
		}
	}
	sizes := slices.Sorted(slices.Values(groups.sizes))
	for _, key := range ranked(strength) {
		if ctx.Err() != nil {
			return
		}
		asks := slices.DeleteFunc(slices.Clone(groups.promising[key]), func(a *ask) bool { return a.job != nil })
		runs := runsOf(asks)
		if sessionsOf(runs) < 2 {
			continue
		}
		// What is asked along with another job shows that one's steps too.
		if alone := slices.DeleteFunc(slices.Clone(runs), (*episode).claimed); sessionsOf(alone) < 2 {
			continue
		}
		ties := m.ties(runs)
		// A few of a move's many runs share a word by chance, so the fewer they are, the closer the tie must be.
		if !proves(ties, asLarge(sizes, runs)) || ties[0].fit < ratio(1, sessionsOf(ties[0].episodes)-1) {
			continue
		}
		j := &job{anchor: ties[0].move, own: closeMoves(ties), stems: sharedStems(asks), distinct: len(ties) == 1 || ties[0].fit > ties[1].fit}
		if j.ordered = areOrders(asks, !single); j.ordered || isProcedure(j.anchor, ties[1:], runs) && proves(ties, len(sizes)*len(m.making)) {
			m.adopt(j, append(asks, m.reworded(asks)...), ties)
		}
	}
}

func closeMoves(ties []tie) (moves []*move) {
	for _, t := range ties {
		if t.fit > most {
			moves = append(moves, t.move)
		}
	}
	return moves
}

// areOrders reports whether asks tell the agent to do one thing. A phrase such as
// "merge conflicts" is often said without its verb, but a single noun needs one.
func areOrders(asks []*ask, phrase bool) bool {
	const leastShare = 0.4
	verbs, orders := votes{}, votes{}
	for _, a := range asks {
		if a.verb != "" {
			verbs.add(stemOf(a.verb), a.session)
			orders.add("", a.session)
		}
	}
	if phrase {
		return len(orders[""]) > 1
	}
	return len(verbs.atLeast(int(math.Ceil(leastShare*float64(sessionsOf(runsOf(asks))))))) > 0
}

// asLarge counts the groups that had as good a chance as runs: the many small ones had not.
func asLarge(sizes []int, runs []*episode) int {
	smaller, _ := slices.BinarySearch(sizes, sessionsOf(runs))
	return len(sizes) - smaller
}

// reworded returns the other asks with a pair of words that most of these have.
// Agents do one job in several ways, and those need not share a step.
func (m *miner) reworded(asks []*ask) (others []*ask) {
	counts := map[string]int{}
	for _, a := range asks {
		for i, w := range a.words {
			for _, other := range a.words[:i] {
				counts[min(w.stem, other.stem)+" "+max(w.stem, other.stem)]++
			}
		}
	}
	for _, pair := range ranked(counts) {
		if ratio(counts[pair], len(asks)) <= most {
			break
		}
		if m.given[pair] {
			continue
		}
		m.given[pair] = true
		first, second, _ := strings.Cut(pair, " ")
		if both := m.said.saying(first, second); sessionsOf(runsOf(both)) > 1 {
			others = append(others, both...)
		}
	}
	return others
}

func (e *episode) claimed() bool {
	return slices.ContainsFunc(e.asks, func(a *ask) bool { return a.job != nil })
}

// sharedStems returns the words that most asks have, other than vague verbs.
func sharedStems(asks []*ask) []string {
	counts := map[string]int{}
	for _, a := range asks {
		for _, stem := range a.singles() {
			counts[stem]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return ratio(n, len(asks)) <= most })
	return ranked(counts)
}

// adopt makes j a job, or gives its asks to the one that it is another wording of.
// Other asks join if they have one of its words and led to its anchor.
func (m *miner) adopt(j *job, asks []*ask, ties []tie) {
	original := slices.IndexFunc(m.jobs, func(other *job) bool {
		alike := slices.ContainsFunc(j.stems, func(stem string) bool { return slices.Contains(other.stems, stem) })
		return other.anchor == j.anchor && (alike || j.anchor.role == act) ||
			alike && slices.ContainsFunc(ties, func(t tie) bool { return t.move == other.anchor })
	})
	stems := j.stems
	if original >= 0 {
		j = m.jobs[original]
	} else {
		m.jobs = append(m.jobs, j)
	}
	for _, e := range m.making[j.anchor] {
		for _, a := range e.asks {
			if a.job == nil && a.mentions(stems) && !slices.ContainsFunc(e.asks, func(other *ask) bool { return other.job == j }) {
				a.job, j.asks = j, append(j.asks, a)
			}
		}
	}
	j.take(asks)
}

// take adds the asks that no job has yet.
func (j *job) take(asks []*ask) {
	for _, a := range asks {
		if a.job == nil {
			a.job, j.asks = j, append(j.asks, a)
		}
	}
	slices.SortStableFunc(j.asks, func(a, b *ask) int {
		return cmp.Or(a.session.Started.Compare(b.session.Started), cmp.Compare(a.session.ID, b.session.ID), a.first-b.first)
	})
	j.runs = runsOf(j.asks)
}

// mentions reports whether a has one of the stems, also within "releasenotes". An
// order for something else, as "close the PR" is beside "open a PR", does not.
func (a *ask) mentions(stems []string) bool {
	const distinct = 5 // letters that are not found in other words by chance
	if tellingVerbs(a.verb) && !slices.Contains(stems, stemOf(a.verb)) && len(stems) < 2 {
		return false
	}
	return slices.ContainsFunc(a.words, func(w word) bool {
		return slices.ContainsFunc(stems, func(stem string) bool {
			return w.stem == stem || len(stem) >= distinct && strings.HasPrefix(w.stem, stem)
		})
	})
}

// findWorkflows makes jobs of commands that keep each other company, where no
// request explains them.
func (m *miner) findWorkflows(ctx context.Context) {
	const habit, fewestForHabits = 0.6, 10 // what most sessions do unasked belongs in an instruction file
	counts, taken := map[*move]int{}, map[*move]bool{}
	for made, episodes := range m.making {
		if n := sessionsOf(episodes); made.specialAct() && n > 1 {
			counts[made] = n
		}
	}
	for _, j := range m.jobs {
		for _, made := range j.own {
			taken[made] = true
		}
	}
	all := sessionsOf(m.episodes)
	for _, anchor := range commonest(counts) {
		runs := slices.DeleteFunc(slices.Clone(m.making[anchor]), func(e *episode) bool { return e.claimed() || len(e.uses) > 0 })
		isHabit := all >= fewestForHabits && ratio(counts[anchor], all) > habit
		if ctx.Err() != nil || taken[anchor] || isHabit || sessionsOf(runs) < 2 || ratio(len(runs), len(m.making[anchor])) < most {
			continue
		}
		ties := slices.DeleteFunc(m.ties(runs), func(t tie) bool { return t.move == anchor || t.fit <= most || taken[t.move] })
		tried := len(counts)
		if len(ties) == 1 { // any two moves might have met
			tried *= len(counts) - 1
		}
		if proves(ties, max(tried, 1)) && isProcedure(anchor, ties, runs) {
			m.jobs, taken[anchor] = append(m.jobs, &job{anchor: anchor, own: append(closeMoves(ties), anchor), runs: runs}), true
			for _, t := range ties {
				taken[t.move] = true
			}
		}
	}
}

// isProcedure reports whether most runs make an anchor and the acts that are tied to
// it in one go, and in one order. The tools of one MCP server explain themselves.
func isProcedure(anchor *move, ties []tie, runs []*episode) bool {
	const stepsPerAct = 3
	acts := []*move{anchor}
	for _, t := range ties {
		if t.procedural() && t.fit > most {
			acts = append(acts, t.move)
		}
	}
	orders := map[string]int{}
	for _, e := range runs {
		slices.SortFunc(acts, func(a, b *move) int { return a.position(e) - b.position(e) })
		if first, last := acts[0].position(e), acts[len(acts)-1].position(e); first >= 0 && last-first <= stepsPerAct*len(acts) {
			orders[acts[0].name+"\n"+acts[len(acts)-1].name]++
		}
	}
	server := anchor.name[:strings.LastIndex(anchor.name, "__")+1]
	oneServer := server != "" && !slices.ContainsFunc(acts, func(m *move) bool { return !strings.HasPrefix(m.name, server) })
	return len(acts) > 1 && !oneServer && len(orders) > 0 && ratio(orders[ranked(orders)[0]], len(runs)) > most
}
