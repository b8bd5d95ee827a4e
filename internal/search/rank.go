package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/snippet"
)

// A candidate is a session that holds some clue.
type candidate struct {
	doc      int
	score    float64
	postings []posting
}

// A ranker scores the sessions for one query. A session's score is the sum of
// its signals, all on the scale of BM25.
type ranker struct {
	*evidence
	req    *Request
	period *period

	// For each clue, how telling it is in a passage, in a session's passages,
	// and in any of a session's text.
	inPassage, inSession, anywhere []float64
	roles                          [index.Roles]float64
	meanWords                      float64 // of a passage
	meanPassages                   float64 // of a session

	frequency []float64       // scratch, by clue
	terms     *snippet.Marker // of the clues, in their order
}

func newRanker(e *evidence, req *Request, p *period) *ranker {
	r := &ranker{evidence: e, req: req, period: p, frequency: make([]float64, len(e.clues))}
	rest := e.m.far.Rest
	docs, passages, words := len(e.m.Docs)+rest.Sessions, rest.Passages, rest.Words
	for i := range e.m.Docs {
		passages += e.m.Docs[i].Passages
		words += e.m.Docs[i].Words
	}
	r.meanWords = float64(max(words, 1)) / float64(max(passages, 1))
	r.meanPassages = float64(max(passages, 1)) / float64(max(docs, 1))
	var list []string
	for _, c := range e.clues {
		list = append(list, c.term)
		// A word may be in few passages and yet in every session, like a
		// project's name. Within a passage, both kinds of rarity count.
		among := c.weight * idf(docs, e.countDocs(c.uses, nil)+c.elsewhere.Sessions)
		r.inSession = append(r.inSession, among)
		r.anywhere = append(r.anywhere, c.weight*idf(docs, e.countDocs(c.uses, c.bulks)+c.elsewhere.Anywhere))
		r.inPassage = append(r.inPassage, (among+c.weight*idf(passages, len(c.uses)+c.elsewhere.Passages))/2)
	}
	r.terms = snippet.NewMarker(list)
	for role := range index.Roles {
		if r.roles[role] = 1; req.on(Roles) {
			r.roles[role] = roleWeight(role)
		}
	}
	return r
}

func idf(all, holding int) float64 {
	return math.Log(1 + (float64(max(all-holding, 0))+0.5)/(float64(holding)+0.5))
}

func saturate(frequency, k1 float64) float64 { return frequency * (k1 + 1) / (frequency + k1) }

func (e *evidence) countDocs(uses []index.Use, bulks []index.Bulk) int {
	seen, n := make([]bool, len(e.m.Docs)), 0
	note := func(doc int) {
		if !seen[doc] {
			seen[doc], n = true, n+1
		}
	}
	for i := range uses {
		note(uses[i].Doc)
	}
	for i := range bulks {
		note(bulks[i].Doc)
	}
	return n
}

// rank returns the candidates, best first. Of equals, the newer comes first.
func (r *ranker) rank() []candidate {
	var found []candidate
	bulk := r.bulkScores()
	for doc, postings := range r.postings() {
		d := &r.m.Docs[doc]
		score := r.textScore(d, postings) + bulk[doc]
		if len(r.clues) == 0 && r.period != nil {
			score = math.Floor(r.period.fit(d.Started, d.Ended)) // the query is only a date
		} else if score > 0 {
			score += r.dateScore(d)
		}
		if r.req.on(Project) && r.req.Here != "" && d.ProjectKey == r.req.Here {
			score *= projectFactor
		}
		if score > 0 {
			found = append(found, candidate{doc, score, postings})
		}
	}
	slices.SortFunc(found, func(a, b candidate) int {
		x, y := &r.m.Docs[a.doc], &r.m.Docs[b.doc]
		return cmp.Or(cmp.Compare(b.score, a.score), y.Ended.Compare(x.Ended), cmp.Compare(x.ID, y.ID), cmp.Compare(x.Source, y.Source))
	})
	return found
}

