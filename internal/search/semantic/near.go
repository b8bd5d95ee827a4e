package semantic

import (
	"context"
	"math"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/search"
)

// Embed returns the meaning of a text as a vector of length 1.
func (m *Model) Embed(text string) []float32 { return m.encoder.Embed(text) }

// Near implements [search.Meaning].
func (m *Model) Near(ctx context.Context, matcher *index.Matcher, wordings []string) ([]search.Nearness, error) {
	var questions [][]float32
	for _, text := range wordings {
		questions = append(questions, m.encoder.Embed(text))
	}
	docs := make([]search.Nearness, len(matcher.Docs))
	err := matcher.Vectors(ctx, m.Checksum, func(doc int, data []byte) {
		docs[doc].Known = true
		for r := range records(data, m.encoder.Dimensions()) {
			similarity := math.Inf(-1)
			for _, question := range questions {
				similarity = max(similarity, r.similarity(question))
			}
			docs[doc].Add(r.n(), similarity)
		}
	})
	return docs, err
}
