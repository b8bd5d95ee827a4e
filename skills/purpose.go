package skills

import (
	"maps"
	"slices"
	"strings"
)

// A purpose is what an installed skill is for, in the terms of one history.
type purpose struct {
	skill  *skill
	title  []word          // of its name
	moves  []*move         // the telling ones that it mentions and that were made
	made   map[string]bool // all moves of the history, by name
	common *tally
}

func recognise(s *skill, common *tally) purpose {
	var lex lexicon
	w := purpose{skill: s, title: lex.words(s.Name, requestWords), made: map[string]bool{}, common: common}
	for m := range w.common.moves {
		w.made[m.name] = true
		if m.telling() && s.mentions(m) {
			w.moves = append(w.moves, m)
		}
	}
	return w
}

// matches reports whether an episode did the skill's work: its request names the
// skill's subject, or it ran the skill's commands, or it did some of both.
func (w purpose) matches(e *episode) bool {
	const rare, manyWords = 0.25, 3 // a word in more requests than that singles out none
	if e.from == e.to {
		return false
	}
	said := func(of word) bool { return hasStem(e.words, of.stem) }
	named := countFunc(w.title, said)
	described := countFunc(w.skill.about, func(of word) bool { return said(of) && w.common.wordRate(of.stem) < rare })
	ran := countFunc(w.moves, run{place{session: e.session}, e.from, e.to}.has)
	switch {
	case ran > 0 && (named > 0 || described > 1), ran > 1 && ratio(ran, len(w.moves)) >= most:
		return true
	case named > 1 && named == len(w.title):
		return true
	}
	return named > 0 && described >= manyWords && ratio(described, len(e.words)) >= most
}

// drift compares a skill's text with what its uses did. A skill may list commands
// for rare cases, so they are stale only if half of them are never run.
func (w purpose) drift(used []*episode) (stale, unlisted []string) {
	if len(used) < fewestRuns {
		return nil, nil
	}
	named := 0
	for _, signature := range w.skill.commands {
		// One word in code is more often a name than a command.
		if strings.Contains(signature, " ") || strings.HasPrefix(signature, "./") {
			if classify(signature).role == noise {
				continue
			}
			if named++; !w.made[signature] {
				stale = append(stale, signature)
			}
		}
	}
	if 2*len(stale) < named {
		stale = nil
	}
	counts := map[*move]int{}
	for _, e := range used {
		var seen []*move
		for _, s := range e.steps() {
			seen = appendNew(seen, s.move)
		}
		for _, m := range seen {
			counts[m]++
		}
	}
	for _, m := range slices.SortedFunc(maps.Keys(counts), byName) {
		if named > 0 && m.role == act && counts[m] >= fewestRuns && ratio(counts[m], len(used)) >= most && !w.skill.mentions(m) {
			unlisted = append(unlisted, m.name)
		}
	}
	return stale, unlisted
}
