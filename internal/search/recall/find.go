package recall

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/snippet"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/model"
)

const (
	// around is how many bytes of a long text are shown on each side of a match.
	around = 300
	// wholeBytes is the size up to which a text is shown whole.
	wholeBytes = 1200
	// step is how many events are in memory at once.
	step = 2000
)

// A query is matched as text, in any letter case.
type query struct {
	phrase string
	words  []string // as typed
	stems  []string // what a text must hold for each
}

func parse(text string) query {
	q := query{phrase: lower(strings.Trim(text, " \t\n\"'"))}
	for _, word := range terms.Words(text) {
		stem := lower(word)
		// "retries" has the stem "retri", and should find "retry".
		if root := strings.TrimSuffix(terms.Stem(stem), "i"); len(root) > 3 && strings.HasPrefix(stem, root) {
			stem = root
		}
		if !slices.Contains(q.stems, stem) {
			q.words, q.stems = append(q.words, word), append(q.stems, stem)
		}
	}
	if len(q.stems) == 0 { // only punctuation
		q.words, q.stems = []string{q.phrase}, []string{q.phrase}
	}
	return q
}

// lower changes no byte's place, so that a match has the same offset in s.
func lower(s string) string {
	return strings.Map(func(r rune) rune {
		if l := unicode.ToLower(r); utf8.RuneLen(l) == utf8.RuneLen(r) {
			return l
		}
		return r
	}, s)
}

// A match is an event that holds some of a query.
type match struct {
	Hit
	held   []bool // by word
	near   []bool // also in the part that is shown
	phrase bool
	order  int
	score  float64
}

// Find returns the events of a session, or of one of its subagents, that best
// match a query. A limit of zero means all.
func Find(ctx context.Context, ix *index.Index, s model.Session, subagent, text string, limit int) (Result, error) {
	threads := []string{subagent}
	if subagent == "" && s.Subagents > 0 {
		t, err := ix.Transcript(ctx, s, 0)
		if err != nil {
			return Result{}, err
		}
		for _, thread := range t.Threads[1:] {
			threads = append(threads, thread.Subagent)
		}
	}
	q := parse(text)
	var matches []match
	for _, name := range threads {
		for from, length := 0, 1; from < length; from += step {
			thread, n, err := ix.Page(ctx, s, index.Page{Subagent: name, From: from, Count: step}, index.Prose|index.Inputs|index.Outputs)
			if err != nil {
				return Result{}, err
			}
			length = n
			for i := range thread.Events {
				if m, ok := q.match(&thread.Events[i], thread.Subagent); ok {
					m.order = len(matches)
					matches = append(matches, m)
				}
			}
		}
	}
	return q.rank(s, matches, limit), nil
}

func (q *query) match(e *model.Event, subagent string) (match, bool) {
	if e.Echo && e.Kind != model.User {
		return match{}, false
	}
	m := match{Hit: hitOf(e, subagent), held: make([]bool, len(q.stems))}
	text, subject := lower(m.Text), lower(m.Subject)
	if m.Outcome == model.Failed {
		subject += "\n" + string(model.Failed)
	}
	for i, stem := range q.stems {
		m.held[i] = strings.Contains(text, stem) || strings.Contains(subject, stem)
	}
	if !slices.Contains(m.held, true) {
		return match{}, false
	}
	m.phrase = strings.Contains(text, q.phrase) || strings.Contains(subject, q.phrase)
	switch at, found := q.focus(text); {
	case !found && e.Call != nil && e.Call.Action == model.Shell: // the command matched: show how it ended
		m.cut(m.Size-around, m.Size)
	case !found:
		m.Text, m.Size = m.Subject, len(m.Subject)
	case m.Size > wholeBytes:
		m.cut(at[0], at[1])
	}
	m.Text = strings.Clone(m.Text)
	shown := lower(m.Text) + "\n" + subject
	for _, stem := range q.stems {
		m.near = append(m.near, strings.Contains(shown, stem))
	}
	return m, true
}

// focus returns the part of text to show: that with the phrase, or else with the most words.
func (q *query) focus(text string) (_ snippet.Span, found bool) {
	const tries = 20 // places of each word
	if at := strings.Index(text, q.phrase); at >= 0 {
		return snippet.Around(text, snippet.Span{at, at + len(q.phrase)}, 2*around+len(q.phrase)), true
	}
	var marks []snippet.Mark
	var weights []float64
	for word, stem := range q.stems[:min(len(q.stems), terms.MaxSet)] {
		weights = append(weights, float64(len(stem)))
		for try, from := 0, 0; try < tries && strings.Contains(text[from:], stem); try++ {
			at := from + strings.Index(text[from:], stem)
			from = at + len(stem)
			marks = append(marks, snippet.Mark{Span: snippet.Span{at, from}, Terms: 1 << word})
		}
	}
	slices.SortFunc(marks, func(a, b snippet.Mark) int { return a.Span[0] - b.Span[0] })
	return snippet.Choose(text, marks, weights, 2*around), len(marks) > 0
}

// rank puts first the events with the whole phrase, then those with the rarest
// words, then the user's own, and then the later ones.
func (q *query) rank(s model.Session, matches []match, limit int) Result {
	holders := make([]int, len(q.stems))
	for i := range matches {
		for word, held := range matches[i].held {
			if held {
				holders[word]++
			}
		}
	}
	for i := range matches {
		m := &matches[i]
		for word, held := range m.held {
			rarity := math.Log1p(float64(len(matches)) / float64(max(holders[word], 1)))
			if m.near[word] {
				m.score += rarity
			} else if held { // a long text holds many words by chance
				m.score += rarity / 3
			}
		}
		if m.phrase && q.phrase != lower(q.words[0]) { // it is more than a word, as "./sync" is
			m.score *= 2
		}
		m.score *= m.weight()
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(b.score, a.score), b.order-a.order) })

	result := Result{SessionID: s.ID, Source: s.Source, Matches: len(matches)}
	for i := range matches[:min(cmp.Or(limit, len(matches)), len(matches))] {
		result.Hits = append(result.Hits, matches[i].Hit)
	}
	for word := range q.words {
		if len(matches) > 0 && !matches[0].held[word] {
			result.Missing = append(result.Missing, q.words[word])
		}
	}
	return result
}

// weight prefers an original to its retelling. It is too slight to outweigh a word.
func (m *match) weight() float64 {
	switch {
	case m.Kind == model.User:
		return 1.1
	case m.Kind == model.Compaction, m.Kind == model.Injected, m.Kind == model.Thinking, m.Subagent != "":
		return 0.9
	}
	return 1
}
