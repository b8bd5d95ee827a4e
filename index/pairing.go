package index

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/model"
)

// Few agents give their records ids, and numbers and kinds are the adapter's
// judgement, so events are paired by their time and their text. When in doubt
// they stay apart: that repeats a text, while a wrong pair would lose one.

const (
	none = -1 // in place of an event's number

	// lookAhead is how far past the last pair a changed event is looked for. It
	// keeps the pairing linear.
	lookAhead = 16
	// minRun events in a row, or minDistinct bytes of one, are not the same by
	// chance, as "yes" and "continue" are.
	minRun, minDistinct = 2, 24
)

// pair returns, for each stored event, the read event that stands for it, or none.
func (r *rereading) pair() []int {
	p := pairing{
		rereading: r,
		partners:  slices.Repeat([]int{none}, len(r.stored.Events)),
		taken:     make([]bool, len(r.read.Events)),
		untimed:   hasOneTime(r.stored.Events) || hasOneTime(r.read.Events),
	}
	seed := maphash.MakeSeed()
	stored, read := fingerprints(seed, r.stored.Events), fingerprints(seed, r.read.Events)
	p.pairEqual(stored, read)
	p.pairRetimed(stored, read)
	p.pairAdjacent(stored, read)
	p.pairChanged()
	return p.partners
}

type pairing struct {
	*rereading
	partners []int
	taken    []bool // by read event
	untimed  bool   // the events have only the time of their file
}

// hasOneTime overlooks the last of several events, which may have the time of the latest change.
func hasOneTime(events []model.Event) bool {
	return len(events) > 1 && events[0].Time.Equal(events[max(len(events)-2, 1)].Time)
}

func (p *pairing) join(stored, read int) { p.partners[stored], p.taken[read] = read, true }

func (p *pairing) mayJoin(stored, read int) bool {
	return p.partners[stored] == read || p.partners[stored] == none && !p.taken[read]
}

type fingerprint struct {
	time int64
	text uint64
}

func fingerprints(seed maphash.Seed, events []model.Event) []fingerprint {
	prints := make([]fingerprint, len(events))
	for i := range events {
		prints[i] = fingerprint{millis(events[i].Time), maphash.String(seed, ownText(&events[i]))}
	}
	return prints
}

// ownText is all of an event's text but a call's output, which may come later.
func ownText(e *model.Event) string {
	if e.Call == nil {
		return strings.TrimPrefix(e.Text, lostText)
	}
	return SearchText(e) + "\n" + e.Call.Input
}

// pairEqual pairs the events of the same time and text, in order.
func (p *pairing) pairEqual(stored, read []fingerprint) {
	places := make(map[fingerprint][]int, len(read))
	for j, f := range read {
		places[f] = append(places[f], j)
	}
	// Of two equal events, the one that the source had last time has the first claim.
	for _, dropped := range []bool{false, true} {
		for i, f := range stored {
			if same := places[f]; len(same) > 0 && p.stored.Events[i].Dropped == dropped {
				p.join(i, same[0])
				places[f] = same[1:]
			}
		}
	}
}

// pairRetimed pairs the events with which both threads begin, whatever their
// times. Some agents give their last message the time of the latest change.
func (p *pairing) pairRetimed(stored, read []fingerprint) {
	var run []int
	whole := true
	for i, f := range stored {
		if p.stored.Events[i].Dropped {
			continue
		}
		j := len(run)
		if j == len(read) || f.text != read[j].text || !p.mayJoin(i, j) {
			whole = false
			break
		}
		run = append(run, i)
	}
	sameStart := len(run) > 0 && p.partners[run[0]] == 0
	if whole || sameStart || len(run) >= minRun {
		for j, i := range run {
			p.join(i, j)
		}
	}
}

// pairAdjacent pairs equal events that stand next to a pair, or both at the start,
// whatever their times. A record without a time has that of its file or of the record
// before it, so it comes back from a loss with another.
func (p *pairing) pairAdjacent(stored, read []fingerprint) {
	try := func(i, j int) {
		if j < 0 || j >= len(read) || !p.mayJoin(i, j) || stored[i].text != read[j].text {
			return
		}
		was, is := p.stored.Events[i].Text, p.read.Events[j].Text
		if strings.HasPrefix(was, is) || strings.HasPrefix(is, was) { // else a command was run again
			p.join(i, j)
		}
	}
	for i := range stored {
		if i == 0 {
			try(0, 0)
		} else if before := p.partners[i-1]; before != none {
			try(i, before+1)
		}
	}
	for i := len(stored) - 2; i >= 0; i-- {
		if after := p.partners[i+1]; after != none {
			try(i, after-1)
		}
	}
}

