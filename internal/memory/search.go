package memory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/text/snippet"
	"github.com/agent-history/agent-history/internal/text/terms"
)

const (
	// minShare keeps out entries that merely have a word in common with a
	// sentence: hits are shown above those from transcripts, and must earn that.
	minShare = 0.4

	// spareCandidates make up for hits that are dropped as closed, paused or repeated.
	spareCandidates = 100

	snippetLength = 240 // characters
)

// A Query asks for handoffs, checkpoints and notes by their words.
type Query struct {
	Text    string
	Project *project.Project // nil for every project; global notes are always searched
	Team    bool             // also teammates' entries
	Limit   int              // zero means all
}

// A Hit is an entry that answers a query.
type Hit struct {
	Meta
	Kind    Kind     `json:"kind"`
	Type    NoteType `json:"type,omitempty"`   // of a note
	Status  Status   `json:"status,omitempty"` // of a note
	Snippet string   `json:"snippet"`          // its best sentence and what follows, on one line
	Score   float64  `json:"score"`            // the share of the query that it holds, up to 1

	text string
}

// Search returns the entries that hold most of the query, best first, and among
// equals newest first. Paused projects stay out, as do superseded and invalidated
// notes, and an entry whose snippet a better one has already given.
func (s *Store) Search(ctx context.Context, q Query) ([]Hit, error) {
	hits, words := []Hit{}, queryWords(q.Text)
	if len(words) == 0 {
		return hits, nil
	}
	f, err := s.worthScoring(ctx, q, words)
	if err != nil {
		return nil, err
	}
	candidates, err := s.candidates(ctx, f)
	if err != nil {
		return nil, err
	}
	pauses, err := s.Pauses(ctx)
	if err != nil {
		return nil, err
	}
	candidates = slices.DeleteFunc(candidates, func(h Hit) bool {
		return h.ProjectKey != "" && pauses.Cover(project.Project{Key: h.ProjectKey, Root: h.Root})
	})
	texts := make([]string, len(candidates))
	for i, c := range candidates {
		texts[i] = c.text
	}
	for i, share := range similarities(words, texts) {
		candidates[i].Score = math.Round(share*1000) / 1000
	}
	slices.SortStableFunc(candidates, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.Saved.Compare(a.Saved)) })
	given := map[string]bool{}
	for _, c := range candidates {
		if c.Score < minShare || q.Limit > 0 && len(hits) == q.Limit {
			break
		}
		c.Snippet = snippetOf(words, c.text)
		if !given[c.ProjectKey+c.Snippet] {
			given[c.ProjectKey+c.Snippet] = true
			hits = append(hits, c)
		}
	}
	return hits, nil
}

// worthScoring returns a filter for the entries that may answer q.
func (s *Store) worthScoring(ctx context.Context, q Query, words []queryWord) (_ filter, err error) {
	f, limit := ofKind(KindHandoff, KindCheckpoint, KindNote), -1
	if !q.Team {
		f = f.own()
	}
	if q.Limit > 0 {
		limit = q.Limit + spareCandidates
	}
	f.project, f.orGlobal = q.Project, true
	err = s.read(ctx, func(db querier) error {
		f, err = f.resolve(ctx, db)
		return err
	})
	return matching(f, words, limit), err
}

func (s *Store) candidates(ctx context.Context, f filter) ([]Hit, error) {
	entries, err := s.decodeAll(ctx, f)
	if err != nil {
		return nil, err
	}
	var hits []Hit
	var notes []Note
	for _, e := range entries {
		switch e := e.(type) {
		case *Handoff:
			hits = append(hits, Hit{Meta: e.Meta, Kind: KindHandoff, text: e.Summary + "\n" + e.NextActions + "\n" + e.Stack})
		case *Checkpoint: // its brief only repeats the transcripts
			hits = append(hits, Hit{Meta: e.Meta, Kind: KindCheckpoint, text: e.Note})
		case *Note:
			notes = append(notes, *e)
		}
	}
	states, err := s.statesOf(ctx, notes)
	for _, n := range states {
		if n.Status != Superseded && n.Status != Invalidated {
			text := strings.Join([]string{n.Text, n.Task, n.Path}, "\n")
			hits = append(hits, Hit{Meta: n.Meta, Kind: KindNote, Type: n.Type, Status: n.Status, text: text})
		}
	}
	return hits, err
}

// snippetOf returns a short text whole, and of a long one the part that holds most of the query.
func snippetOf(query []queryWord, text string) string {
	var list []string
	for _, w := range query {
		list = append(list, w...)
	}
	list = list[:min(len(list), terms.MaxSet)]
	at := snippet.Choose(text, snippet.NewMarker(list).Marks(text), slices.Repeat([]float64{1}, len(list)), snippetLength)
	return plain.Line(text[at[0]:], snippetLength)
}
