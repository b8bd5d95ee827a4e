package skills

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/work/speech"
)

// A demand is something that the user said about how a job is to be done.
type demand struct {
	text     string
	words    []word
	sessions []*episode // one of each
	firm     bool       // saying it once is enough
}

// guidance returns what the user insisted on during a job's runs, or objected to
// right after one. A remark counts if it can be understood by itself, and either
// came up in two sessions or is firm and about the job.
func (j *job) guidance(parts []part) []string {
	const mostLines, mostRuns = 5, 200
	subject := slices.Clone(j.stems)
	for _, p := range parts {
		for _, w := range wordsOf(p.name) {
			if p.role == act || p.name == "git push" {
				subject = append(subject, w.stem)
			}
		}
	}
	var demands []*demand
	for _, e := range slices.Backward(j.runs[max(len(j.runs)-mostRuns, 0):]) {
		for _, d := range demandsIn(e, subject) {
			i := slices.IndexFunc(demands, d.repeats)
			if i < 0 {
				i, demands = len(demands), append(demands, d)
			}
			if had := demands[i]; len(had.sessions) == 0 || had.sessions[len(had.sessions)-1].session != e.session {
				had.sessions, had.firm = append(had.sessions, e), had.firm || d.firm
			}
		}
	}
	demands = slices.DeleteFunc(demands, func(d *demand) bool { return !d.firm && len(d.sessions) < 2 })
	slices.SortStableFunc(demands, func(a, b *demand) int { return len(b.sessions) - len(a.sessions) })
	var lines []string
	for _, d := range demands[:min(len(demands), mostLines)] {
		lines = append(lines, d.text)
	}
	return lines
}

func demandsIn(e *episode, subject []string) (demands []*demand) {
	messages := e.messages
	if e.next != nil && len(e.next.messages) > 0 {
		messages = append(slices.Clip(messages), e.next.messages[0])
	}
	for i, m := range messages {
		afterwards := i == len(e.messages)
		for _, w := range speech.Directives(m.text, m.declining) {
			text := speech.Instruction(w.Text)
			if w.ForNow || !speech.StandsAlone(text) {
				continue
			}
			d := &demand{text: portable(text, e.session), words: wordsOf(text)}
			concerns := slices.ContainsFunc(d.words, func(w word) bool { return slices.Contains(subject, w.stem) })
			d.firm = concerns && (speech.Lasts(w) || m.declining && w.Force > speech.Hint || speech.IsCorrection(m.text))
			d.words = slices.DeleteFunc(d.words, func(w word) bool { return among("always never", w.text) || vagueVerbs(w.text) })
			if len(d.words) > 1 && (concerns || !afterwards) {
				demands = append(demands, d)
			}
		}
	}
	return demands
}

// repeats reports whether two demands have most of their words in common.
func (d *demand) repeats(other *demand) bool {
	shared := countFunc(d.words, func(w word) bool { return hasStem(other.words, w.stem) })
	return strings.EqualFold(d.text, other.text) || shared > 1 && ratio(shared, max(len(d.words), len(other.words))) > most
}

// companions returns what the user has often asked for right after the job, other than
// to commit and the like, and other than the steps that the job has anyway.
func (j *job) companions(parts []part) (texts []string) {
	const mostLines, share, longest = 2, 6, 80 // one session in so many; bytes
	done := slices.Clone(j.stems)
	for _, p := range parts {
		for _, w := range wordsOf(p.name) {
			done = append(done, w.stem)
		}
	}
	subjects, wordings := votes{}, map[string]string{}
	for _, e := range j.runs {
		for _, a := range e.asks[slices.IndexFunc(e.asks, func(a *ask) bool { return a.job != nil && a.job.id == j.id })+1:] {
			stems := a.singles()
			isOwn := among("commit push", a.verb) || slices.ContainsFunc(stems, func(stem string) bool { return slices.Contains(done, stem) })
			if !a.orders() || a.job != nil && a.job.id == j.id || isOwn || len(a.text) > longest || hasDigit(a.text) || !speech.StandsAlone(a.text) {
				continue
			}
			for _, stem := range stems {
				if subjects.add(stem, e.session); wordings[stem] == "" || len(a.text) < len(wordings[stem]) {
					wordings[stem] = a.text
				}
			}
		}
	}
	for _, stem := range subjects.atLeast(max(sessionsOf(j.runs)/share, 2)) {
		texts = appendNew(texts, wordings[stem])
	}
	return texts[:min(len(texts), mostLines)]
}
