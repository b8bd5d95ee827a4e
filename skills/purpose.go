package skills

import (
	"maps"
	"slices"
	"strings"
)

// A purpose is what an installed skill is for, in the terms of one history.
type purpose struct {
	skill *skill
	title []word          // of its name
	about []word          // those of its description that few requests have
	moves []*move         // the telling commands and tools that it mentions and that were used
	made  map[string]bool // all moves of the history, by name
}

// recognise takes how often each move was made, and each stem said.
func recognise(s *skill, made tally, said map[string]int) purpose {
	const rare = 0.25 // a word in more requests than that singles out none
	w := purpose{skill: s, title: wordsOf(s.Name), made: map[string]bool{}}
	w.about = slices.DeleteFunc(slices.Clone(s.about), func(of word) bool { return ratio(said[of.stem], max(made.episodes, fewestEpisodes)) >= rare })
	for m := range made.moves {
		if w.made[m.name] = true; m.telling() && !m.edits() && s.mentions(m) {
			w.moves = append(w.moves, m)
		}
	}
	return w
}

// matches reports whether an episode did the skill's work: its request names the
// skill's subject, or it ran the skill's commands, or it did some of both.
func (w purpose) matches(e *episode) bool {
	const manyWords = 3
	if len(e.steps) == 0 {
		return false
	}
	said := func(of word) bool { return e.says(of.stem) }
	named, described, ran := countFunc(w.title, said), countFunc(w.about, said), countFunc(w.moves, e.has)
	switch {
	case ran > 0 && (named > 0 || described > 1), ran > 1 && ratio(ran, len(w.moves)) > most:
		return true
	case named > 1 && named == len(w.title):
		return true
	}
	return named > 0 && described >= manyWords && ratio(described, len(wordsOf(e.request))) >= most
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
	counts := tallyOf(used).moves
	for _, m := range slices.SortedFunc(maps.Keys(counts), byName) {
		if named > 0 && m.role == act && !m.edits() && counts[m] >= fewestRuns && ratio(counts[m], len(used)) > most && !w.skill.mentions(m) {
			unlisted = append(unlisted, m.name)
		}
	}
	return stale, unlisted
}
