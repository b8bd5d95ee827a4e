package search

import (
	"slices"
	"strings"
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
	parted bool    // its parts follow it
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
	if len(q.words) == 0 && (q.period == nil || len(q.phrases) > 0) {
		q.words = all
	}
	return q
}

// split returns the terms of text in the order in which the index has them.
func split(text string) []word {
	var words []word
	place := 0
	for _, typed := range terms.Words(text) {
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

// quotes reports whether a term is in a quoted phrase.
func (q *query) quotes(term string) bool {
	return slices.ContainsFunc(q.phrases, func(p phrase) bool { return slices.Contains(p.terms, term) })
}