func (r *ranker) textScore(d *index.Doc, postings []posting) (score float64) {
	if r.req.on(Title) && r.kinds == anyKind {
		score += titleWeight * (r.labelScore(d.Title) + r.labelScore(d.Branch))
	}
	if len(postings) == 0 {
		return score
	}
	if r.req.on(Message) {
		best := 0.0
		for passage := range passages(postings) {
			best = max(best, r.passageScore(passage))
		}
		score += best
	}
	if r.req.on(Window) {
		score += r.windowScore(postings)
	}
	if r.req.on(Whole) {
		clear(r.frequency)
		length := 1 - sessionB + sessionB*float64(d.Passages)/r.meanPassages
		for _, p := range postings {
			r.frequency[p.clue] += r.roles[p.Role] * r.density(p) / length
		}
		score += r.sum(r.inSession, sessionK1)
	}
	return score
}

// density is how often a clue is in a passage, for the passage's length.
func (r *ranker) density(p posting) float64 {
	return float64(len(p.Places)) / (1 - passageB + passageB*float64(p.Words)/r.meanWords)
}

func (r *ranker) passageScore(passage []posting) (score float64) {
	for _, p := range passage {
		score += r.roles[p.Role] * r.inPassage[p.clue] * saturate(r.density(p), passageK1)
	}
	return score
}

// windowScore slides a window over the turns of each strand.
func (r *ranker) windowScore(postings []posting) (best float64) {
	start := 0
	for end, p := range postings {
		if next := end + 1; next < len(postings) && postings[next].Strand == p.Strand && postings[next].Turn == p.Turn {
			continue
		}
		for postings[start].Strand != p.Strand || postings[start].Turn <= p.Turn-windowTurns {
			start++
		}
		clear(r.frequency)
		for _, in := range postings[start : end+1] {
			r.frequency[in.clue] += r.roles[in.Role] * r.density(in)
		}
		best = max(best, r.sum(r.inPassage, passageK1))
	}
	return best
}

func (r *ranker) sum(weights []float64, k1 float64) (score float64) {
	for clue, f := range r.frequency {
		if f > 0 {
			score += weights[clue] * saturate(f, k1)
		}
	}
	return score
}

// labelScore scores a title or a branch, which are in no passage.
func (r *ranker) labelScore(label string) float64 { return r.weight(r.cluesIn(label)) }

// cluesIn returns the clues that are among the terms of a text.
func (r *ranker) cluesIn(text string) clueSet { return clueSet(r.terms.Terms(text)) }

// weight is the score of a passage that has each of the clues once.
func (r *ranker) weight(clues clueSet) float64 { return snippet.Weigh(r.inPassage, uint64(clues)) }

func (r *ranker) dateScore(d *index.Doc) (score float64) {
	if r.period == nil {
		return 0
	}
	for i, c := range r.clues {
		if !c.pair {
			score += r.inPassage[i]
		}
	}
	return dateWeight * score * r.period.fit(d.Started, d.Ended)
}

// bulkScores returns for each doc the score of its best block of inputs, plus
// that of its best block of outputs.
func (r *ranker) bulkScores() []float64 {
	best := make([][2]float64, len(r.m.Docs))
	for _, b := range r.blocks(-1) {
		side := 0
		if b.Input {
			side = 1
		}
		best[b.Doc][side] = max(best[b.Doc][side], b.score())
	}
	scores := make([]float64, len(best))
	for doc, b := range best {
		scores[doc] = b[0] + b[1]
	}
	return scores
}

type scoredBlock struct {
	index.Bulk
	clues  clueSet
	rarity float64 // of its clues together
	sole   bool    // it has a word that no passage has
}

func (b scoredBlock) score() float64 {
	weight := outputWeight
	if b.Input {
		weight = editsWeight
	}
	if b.sole {
		weight += soleWeight
	}
	return weight * b.rarity
}

// blocks gathers the clues of each block of one doc, or with -1 of all, by ID.
func (r *ranker) blocks(doc int) map[int]scoredBlock {
	expected := 0
	for i := 0; i < len(r.clues) && doc < 0; i++ {
		expected = max(expected, len(r.clues[i].bulks))
	}
	blocks := make(map[int]scoredBlock, expected)
	edits, outputs := r.req.on(Edits), r.req.on(Outputs)
	for i, c := range r.clues {
		for _, b := range c.bulks {
			if (b.Input && edits || !b.Input && outputs) && (doc < 0 || b.Doc == doc) {
				was := blocks[b.ID]
				blocks[b.ID] = scoredBlock{b, was.clues.with(i), was.rarity + r.anywhere[i], was.sole || len(c.uses)+c.elsewhere.Passages == 0}
			}
		}
	}
	return blocks
}
