package skills

import (
	"slices"
)

// compare sets the action from the installed skill that covers most of c.
func (c *Candidate) compare(installed []*skill) {
	const partly, wholly = 0.5, 0.8
	c.Action = Create
	top := 0.0
	for _, s := range installed {
		if !slices.ContainsFunc(c.job.runs, func(e *episode) bool { return s.serves(e.session) }) {
			continue
		}
		cover := c.coveredBy(s)
		if s.Name == c.Name || s.candidate() == c.ID || slices.Contains(c.Steps, skillPrefix+s.Name) {
			cover = max(cover, partly)
		}
		if cover >= partly && cover > top {
			c.Action, c.Installed, top = Update, s.Name, cover
		}
	}
	if top >= wholly {
		c.Action = Skip
	}
}

// coveredBy says from 0 to 1 how much of c a skill holds. Its steps count if the
// skill is about the same thing, or if they are too many to be there by chance.
// A skill that is about the same thing and lacks the steps is half of it.
func (c *Candidate) coveredBy(s *skill) float64 {
	const manySteps = 3
	keys := keyMoves(c.parts)
	steps := countFunc(keys, s.mentions)
	words := wordsOf(c.Name)
	if len(words) > 2 && isVerb(words[0].text) {
		words = words[1:] // verbs have too many synonyms
	}
	topic := ratio(countFunc(words, func(w word) bool { return hasStem(s.about, w.stem) }), len(words))
	if topic > 0 && steps == len(keys) || steps >= manySteps || len(c.job.asks) == 0 && steps > 1 {
		return ratio(steps, len(keys))
	}
	return (topic + ratio(steps, len(keys))) / 2 * min(1, 2*topic)
}
