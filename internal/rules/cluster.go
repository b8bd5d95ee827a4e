package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// A wording is the remarks that have one gist, the most forceful first.
type wording struct {
	remarks []*remark
	gist    gist
	taken   bool     // by a rule
	met     *cluster // the last one that considered it
}

func (w *wording) best() *remark { return w.remarks[0] }

// A cluster is a directive with what repeats it. Each member resembles the centre
// itself, so no chain of likenesses can join two subjects.
type cluster struct {
	centre  *wording
	members []*wording // the centre first
	against []*wording
	score   float64
}

// statedRules returns the directives that came back in at least minSessions. It
// stops short when ctx ends.
func statedRules(ctx context.Context, remarks []remark, minSessions int) []Rule {
	wordings, passing := wordingsOf(remarks), 0
	for _, w := range wordings {
		if r := w.best(); r.directive && !r.pointed {
			passing++
		}
	}
	clusters := clustersOf(ctx, wordings)
	slices.SortStableFunc(clusters, func(a, b *cluster) int {
		x, y := a.centre.best(), b.centre.best()
		return cmp.Or(cmp.Compare(b.score, a.score), compareFitness(x, y), len(b.centre.remarks)-len(a.centre.remarks), y.Time.Compare(x.Time))
	})
	var rules []Rule
	for _, c := range clusters {
		if c.centre.taken || ctx.Err() != nil {
			continue
		}
		c.members = slices.DeleteFunc(c.members, func(w *wording) bool { return w.taken })
		if !c.stands(minSessions, passing) {
			continue
		}
		for _, w := range c.members {
			w.taken = true
		}
		rules = addRule(rules, c.rule())
	}
	return withoutRewordings(rules)
}

// withoutRewordings drops a rule that was said once if one with more evidence is on its
// subject: a quote of that has two of its rare terms.
func withoutRewordings(rules []Rule) []Rule {
	repeated := map[[2]string]bool{}
	for _, r := range rules {
		for i := 0; i < len(r.Evidence) && !r.SaidOnce; i++ {
			for _, pair := range gistOf(r.Evidence[i].Text).rarePairs() {
				repeated[pair] = true
			}
		}
	}
	return slices.DeleteFunc(rules, func(r Rule) bool {
		return r.SaidOnce && slices.ContainsFunc(r.gist.rarePairs(), func(pair [2]string) bool { return repeated[pair] })
	})
}

func (g gist) rarePairs() (pairs [][2]string) {
	for i, p := range g {
		for _, q := range g[i+1:] {
			if min(p.weight, q.weight) >= rare {
				pairs = append(pairs, [2]string{p.term, q.term})
			}
		}
	}
	return pairs
}

// compareFitness puts first the directive that reads best as a rule: a forceful one
// that says both what to do and what not, in few words.
func compareFitness(a, b *remark) int {
	return cmp.Or(b.fitness-a.fitness, cmp.Compare(b.force, a.force), len(a.rule)-len(b.rule))
}

func fitnessOf(r *remark) (n int) {
	const short = 90 // bytes: a line of a file
	for _, good := range []bool{
		r.lasts, r.pointed, r.force > speech.Hint, r.force > speech.Hint, len(r.rule) <= short, !strings.HasSuffix(r.rule, "?"),
		speech.Instructs(r.rule), r.gist.has(wanted), r.gist.has(unwanted),
	} {
		if good {
			n++
		}
	}
	return n
}

func (g gist) has(s stance) bool {
	return slices.ContainsFunc(g, func(p point) bool { return p.stance == s })
}

func wordingsOf(remarks []remark) []*wording {
	var all []*wording
	byGist := map[string]*wording{}
	for i := range remarks {
		r := &remarks[i]
		if r.rule != "" {
			r.fitness = fitnessOf(r)
		}
		key := r.key()
		if byGist[key] == nil {
			byGist[key] = &wording{gist: r.gist}
			all = append(all, byGist[key])
		}
		byGist[key].remarks = append(byGist[key].remarks, r)
	}
	for _, w := range all {
		if w.best().directive {
			slices.SortStableFunc(w.remarks, compareFitness)
		}
	}
	return all
}

func (r *remark) key() string {
	key := fmt.Append(nil, r.directive, r.pressing, r.reacts, r.recurs, r.rule == "")
	for _, p := range r.gist {
		key = append(append(key, byte(p.stance)), p.term...)
	}
	return string(key)
}