// pairChanged looks for each remaining event shortly after the pair before it.
func (p *pairing) pairChanged() {
	last := none
	for i := range p.partners {
		if p.partners[i] == none {
			p.mask(&p.stored.Events[i])
			if j := p.findChanged(&p.stored.Events[i], last); j != none {
				p.join(i, j)
			}
		}
		if p.partners[i] != none {
			last = p.partners[i]
		}
	}
}

func (p *pairing) findChanged(stored *model.Event, last int) int {
	end := min(last+1+lookAhead, len(p.taken))
	for _, standsFor := range []func(stored, read *model.Event, next bool) bool{p.holds, p.retells} {
		for j := last + 1; j < end; j++ {
			if !p.taken[j] && standsFor(stored, &p.read.Events[j], j == last+1) {
				return j
			}
		}
	}
	// Another reader may make one event of two.
	if p.otherReader && last != none && stored.Call == nil && p.holds(stored, &p.read.Events[last], false) {
		return last
	}
	return none
}

// holds reports whether read is the stored event, with all its text and maybe
// more. next says that it comes right after the last pair.
func (p *pairing) holds(stored, read *model.Event, next bool) bool {
	was, is := ownText(stored), ownText(read)
	timed := !p.untimed && !stored.Time.IsZero() && !read.Time.IsZero()
	timesDecide := timed && (!p.otherReader || stored.Dropped)
	switch {
	case sameTime(stored, read):
	case timesDecide, len(was) < minDistinct && !next:
		return false
	}
	if (stored.Call == nil) != (read.Call == nil) {
		was, is = wholeText(stored), wholeText(read)
	}
	return strings.HasPrefix(is, was) || p.words.covers(is, was)
}

// retells reports whether read is what another reader makes of the same record:
// a call with its arguments put otherwise, or a text without its wrapping.
func (p *pairing) retells(stored, read *model.Event, _ bool) bool {
	if !p.otherReader || stored.Dropped || !sameTime(stored, read) {
		return false
	}
	if stored.Call != nil && read.Call != nil {
		return stored.Call.Name == read.Call.Name || stored.Call.Action == read.Call.Action
	}
	onlyCopy := stored.Call != nil && stored.Call.OutputDropped
	return !onlyCopy && wholeText(read) != "" && p.words.hasWords(wholeText(stored), wholeText(read))
}

func sameTime(a, b *model.Event) bool { return !a.Time.IsZero() && a.Time.Equal(b.Time) }

func wholeText(e *model.Event) string {
	if e.Call == nil {
		return ownText(e)
	}
	return ownText(e) + "\n" + e.Text
}

// wordSets compares texts by the terms under which a search finds them.
type wordSets struct{ analyzer terms.Analyzer }

func (w *wordSets) of(text string) []string {
	return strings.Fields(string(w.analyzer.AppendSet(nil, strings.Split(text, redact.Marker))))
}

// finder returns a function that reports whether text has all the words of another.
func (w *wordSets) finder(text string) func(other string) bool {
	has := make(map[string]bool)
	for _, word := range w.of(text) {
		has[word] = true
	}
	return func(other string) bool {
		return !slices.ContainsFunc(w.of(other), func(word string) bool { return !has[word] })
	}
}

func (w *wordSets) hasWords(text, other string) bool { return w.finder(text)(other) }

// covers reports whether text can stand for other. Its length counts too, since
// the preview of a repetitive log has all the words of the whole.
func (w *wordSets) covers(text, other string) bool {
	return isMostOf(text, other) && w.hasWords(text, other)
}

func isMostOf(text, other string) bool { return 2*len(text) >= len(other) }

// linesMissing returns the lines of other that have a word which text lacks.
func (w *wordSets) linesMissing(text, other string) string {
	has := w.finder(text)
	var missing strings.Builder
	for line := range strings.SplitSeq(other, "\n") {
		if !has(line) {
			missing.WriteString(line + "\n")
		}
	}
	return missing.String()
}
