package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/model"
)

// A session shows its two best passages, and a third place if that has a word
// which they lack.
const usualHits, maxHits = 2, 3

// choosePlaces picks what to show of a session, and names the words that the
// session does not have at all.
func choosePlaces(ctx context.Context, r *ranker, m *marker, c candidate, quoted []*place) (places []*place, missing []string, _ error) {
	ch := chooser{ranker: r}
	for i, at := range quoted {
		ch.add(at, r.cluesIn(m.phrases[i].text))
	}
	ch.addPassages(c.postings, len(quoted) > 0)
	err := ch.addBulk(ctx, m, c.doc)

	ch.held |= r.cluesIn(r.m.Docs[c.doc].Title + " " + r.m.Docs[c.doc].Branch)
	for i, clue := range r.clues {
		if clue.whole && !ch.held.has(i) {
			missing = append(missing, clue.text)
		}
	}
	return ch.places, missing, err
}

type chooser struct {
	*ranker
	places []*place
	shown  clueSet // the words in places
	held   clueSet // the words in the session
}

func (ch *chooser) add(at *place, clues clueSet) {
	if !slices.ContainsFunc(ch.places, func(have *place) bool { return have.Strand == at.Strand && have.n == at.n }) {
		ch.places, ch.shown = append(ch.places, at), ch.shown|clues
	}
}

func (ch *chooser) addPassages(postings []posting, onlyNew bool) {
	type scored struct {
		posting
		score float64
		clues clueSet
	}
	var all []scored
	for passage := range passages(postings) {
		s := scored{posting: passage[0], score: ch.passageScore(passage)}
		for _, p := range passage {
			if !ch.clues[p.clue].pair {
				s.clues = s.clues.with(p.clue)
			}
		}
		all, ch.held = append(all, s), ch.held|s.clues
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, s := range all {
		// A passage that says much less than the best is padding.
		strong := len(ch.places) < usualHits && !onlyNew && s.score >= all[0].score/2
		if len(ch.places) < maxHits && (strong || s.clues&^ch.shown != 0 && s.score >= all[0].score/4) {
			ch.add(&place{Strand: s.Strand, n: s.N, role: s.Role}, s.clues)
		}
	}
}

// addBulk adds the best input or output that has telling words which no passage
// has.
func (ch *chooser) addBulk(ctx context.Context, m *marker, doc int) error {
	blocks := slices.SortedFunc(maps.Values(ch.blocks(doc)), func(a, b scoredBlock) int {
		return cmp.Or(cmp.Compare(b.score(), a.score()), cmp.Compare(a.ID, b.ID))
	})
	inPassages := ch.held | ch.shown
	for _, b := range blocks {
		ch.held |= b.clues
	}
	i := slices.IndexFunc(blocks, func(b scoredBlock) bool { return m.weight(b.clues&^inPassages) > m.weight(ch.shown)/4 })
	if i < 0 {
		return nil
	}
	var best *place
	var bestWeight float64
	var bestClues clueSet
	b := blocks[i]
	err := ch.m.Texts(ctx, b.Bulk, func(n int, text string) {
		clues := m.cluesIn(text)
		if weight := m.weight(clues); clues&^inPassages != 0 && weight > bestWeight {
			best, bestWeight, bestClues = &place{Strand: b.Strand, n: n, bulk: text, input: b.Input}, weight, clues
		}
	})
	if best == nil {
		return err
	}
	leads := bestWeight > m.weight(ch.shown)
	ch.places = ch.places[:min(len(ch.places), maxHits-1)]
	if ch.add(best, bestClues); leads && ch.places[len(ch.places)-1] == best {
		ch.places = slices.Insert(ch.places[:len(ch.places)-1], 0, best)
	}
	return err
}

// hit describes the event at a place.
func (m *marker) hit(at *place, e *model.Event) Hit {
	h := Hit{Message: e.N, Subagent: at.Subagent, Kind: e.Kind, Label: label(e)}
	var lead, text string
	switch {
	case e.Kind == model.Assistant:
		text = markdown.Plain(e.Text, "")
	case e.Call == nil:
		text = e.Text
	case at.bulk != "":
		lead, text = m.subject(e.Call), at.bulk
		if !at.input && e.Call.Outcome != model.Failed {
			h.Label = "output"
		}
	case e.Call.Cause != "" && at.role == index.Failure, e.Call.Cause != "" && len(e.Call.Command) <= maxSubject:
		lead, text = m.subject(e.Call), e.Call.Cause
	case len(e.Call.Paths) > 0:
		text = m.paths(e.Call.Paths, len(e.Call.Paths))
	default:
		text = index.SearchText(e)
	}
	h.Snippet, h.Marks = m.snippet(lead, text)
	return h
}

// maxSubject is the room for a command before its output.
const maxSubject = 60

// subject names a call in a few words.
func (m *marker) subject(c *model.Call) string {
	return plain.Line(cmp.Or(c.Command, m.paths(c.Paths, 1), c.Detail, c.Name), maxSubject)
}

// paths names the first few files, relative to the repository.
func (m *marker) paths(paths []string, most int) string {
	var short []string
	for _, p := range paths {
		rel, _ := project.Rel(m.root, p)
		if !slices.Contains(short, rel) {
			short = append(short, rel)
		}
	}
	if len(short) > most {
		return fmt.Sprintf("%s (+%d)", strings.Join(short[:most], ", "), len(short)-most)
	}
	return strings.Join(short, ", ")
}

// label says in one word what an event was.
func label(e *model.Event) string {
	c := e.Call
	switch {
	case e.Kind == model.Assistant:
		return "agent"
	case index.RoleOf(e) == index.Summed:
		return "summary"
	case e.Kind == model.Injected:
		return "context"
	case c == nil:
		return string(e.Kind)
	case c.Outcome == model.Failed || c.Outcome == model.Rejected || c.Outcome == model.Cancelled:
		return string(c.Outcome)
	case c.Action == model.Edit || c.Action == model.Write:
		return "edited"
	case c.Action == model.Shell:
		return "ran"
	case c.Action == model.MCP || c.Action == model.Other:
		return "called"
	default:
		return string(c.Action)
	}
}
