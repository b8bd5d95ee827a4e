package skills

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/terms"
)

// taskVerbs are the words that can open a name.
const taskVerbs = "add address analyze answer apply audit backfill benchmark bootstrap build bump clean configure convert " +
	"create cut debug deploy diagnose export file fix generate handle import inspect install investigate migrate open prepare " +
	"profile promote provision prune publish raise rebase rebuild refresh regenerate release remove renew reply reproduce rerun " +
	"reset resolve respond restart restore retry revert review roll rotate run scaffold seed set ship start sync translate " +
	"triage update upgrade upload verify write"

// alsoNouns are the task verbs that name a thing which can fail.
const alsoNouns = "audit backfill benchmark build deploy export file import install release run sync update upgrade upload"

// symptoms say what is wrong with a thing. Whoever reports one wants it fixed.
const symptoms = "failing failed broken red flaky"

// name says what t does: in the words of its requests, or else of its commands.
func (m *miner) name(t *task, parts []part) string {
	words := m.askedName(t, parts)
	if len(words) < 2 {
		for _, w := range commandName(parts) {
			if !slices.Contains(words, w) {
				words = append(words, w)
			}
		}
	}
	for len(strings.Join(words, "-")) > longestName {
		words = words[:len(words)-1]
	}
	return cmp.Or(strings.Join(words, "-"), t.id)
}

// askedName is a verb and the phrase that the requests have in common.
func (m *miner) askedName(t *task, parts []part) []string {
	if len(t.cues) == 0 {
		return nil
	}
	cues := slices.DeleteFunc(m.cues(placesOf(t.runs)), func(c cue) bool {
		says := func(p part) bool { return p.says(c.stem) }
		i := slices.IndexFunc(parts, says) // "commit and push" comes with any request
		return !validName(c.stem) || i >= 0 && parts[i].role == routine && countFunc(parts, says) == 1
	})
	if len(cues) == 0 {
		return nil
	}
	lead := subject(cues, t.anchor)
	return imperative(lead.places, phrase(lead, cues))
}

// phrase returns the stems that people say with lead, in the order in which they do.
func phrase(lead cue, cues []cue) []string {
	const mostWords, leastShare = 3, 0.3
	slices.SortStableFunc(cues, func(a, b cue) int {
		return cmp.Or(cmp.Compare(b.fit*b.surprise, a.fit*a.surprise), precedence(lead.places, a.stem, b.stem))
	})
	stems := []string{lead.stem}
	for _, adjacent := range []bool{true, false, true} { // a lone word takes a partner from further off
		for _, c := range cues {
			said := saying(lead.places, c.stem)
			n := sessionsOf(said)
			if slices.Contains(stems, c.stem) || len(stems) == mostWords || n < 2 || ratio(n, sessionsOf(lead.places)) < leastShare {
				continue
			}
			if adjacent && adjoins(said, c.stem, stems) || !adjacent && len(stems) == 1 {
				stems = append(stems, c.stem)
			}
		}
	}
	slices.SortStableFunc(stems, func(a, b string) int { return precedence(lead.places, a, b) })
	return stems
}

// imperative spells stems as the requests at places do, with a verb in front.
func imperative(places []place, stems []string) []string {
	words := make([]string, len(stems))
	for i, stem := range stems {
		words[i] = spelling(places, stem)
	}
	if name := cure(words); name != nil {
		return name
	}
	if last := len(words) - 1; among(taskVerbs, words[last]) && !among(taskVerbs, words[0]) {
		return append(words[last:], words[:last]...) // "conflicts, fix them"
	}
	if verb, times := verbBefore(places, stems); !among(taskVerbs, words[0]) || times > 1 {
		words = slices.Insert(words, 0, verb)
	}
	return slices.DeleteFunc(words, func(w string) bool { return !validName(w) })
}

