package blame

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// Reason returns the sentence in which the agent best says why it wrote the lines,
// and its message. It returns nil if the agent said nothing about them.
//
// A sentence counts by the words that it shares with the lines and the file's name,
// by giving a cause, and by how closely it precedes the edit.
func (f *Finding) Reason() (said *work.Step, sentence string) {
	const least = 2
	about := subjectWords(strings.Join(f.texts[:min(len(f.texts), mostProbes)], "\n") + " " + strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)))
	best, severalFiles := least-0.5, len(f.Work.FilesEdited) > 1
	for distance, st := range f.remarks() {
		for _, candidate := range speech.Sentences(speech.Prose(f.Work.Text(st))) {
			if st.At > f.Edit.At && severalFiles && !f.isNamedIn(candidate) { // the report may be about another
				continue
			}
			if score := weigh(candidate, about) - 0.4*float64(distance); score > best {
				said, sentence, best = st, candidate, score
			}
		}
	}
	return said, sentence
}

// isNamedIn reports whether a sentence names the finding's file, or quotes code from its lines.
func (f *Finding) isNamedIn(sentence string) bool {
	const shortestQuote = 4
	for i, quoted := range strings.Split(sentence, "`") {
		holds := func(line string) bool { return strings.Contains(line, strings.TrimSuffix(quoted, "()")) }
		if i%2 == 1 && len(quoted) >= shortestQuote && slices.ContainsFunc(f.texts, holds) {
			return true
		}
	}
	return strings.Contains(sentence, path.Base(f.Path))
}

// remarks returns the agent's last few messages before the edit, the nearest first,
// with the one that concludes the work in second place.
func (f *Finding) remarks() []*work.Step {
	const most = 6
	var all []*work.Step
	request := f.Work.RequestOf(f.Edit)
	for at := f.Edit.At - 1; at >= request.Steps[0].At && len(all) < most; at-- {
		if st := &f.Work.Steps[at]; st.Kind == model.Assistant && !st.Echo && (st.Subagent == f.Edit.Subagent || st.Subagent == "") {
			all = append(all, st)
		}
	}
	if conclusion := request.Conclusion(); conclusion != nil {
		all = slices.Insert(all, min(1, len(all)), conclusion)
	}
	return all
}

func weigh(sentence string, about map[string]bool) float64 {
	const fewestWords, mostShared = 6, 4
	if len(strings.Fields(sentence)) < fewestWords || strings.HasSuffix(sentence, "?") || strings.HasPrefix(sentence, "|") {
		return 0
	}
	shared := 0
	for word := range subjectWords(sentence) {
		if about[word] {
			shared++
		}
	}
	score := float64(min(shared, mostShared))
	if speech.GivesReason(sentence) {
		score += 1.5
	}
	if speech.IsIntention(sentence) {
		score--
	}
	return score
}

// subjectWords returns the terms of a text, with the parts of its identifiers.
func subjectWords(text string) map[string]bool {
	const shortest = 3
	words := map[string]bool{}
	for _, word := range terms.Words(text) {
		if len(word) >= shortest && !prose.IsStop(terms.Fold(word)) {
			for _, term := range terms.Of(word) {
				words[term] = true
			}
		}
	}
	return words
}