// clustersOf returns a cluster around each directive, and each norm on whose subject
// there is a complaint. It compares only wordings that share a word of some weight.
func clustersOf(ctx context.Context, wordings []*wording) []*cluster {
	holders, sore := holdersOf(wordings), map[string]bool{}
	for _, w := range wordings {
		for _, p := range w.gist {
			if w.best().recurs && p.weight >= rare {
				sore[p.term] = true
			}
		}
	}
	var all []*cluster
	for _, centre := range wordings {
		if ctx.Err() != nil {
			return nil
		}
		complained := slices.ContainsFunc(centre.gist, func(p point) bool { return sore[p.term] })
		if r := centre.best(); !r.directive && (r.rule == "" || !complained) {
			continue
		}
		c := &cluster{centre: centre, members: []*wording{centre}}
		centre.met = c
		for _, p := range centre.gist {
			own, others := centre.holding(p), holders[p.term]
			for i := range others {
				if h := &others[i]; (len(others) <= seldom || h.mayRelate(&own)) && h.met != c {
					h.met = c
					c.consider(h.wording, holders)
				}
			}
		}
		c.score = c.support().score()
		all = append(all, c)
	}
	return all
}

func (c *cluster) consider(w *wording, holders map[string][]holder) {
	switch w.best().relateTo(c.centre.gist) {
	case alike:
		c.members = append(c.members, w)
	case opposed:
		if w.best().force > speech.Hint {
			c.against = append(c.against, w)
		}
	case unrelated:
		if w.best().paraphrases(c.centre.best(), holders) {
			c.members = append(c.members, w)
		}
	}
}

// relateTo says how a remark stands to a rule. One that is no directive has to repeat
// the rule, and a single word can be there by chance.
func (r *remark) relateTo(rule gist) relation {
	if r.directive {
		return relate(r.gist, rule)
	}
	o := r.gist.overlap(rule)
	repeats := o.terms > 1 && (o.terms == len(rule) || o.heaviest >= rare && o.weight*5 >= rule.weight()*4) ||
		r.pressing && (o.rarities > 1 || o.terms > 1 && o.heaviest >= rare) && o.weight*5 >= rule.weight()*3
	if repeats && r.sides(o) {
		return alike
	}
	return unrelated
}

// sides reports whether r is on the side of a rule with which it overlaps so.
// "Move the inline styles to Tailwind" names what is forbidden beside its cure.
func (r *remark) sides(o overlap) bool {
	cures := !r.directive && o.flipped[1] == 0 && o.agreed >= rare
	return cures || !o.opposed() && (o.flipped == [2]int{} || r.gist.has(unwanted))
}

// paraphrases reports whether r says a directive in other words. People who repeat
// themselves keep the subject and change all else. A word for which the history
// has little other use shows that: with a second one, or alone if both object to it.
func (r *remark) paraphrases(directive *remark, holders map[string][]holder) bool {
	if !r.reacts || !directive.pointed {
		return false
	}
	o := r.gist.overlap(directive.gist)
	small, large := min(r.gist.weight(), directive.gist.weight()), max(r.gist.weight(), directive.gist.weight())
	if o.weight*4 < large || namesOthers(r.gist, directive.gist, o) || !r.sides(o) {
		return false
	}
	much := o.terms > 1 && o.weight*2 >= small && (r.directive || r.pressing || o.rarities > 1)
	return slices.ContainsFunc(directive.gist, func(p point) bool {
		own := gist{p}.overlap(r.gist)
		objects := p.stance == unwanted && (r.recurs || r.pointed && own.agreed > 0)
		return p.weight >= rare && own.terms > 0 && len(holders[p.term]) <= seldom && (much || objects)
	})
}

// support counts a cluster's sessions, each by the most that was said in it.
type support struct {
	firm, hinted, echoed int
	lasting              bool // one says "always" or the like
	emphatic             bool // one is meant for all later work
	recurs               bool // one says that it has come up before
	pointed              int  // sessions
	reacting             int  // sessions in which it answers something that the agent did
	phrasings            int
}