// cure names the fix for words that report a symptom: "build failing" gives
// "fix failing build". It is nil if they report none, or ask for something else,
// as "restart failed jobs" does.
func cure(words []string) []string {
	words = slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "fix" || !validName(w) })
	i := slices.IndexFunc(words, func(w string) bool { return among(symptoms, w) })
	if i < 0 || len(words) < 2 || among(taskVerbs, words[0]) && !among(alsoNouns, words[0]) {
		return nil
	}
	return slices.Concat([]string{"fix", words[i]}, words[:i], words[i+1:])
}

// subject picks the word around which a name is built: the best cue, or the
// anchor's own word if that is said more often. Of equals, the first said wins.
func subject(cues []cue, anchor *move) cue {
	best := cues[0]
	for _, c := range cues[1:] {
		if anchor.says(c.stem) && len(c.places) > len(best.places) {
			return c
		}
		if c.fit == best.fit && c.surprise == best.surprise && precedence(c.places, c.stem, best.stem) < 0 {
			best = c
		}
	}
	return best
}

// adjoins reports whether half the requests at places have a word right beside
// one of the others.
func adjoins(places []place, stem string, others []string) bool {
	return len(places) <= 2*countFunc(places, func(p place) bool {
		e := p.episode()
		text, at := terms.Fold(e.request), wordAt(p, stem)
		own := e.words[at].text
		return slices.ContainsFunc(e.words[max(at-1, 0):min(at+2, len(e.words))], func(w word) bool {
			return slices.Contains(others, w.stem) && (strings.Contains(text, own+" "+w.text) || strings.Contains(text, w.text+" "+own))
		})
	})
}

func saying(places []place, stem string) []place {
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool { return !hasStem(p.episode().words, stem) })
}

func wordAt(p place, stem string) int {
	return slices.IndexFunc(p.episode().words, func(w word) bool { return w.stem == stem })
}

// precedence is negative if people say a before b.
func precedence(places []place, a, b string) (sum int) {
	for _, p := range places {
		if i, j := wordAt(p, a), wordAt(p, b); i >= 0 && j >= 0 {
			sum += cmp.Compare(i, j)
		}
	}
	return sum
}

func spelling(places []place, stem string) string {
	counts := map[string]int{}
	for _, p := range saying(places, stem) {
		counts[p.episode().words[wordAt(p, stem)].text]++
	}
	gerund := func(w string) int { return len(w) - len(strings.TrimSuffix(w, "ing")) }
	// Of equals, a noun reads better in a name than "translating".
	return slices.MaxFunc(ranked(counts), func(a, b string) int {
		return cmp.Or(counts[a]-counts[b], gerund(b)-gerund(a))
	})
}

// verbBefore returns the verb that most often comes just before the stems, and
// how often it does.
func verbBefore(places []place, stems []string) (verb string, times int) {
	counts := map[string]int{}
	for _, p := range places {
		words := p.episode().words
		at := slices.IndexFunc(words, func(w word) bool { return slices.Contains(stems, w.stem) })
		for _, w := range words[max(at-2, 0):max(at, 0)] {
			if among(taskVerbs, w.text) {
				counts[w.text]++
			}
		}
	}
	if len(counts) == 0 {
		return "handle", 0
	}
	verb = ranked(counts)[0]
	return verb, counts[verb]
}

// commandName joins the first and the last of the parts that tell most.
func commandName(parts []part) []string {
	const filler = "npm pnpm yarn bun mise make just task run exec python node api x repos server"
	top := slices.MaxFunc(parts, func(a, b part) int { return cmp.Compare(a.role, b.role) }).role
	parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.role < top })
	var words []string
	for _, p := range []part{parts[0], parts[len(parts)-1]} {
		name := p.name
		if ext := path.Ext(name); ext != "" && !strings.Contains(ext, " ") {
			name = strings.TrimSuffix(path.Base(name), ext) // a script
		}
		own := slices.DeleteFunc(nameWords(name), func(w string) bool { return len(w) == 1 || among(filler, w) || !validName(w) })
		words = append(words, own[:min(len(own), 3)]...)
	}
	return words
}
