package search

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/text/dates"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// A query is what the user typed, taken apart. No text is a syntax error: only
// a pair of double quotes means anything, and all other punctuation is a space.
type query struct {
	words   []word
	phrases []phrase // each must be there, as it stands
	period  *period
}

// A word is a word of the query, or a part of an identifier in it.
type word struct {
	text   string // as typed
	term   string
	place  int     // among the query's terms, stop words included
	weight float64 // 1, or less for a part or a guess
	whole  bool    // it was typed as a word of its own
	filler bool    // it could be in any question
	parted bool    // its parts follow it
	// run is set for a version or an id, such as 0.4.4: the terms that the index
	// has in its place, which must stand in a row.
	run []string
}

// indexed returns the terms under which the index has the word.
func (w *word) indexed() []string {
	if w.run != nil {
		return w.run
	}
	return []string{w.term}
}

func parse(text string, now time.Time, hasSessions func(*period) bool) query {
	var q query
	text = strings.NewReplacer("“", `"`, "”", `"`).Replace(text)
	pieces := strings.Split(text, `"`)
	for i := range pieces {
		if quoted := i%2 == 1 && i < len(pieces)-1; quoted {
			if p := newPhrase(pieces[i]); len(p.words) > 0 {
				q.phrases = append(q.phrases, p)
			}
		} else if span, date, rest := dates.Cut(pieces[i], now); date != "" && q.period == nil && hasSessions(&period{span, date}) {
			q.period, pieces[i] = &period{span, date}, rest
		}
	}
	all := split(strings.Join(pieces, " "))
	q.words = slices.DeleteFunc(slices.Clone(all), func(w word) bool { return prose.IsStop(terms.Fold(w.text)) })
	for i, w := range q.words {
		if prose.IsFiller(terms.Fold(w.text)) || aboutAsking(w.term) {
			q.words[i].weight, q.words[i].filler = min(w.weight, fillerWeight), true
		}
	}
	if len(q.words) == 0 && (q.period == nil || len(q.phrases) > 0) {
		q.words = all
	}
	return q
}

// aboutAsking has the terms that people use of the history, and not of its subject.
var aboutAsking = prose.NewList(`session find decid discuss rememb recal`)

// numbered matches a version, an address or an id: pieces with dots or dashes between them.
var numbered = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[vV]?\d+(?:\.\d+)+|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4,12}){4}|[A-Z]{2,}(?:-\d+)+)\b`)
})

// split returns the terms of text in the order in which the index has them.
func split(text string) []word {
	var words []word
	place, done := 0, 0
	for start, typed := range terms.Words(text) {
		if start < done {
			continue
		}
		if w, ok := numberAt(text[start:], typed); ok {
			w.place = place
			words, place, done = append(words, w), place+len(w.run), start+len(w.text)
			continue
		}
		list, parts := terms.Of(typed), terms.Parts(typed)
		first, _ := utf8.DecodeRuneInString(typed)
		for i, term := range list {
			w := word{text: typed, term: term, place: place + i, weight: 1}
			switch inParts := i - (len(list) - len(parts)); {
			case terms.Unspaced(first):
				if w.text = term; len(list) > 1 && utf8.RuneCountInString(term) == 1 {
					continue // the pairs say more
				}
			case len(parts) > 1 && inParts >= 0:
				w.text, w.weight = parts[inParts], partWeight
			default:
				w.whole, w.parted = true, len(parts) > 1
			}
			words = append(words, w)
		}
		place += len(list)
	}
	return words
}

// numberAt returns the version or id that text opens with. first is its first word.
func numberAt(text, first string) (w word, found bool) {
	if rest := text[len(first):]; !strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "-") {
		return w, false
	}
	typed := numbered().FindString(text)
	for _, piece := range terms.Words(typed) {
		w.run = append(w.run, terms.Of(piece)...)
	}
	w.text, w.term, w.weight, w.whole = typed, strings.ToLower(typed), 1, true
	if strings.Contains(typed, ".") {
		w.term = strings.TrimPrefix(w.term, "v")
	}
	return w, len(w.run) > 1
}

// quotes reports whether a term is in a quoted phrase.
func (q *query) quotes(term string) bool {
	return slices.ContainsFunc(q.phrases, func(p phrase) bool { return slices.Contains(p.terms, term) })
}
