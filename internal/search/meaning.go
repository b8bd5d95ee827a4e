package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/agent-history/agent-history/index"
)

// A Meaning compares a question with what sessions say, whatever their words.
type Meaning interface {
	// Near returns how near each of a matcher's docs is to the wordings of a question.
	Near(ctx context.Context, m *index.Matcher, wordings []string) ([]Nearness, error)
}

// Nearness is the messages of a session's main thread that are nearest to a question.
type Nearness struct {
	Known    bool           // the session has been compared
	messages [3]nearMessage // the nearest first
}

type nearMessage struct {
	n          int
	similarity float64
}

// Add notes the cosine similarity between the question and a part of [mN].
func (near *Nearness) Add(n int, similarity float64) {
	list := near.messages[:]
	at := slices.IndexFunc(list, func(m nearMessage) bool { return m.n == n && m.similarity > 0 })
	if at < 0 {
		at = len(list) - 1
	}
	if similarity > list[at].similarity {
		list[at] = nearMessage{n, similarity}
		slices.SortFunc(list, func(a, b nearMessage) int { return cmp.Compare(b.similarity, a.similarity) })
	}
}

// best is the mean of the two nearest messages: a long session has one near message by chance.
func (near *Nearness) best() float64 {
	first := near.messages[0].similarity
	return (first + cmp.Or(near.messages[1].similarity, first)) / 2
}

// The thresholds are cosines of the model that is downloaded.
const (
	// unrelated is the similarity that any two texts about software have.
	unrelated = 0.15
	// related is the one from which a message is worth showing for its meaning alone.
	related = 0.25
	// convincing is the similarity from which a result is not weak, whatever words it lacks.
	convincing = 0.5
	// meaningWeight turns a similarity into a score, in units of a passage with every
	// word of the query. So meaning decides where the words match poorly.
	meaningWeight = 22
)

// addMeaning raises the scores of the sessions that mean what the question does,
// and brings in those that have none of its words. scored has a place for each doc.
func (s *searcher) addMeaning(ctx context.Context, scored []candidate) error {
	query := s.wordings[0]
	if s.req.Meaning == nil || s.kinds != anyKind || len(query.terms) == 0 {
		return nil
	}
	docs, err := s.req.Meaning.Near(ctx, s.m.Matcher, append([]string{s.req.Query}, s.req.Also...))
	if err != nil {
		return err
	}
	// A session that is too new to have been compared, or is on the team's server,
	// is taken to be as near as the best match by words that has been.
	var top, topKnown, assumed float64
	for doc, c := range scored {
		top = max(top, c.score)
		if doc < len(docs) && docs[doc].Known && c.score > topKnown {
			topKnown, assumed = c.score, docs[doc].best()
		}
	}
	for doc := range scored {
		c, similarity := &scored[doc], assumed*scored[doc].score/cmp.Or(top, 1)
		if doc < len(docs) && docs[doc].Known {
			c.near, similarity = docs[doc], docs[doc].best()
		}
		c.doc, c.wording = doc, cmp.Or(c.wording, query)
		if c.score > 0 || similarity > related {
			c.score += cmp.Or(query.whole, 1) * meaningWeight * max(similarity-unrelated, 0)
		}
	}
	return nil
}

// nearMessages returns the messages that are worth reading for their meaning.
func (r *reading) nearMessages() (messages []message) {
	for _, near := range r.near.messages {
		if near.similarity <= related {
			break
		}
		if main := r.m.MainStrand(r.doc); main != nil {
			messages = append(messages, message{Use: &index.Use{Strand: main, Passage: index.Passage{N: near.n, Role: index.Said}}})
		}
	}
	return messages
}

// nearness returns what a message's meaning adds to the score of its passages.
func (r *reading) nearness(m message) float64 {
	for _, near := range r.near.messages {
		if near.n == m.N && m.Subagent == "" && near.similarity > related {
			return (near.similarity - unrelated) * r.whole
		}
	}
	return 0
}
