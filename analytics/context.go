package analytics

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/model"
)

// bytesPerToken estimates the tokens of a text, which no agent logs. Code takes
// more tokens than this says, so waste is not overstated.
const bytesPerToken = 4

// tokens estimates how much of an event's text entered the model's context.
// Agents cut long output short, so it is no more than the context then grew by.
func (t *thread) tokens(e *model.Event) int64 {
	size, i := int64(e.Size/bytesPerToken), t.after(e.N)
	if i == len(t.requests) {
		return 0
	}
	room := t.requests[i].Tokens.Context()
	if i > 0 && room > t.requests[i-1].Tokens.Context() {
		room -= t.requests[i-1].Tokens.Context()
	}
	return min(size, room)
}

// carriers returns the requests that had [mN] in their prompts: those up to the
// next compaction, or to where the context shrank because the user went back or
// the agent dropped old output.
func (t *thread) carriers(n int) []request {
	if t.cuts == nil {
		t.findCuts()
	}
	from := t.after(n)
	if i, _ := slices.BinarySearchFunc(t.cuts, n+1, func(c cut, n int) int { return c.event - n }); i < len(t.cuts) {
		return t.requests[from:max(from, t.cuts[i].request)]
	}
	return t.requests[from:]
}

// A cut is where the context lost what came before an event.
type cut struct {
	event   int
	request int // the first one after it
}

func (t *thread) findCuts() {
	t.cuts = []cut{}
	for i := range t.events {
		if e := &t.events[i]; e.Kind == model.Compaction {
			t.cuts = append(t.cuts, cut{e.N, t.after(e.N)})
		}
	}
	for i := 1; i < len(t.requests); i++ {
		// A context also shrinks a little between turns, when thinking is dropped.
		if r := &t.requests[i]; r.Tokens.Context() < t.requests[i-1].Tokens.Context()*3/4 {
			t.cuts = append(t.cuts, cut{r.At - 1, i})
		}
	}
	slices.SortStableFunc(t.cuts, func(a, b cut) int { return a.event - b.event })
}

// resent returns the tokens and the cost of sending an event's text again in a
// period, after the first time.
func (t *thread) resent(e *model.Event, p Period) (tokens int64, cost Cost) {
	carriers := t.carriers(e.N)
	if len(carriers) < 2 {
		return 0, Cost{}
	}
	size := t.tokens(e)
	for i := range carriers[1:] {
		if r := &carriers[i+1]; p.holds(r.Time) {
			tokens, cost = tokens+size, cost.Add(r.old(size))
		}
	}
	return tokens, cost
}

// carried is like resent, but includes the first time.
func (t *thread) carried(e *model.Event, p Period) (tokens int64, cost Cost) {
	tokens, cost = t.resent(e, p)
	if carriers := t.carriers(e.N); len(carriers) > 0 && p.holds(carriers[0].Time) {
		tokens, cost = tokens+t.tokens(e), cost.Add(carriers[0].fresh(t.tokens(e)))
	}
	return tokens, cost
}

// old prices tokens that an earlier request has sent too. Where the agent uses a
// cache they cost a read; what a miss adds to that is counted apart.
func (r *request) old(tokens int64) Cost {
	switch {
	case r.rates == nil:
		return Cost{Partial: true}
	case r.Tokens.CacheRead+r.Tokens.CacheWrite == 0:
		return Cost{USD: price.Of(tokens, r.rates.Input)}
	}
	return Cost{USD: price.Of(tokens, r.rates.CacheRead)}
}

// fresh prices tokens as the request's uncached ones were on average.
func (r *request) fresh(tokens int64) Cost {
	uncached := r.Tokens.Input + r.Tokens.CacheWrite
	if r.rates == nil || uncached == 0 {
		return r.old(tokens)
	}
	bill := r.bill()
	return Cost{USD: (bill.Input + bill.CacheWrite) * float64(tokens) / float64(uncached)}
}
