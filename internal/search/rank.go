package search

import (
	"math"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/snippet"
)

// A candidate is a session that holds some term.
type candidate struct {
	doc      int
	score    float64
	postings []posting
	wording  *wording // that it fits best
	near     Nearness
}

// A ranker scores the sessions for one query. A session's score is the sum of
// its signals, all on the scale of BM25.
type ranker struct {
	*evidence
	req    *Request
	period *period

	// For each term, how telling it is in a passage, in a session's passages,
	// and in any of a session's text.
	inPassage, inSession, anywhere []float64
	roles                          [index.Roles]float64
	whole                          float64 // the weight of a passage with every word of the query
	perWord                        float64 // what a word adds to the length of a passage, for BM25
	meanPassages                   float64 // of a session

	places    []int           // scratch: each a place in a message, and the term there
	frequency []float64       // scratch, by term
	marker    *snippet.Marker // of the terms, in their order
}

func newRanker(e *evidence, req *Request, p *period) *ranker {
	r := &ranker{evidence: e, req: req, period: p, frequency: make([]float64, len(e.terms))}
	rest := e.m.far.Rest
	docs, passages, words := len(e.m.Docs)+rest.Sessions, rest.Passages, rest.Words
	for i := range e.m.Docs {
		passages += e.m.Docs[i].Passages
		words += e.m.Docs[i].Words
	}
	r.perWord = passageB * float64(max(passages, 1)) / float64(max(words, 1))
	r.meanPassages = float64(max(passages, 1)) / float64(max(docs, 1))
	var list []string
	for _, c := range e.terms {
		list = append(list, c.term)
		r.inSession = append(r.inSession, c.weight*idf(docs, e.countDocs(c.uses, nil)+c.elsewhere.Sessions))
		r.anywhere = append(r.anywhere, c.weight*idf(docs, e.countDocs(c.uses, c.bulks)+c.elsewhere.Anywhere))
		r.inPassage = append(r.inPassage, c.weight*idf(passages, len(c.uses)+c.elsewhere.Passages))
	}
	r.marker = snippet.NewMarker(list)
	r.whole = r.weight(e.words)
	for role := range index.Roles {
		r.roles[role] = 1
		if req.on(Roles) {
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

// rank returns the sessions that score at all.
func (r *ranker) rank() []candidate {
	var found []candidate
	bulk := r.bulkScores()
	for doc, postings := range r.postings() {
		d := &r.m.Docs[doc]
		score := r.textScore(d, postings) + bulk[doc]
		if len(r.terms) == 0 && r.period != nil {
			score = math.Floor(r.period.fit(d.Started, d.Ended)) // the query is only a date
		} else if score > 0 {
			score += r.dateScore(d)
		}
		if r.req.on(Project) && r.req.Here != "" && d.ProjectKey == r.req.Here {
			score *= projectFactor
		}
		if score > 0 {
			found = append(found, candidate{doc: doc, score: score, postings: postings})
		}
	}
	return found
}

func (r *ranker) textScore(d *index.Doc, postings []posting) (score float64) {
	if r.req.on(Title) && r.kinds == anyKind {
		score += titleWeight * (r.labelScore(d.Title) + r.labelScore(d.Branch))
	}
	if len(postings) == 0 {
		return score
	}
	var message, passage float64
	var held termSet
	for m := range r.messages(postings) {
		held |= m.terms
		message = max(message, r.roles[m.Role]*r.messageScore(m.postings))
		passage = r.passageScore(m, passage)
	}
	if r.req.on(Message) {
		score += message
	}
	if r.req.on(Passage) {
		score += passageWeight * passage
	}
	if r.req.on(Whole) {
		clear(r.frequency)
		perLength := 1 / (1 - sessionB + sessionB*float64(d.Passages)/r.meanPassages)
		for _, p := range postings {
			r.frequency[p.term] += r.roles[p.Role] * r.density(p) * perLength
		}
		whole := sessionWeight * r.sum(r.inSession, sessionK1)
		if held.size() == 1 { // one word said again and again does not make up for the others
			whole *= r.weight(held) / r.whole
		}
		score += whole
	}
	return score
}

// density is how often a term is in a passage, for the passage's length.
func (r *ranker) density(p posting) float64 {
	return float64(len(p.Places)) / (1 - passageB + r.perWord*float64(p.Words))
}

// messageScore is the BM25 of one message.
func (r *ranker) messageScore(postings []posting) (score float64) {
	for _, p := range postings {
		score += r.inPassage[p.term] * saturate(r.density(p), passageK1)
	}
	return score
}

// passageScore returns how much of the query a few sentences of a message hold,
// with the request that it answers, or least if that is more. A word counts once
// however often it is there, so covering the query beats one rare word.
func (r *ranker) passageScore(m message, least float64) float64 {
	role := r.roles[m.Role]
	score := func(held termSet) float64 { return role * (r.weight(held) + requestWeight*r.weight(m.asked&^held)) }
	if all := score(m.terms); all <= least || int(m.Words) <= passageTerms || len(m.postings) == 1 {
		return max(all, least)
	}
	r.places = r.places[:0]
	for _, p := range m.postings {
		for _, place := range p.Places {
			if r.words.has(p.term) {
				r.places = append(r.places, int(place)*maxTerms+p.term)
			}
		}
	}
	slices.Sort(r.places)
	for i, first := range r.places {
		var held termSet
		for _, next := range r.places[i:] {
			if next/maxTerms-first/maxTerms > passageTerms {
				break
			}
			held = held.with(next % maxTerms)
		}
		least = max(least, score(held))
	}
	return least
}

func (r *ranker) sum(weights []float64, k1 float64) (score float64) {
	for term, f := range r.frequency {
		if f > 0 {
			score += weights[term] * saturate(f, k1)
		}
	}
	return score
}

// labelScore scores a title or a branch, which are in no passage.
func (r *ranker) labelScore(label string) float64 { return r.weight(r.termsIn(label)) }

// termsIn returns the terms that are among the terms of a text.
func (r *ranker) termsIn(text string) termSet { return termSet(r.marker.Terms(text)) }

// weight is the score of a passage that has each of the terms once.
func (r *ranker) weight(terms termSet) float64 { return snippet.Weigh(r.inPassage, uint64(terms)) }

func (r *ranker) dateScore(d *index.Doc) (score float64) {
	if r.period == nil {
		return 0
	}
	for i, c := range r.terms {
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
	terms  termSet
	rarity float64 // of its terms together
	sole   float64 // of those that no message has
}

func (b scoredBlock) score() float64 {
	weight := outputWeight
	if b.Input {
		weight = editsWeight
	}
	return weight*b.rarity + soleWeight*b.sole
}

// blocks gathers the terms of each block of one doc, or with -1 of all.
func (r *ranker) blocks(doc int) []scoredBlock {
	expected := 0
	for i := 0; i < len(r.terms) && doc < 0; i++ {
		expected = max(expected, len(r.terms[i].bulks))
	}
	blocks, places := make([]scoredBlock, 0, expected), make(map[int]int, expected) // by ID
	edits, outputs := r.req.on(Edits), r.req.on(Outputs)
	for i, c := range r.terms {
		for _, b := range c.bulks {
			if (b.Input && edits || !b.Input && outputs) && (doc < 0 || b.Doc == doc) {
				at, met := places[b.ID]
				if !met {
					at, places[b.ID], blocks = len(blocks), len(blocks), append(blocks, scoredBlock{Bulk: b})
				}
				block := &blocks[at]
				block.terms, block.rarity = block.terms.with(i), block.rarity+r.anywhere[i]
				if len(c.uses)+c.elsewhere.Passages == 0 {
					block.sole += r.anywhere[i]
				}
			}
		}
	}
	return blocks
}
