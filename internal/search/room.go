package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// An agent reads the start of a reply and acts on it, so the first results share
// a fixed room, and the others get a line or two after it.
const (
	roomyResults = 3
	room         = 4000 // bytes
	headingSize  = 110  // about what a result's first and last lines take
	pointerSize  = 19   // and what stands before each hit
)

// messagesToRead returns how many messages of the result at a rank are read for passages.
func messagesToRead(rank int) int {
	if rank < roomyResults {
		return 32 >> rank
	}
	return 2
}

// share picks the excerpts that each result shows: its best one, and then the
// best of all for as long as there is room. taken is the room of their stories.
func share(readings []*reading, taken int) [][]excerpt {
	type offer struct {
		excerpt
		result int
	}
	chosen := make([][]excerpt, len(readings))
	var offers []offer
	left := room - taken
	for i, r := range readings {
		if len(r.excerpts) == 0 {
			continue
		}
		chosen[i] = slices.Clone(r.excerpts[:1])
		if i >= roomyResults {
			continue
		}
		left -= headingSize + r.excerpts[0].size()
		worth := r.score / r.whole
		for _, x := range r.excerpts[1:] {
			addsWords := x.bulk != "" && x.terms&^r.excerpts[0].terms != 0
			if addsWords || x.score >= paddingShare*r.excerpts[0].score {
				x.score *= worth
				offers = append(offers, offer{x, i})
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.score, a.score) })
	for _, o := range offers {
		repeats := slices.ContainsFunc(chosen[o.result], func(x excerpt) bool { return x.span.In(x.text) == o.span.In(o.text) })
		if o.size() <= left && !repeats {
			chosen[o.result], left = append(chosen[o.result], o.excerpt), left-o.size()
		}
	}
	return chosen
}

func (x *excerpt) size() int { return pointerSize + x.span[1] - x.span[0] }

// hits returns a hit for each event among the excerpts, best first. The passages
// of one message are joined in their order.
func (h *highlighter) hits(excerpts []excerpt) []Hit {
	var hits []Hit
	for i, first := range excerpts {
		same := func(x excerpt) bool { return x.sameEvent(&first) && x.text == first.text }
		if slices.ContainsFunc(excerpts[:i], same) {
			continue
		}
		parts := slices.DeleteFunc(slices.Clone(excerpts), func(x excerpt) bool { return !same(x) })
		slices.SortFunc(parts, func(a, b excerpt) int { return a.span[0] - b.span[0] })
		hit := h.hit(first.event, first.Subagent, label(first.event), joined(parts))
		if first.bulk != "" && !first.input && first.event.Call != nil && first.event.Call.Outcome != model.Failed {
			hit.Label = "output"
		}
		hits = append(hits, hit)
	}
	return hits
}

// joined returns passages of one text on one line, with an ellipsis for what is left out.
func joined(parts []excerpt) string {
	var b strings.Builder
	text, end := parts[0].text, 0
	skip := func(to int) {
		if strings.TrimSpace(text[end:to]) != "" {
			b.WriteString(" …")
		}
	}
	for _, x := range parts {
		skip(x.span[0])
		b.WriteString(" " + x.span.In(text))
		end = x.span[1]
	}
	skip(len(text))
	return plain.Line(b.String(), b.Len())
}