func (c *cluster) support() (s support) {
	const echo, hint, firm = 1, 2, 3
	levels, pointed, texts := map[*model.Session]int{}, map[*model.Session]bool{}, map[string]bool{}
	reacting := map[*model.Session]bool{}
	for _, w := range c.members {
		for _, r := range w.remarks {
			level := echo
			if r.directive {
				level = hint + min(int(r.force), 1)
			}
			levels[r.session], texts[r.Text] = max(levels[r.session], level), true
			if r.reacts || r.lasts {
				reacting[r.session] = true
			}
			if r.pointed {
				pointed[r.session] = true
			}
			s.recurs, s.emphatic = s.recurs || r.recurs, s.emphatic || r.lasts
			s.lasting = s.lasting || r.directive && r.force == speech.Rule
		}
	}
	var counts [firm + 1]int
	for _, level := range levels {
		counts[level]++
	}
	s.firm, s.hinted, s.echoed = counts[firm], counts[hint], counts[echo]
	s.pointed, s.reacting, s.phrasings = len(pointed), len(reacting), len(texts)
	return s
}

func (s support) score() float64 {
	const emphasis = 5 // it outranks all but the commonest failures
	score := 3*float64(s.firm) + 2*float64(s.hinted) + float64(s.echoed)
	if s.emphatic {
		score += emphasis
	}
	return score
}

// stands reports whether the evidence makes a rule. Weaker evidence needs more
// sessions and different words: repetition alone is what "commit this" has too.
func (c *cluster) stands(minSessions, passing int) bool {
	const (
		weakSessions = 3
		// Whoever asks for more sessions than this wants nothing that was said once.
		defaultSessions = 2
		// Directives that are given in passing can resemble each other by chance, and a
		// long history has many. A rule that rests on those needs one session for every
		// so many of them in the history. A hundred real sessions hold about ten.
		chance = 10
	)
	s := c.support()
	stated, all := s.firm+s.hinted, s.firm+s.hinted+s.echoed
	switch {
	case s.emphatic && minSessions <= defaultSessions:
		return true
	case all < minSessions, s.pointed < min(max(minSessions, 1), 2) && all*chance < passing:
		return false
	case stated == 1 && all > 1 && (!c.centre.best().reacts || s.reacting < 2): // it describes a task, whose subject came up again
		return false
	case stated == 1 && s.firm == 0 && s.pointed < 2 && !c.centre.gist.has(setting) && !c.centre.gist.has(unwanted): // "use the helper": but when?
		return false
	case !c.centre.best().directive: // a norm is a rule once the user is tired of stating it
		return s.recurs && all >= weakSessions && s.phrasings >= weakSessions
	case s.lasting, s.firm > 1, s.firm == 1 && (stated > 1 || minSessions <= 1), s.pointed >= weakSessions, s.pointed > 1 && s.phrasings > 1:
		return true
	}
	// Echoes count only for a subject that does not come up by itself all the time.
	specific := c.centre.gist.weight() > rare && s.echoed <= stated*2*weakSessions
	return all >= weakSessions && s.phrasings >= weakSessions && (stated > 1 || specific)
}

func (c *cluster) rule() Rule {
	var directives, echoes []Quote
	for _, w := range c.members {
		for _, r := range w.remarks {
			if r.directive || w == c.centre {
				directives = append(directives, r.Quote)
			} else {
				echoes = append(echoes, r.Quote)
			}
		}
	}
	rule := newRule(Stated, c.centre.best().rule, append(directives, echoes...))
	rule.gist, rule.score = c.centre.gist, c.support().score()
	rule.SaidOnce = len(rule.Sessions) == 1
	for _, w := range c.against {
		r := w.best()
		// Projects may differ without being in conflict.
		if slices.ContainsFunc(w.remarks, func(r *remark) bool { return slices.Contains(rule.Projects, r.session.Project) }) {
			rule.Conflicts = append(rule.Conflicts, Conflict{Text: r.Text, SessionID: r.SessionID, Message: r.Message})
		}
	}
	return rule
}

// addRule joins the two halves of one correction: "Never use floats for money.
// Use Cents." They come in the same messages, and only one of them forbids.
func addRule(rules []Rule, rule Rule) []Rule {
	const recent = 64 // the halves of a correction have like scores, so they are found near each other
	for i := max(len(rules)-recent, 0); i < len(rules); i++ {
		have := &rules[i]
		apart := slices.ContainsFunc(rule.Evidence, func(q Quote) bool {
			return !slices.ContainsFunc(have.Evidence, func(e Quote) bool { return e.session == q.session && e.Message == q.Message })
		})
		if !apart && have.gist.has(unwanted) != rule.gist.has(unwanted) {
			if rule.gist.has(unwanted) {
				have.Text, have.gist, rule.Text = rule.Text, rule.gist, have.Text
			}
			have.Text += ". " + rule.Text
			return rules
		}
	}
	return append(rules, rule)
}
