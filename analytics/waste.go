package analytics

import (
	"cmp"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// A WasteKind is a way to pay for tokens twice. No token counts under two kinds
// at the same price, so their costs add up.
type WasteKind string

// The kinds of waste.
const (
	IdleRewrite  WasteKind = "idle_rewrite"  // the cache expired during a pause
	CacheBreak   WasteKind = "cache_break"   // it was written again without a pause
	ResentOutput WasteKind = "resent_output" // large tool output went along with later requests
	Reread       WasteKind = "reread"        // a file was read again, unchanged
)

// A Waste sums up the losses of one kind.
type Waste struct {
	Kind    WasteKind `json:"kind"`
	Summary string    `json:"summary"`
	Remedy  string    `json:"remedy"`
	Count   int       `json:"count"`
	Tokens  int64     `json:"tokens"`
	Cost    Cost      `json:"cost_usd"` // for the cache, beyond what reading it would have cost
	Largest []Loss    `json:"largest"`
}

// A Loss is one instance of waste.
type Loss struct {
	Summary string `json:"summary"`
	Evidence
	Tokens int64 `json:"tokens"`
	Cost   Cost  `json:"cost_usd"`

	kind WasteKind
}

const (
	// A cache entry lasts five minutes, unless it was written for an hour.
	cacheLife, longCacheLife = 5 * time.Minute, time.Hour
	// leastMiss is about the smallest prompt that providers cache.
	leastMiss = 1024
	// largeOutput is the size in tokens from which output is worth trimming. All
	// output is re-sent, and the small ones are the price of working at all.
	largeOutput = 2000
)

// cacheLosses finds the requests that paid in full for what the one before had
// left in the cache.
func (s *session) cacheLosses(t *thread, p Period) []Loss {
	var losses []Loss
	life := cacheLife
	for i := 1; i < len(t.requests); i++ {
		before, r := &t.requests[i-1], &t.requests[i]
		held := before.Tokens.Context()
		if before.Tokens.CacheWrite > 0 {
			held -= before.Tokens.Input // where writes are logged, the rest was never cached
			if life = cacheLife; before.CacheWriteHour > 0 {
				life = longCacheLife
			}
		}
		missed := min(held, r.Tokens.Context()) - r.Tokens.CacheRead
		cached := before.Tokens.CacheRead+before.Tokens.CacheWrite > 0
		e := t.Event(r.At - 1)
		if !cached || missed < max(leastMiss, held/4) || e == nil || !p.holds(s.when(r.Time)) || len(t.carriers(before.At-1)) == 0 {
			continue
		}
		loss := Loss{Evidence: s.evidence(t, e), Tokens: missed, Cost: r.fresh(missed)}
		if r.rates != nil {
			loss.Cost.USD -= price.Of(missed, r.rates.CacheRead)
		}
		switch gap := r.Time.Sub(before.Time); {
		case r.Model != before.Model:
			loss.kind, loss.Summary = CacheBreak, "after a switch to "+r.Model
		case gap > life:
			loss.kind, loss.Summary = IdleRewrite, "after a pause of "+terminal.Duration(gap)
		case r.Tokens.CacheWrite > 0:
			loss.kind, loss.Summary = CacheBreak, "the cached prompt no longer matched"
		default:
			continue // a cache that the provider fills unasked also misses by chance
		}
		losses = append(losses, loss)
	}
	return losses
}

// outputLosses finds the files that were read again, and other large output.
func (s *session) outputLosses(t *thread, p Period) []Loss {
	var losses []Loss
	again := map[*model.Event]bool{}
	for _, r := range s.rereads(t) {
		for _, e := range r.reads[1:] {
			again[e] = true
			if tokens, cost := t.carried(e, p); tokens > 0 {
				losses = append(losses, Loss{r.path, s.evidence(t, r.reads[0], e), tokens, cost, Reread})
			}
		}
	}
	for i := range t.events {
		e := &t.events[i]
		if e.Call == nil || e.Size < largeOutput*bytesPerToken || again[e] || t.tokens(e) < largeOutput {
			continue
		}
		if tokens, cost := t.resent(e, p); tokens > 0 {
			summary := s.describe(e.Call) + ": " + terminal.Number(t.tokens(e)) + " tokens, re-sent " + terminal.Plural(tokens/t.tokens(e), "time")
			losses = append(losses, Loss{summary, s.evidence(t, e), tokens, cost, ResentOutput})
		}
	}
	return losses
}

// describe names a call in a few words.
func (s *session) describe(c *model.Call) string {
	if name, _ := s.command(c); name != "" {
		return name
	}
	if len(c.Paths) == 1 {
		return c.Name + " " + s.file(c.Paths[0]).path
	}
	return c.Name
}

func wastes(losses []Loss, top int) []Waste {
	costlier := func(a, b Cost, aTokens, bTokens int64) int {
		return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(bTokens, aTokens))
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return costlier(a.Cost, b.Cost, a.Tokens, b.Tokens) })
	all := []Waste{
		{Kind: IdleRewrite, Summary: "Cache rewritten after a pause", Remedy: "Compact before a break. After a long one, start a new session from the brief: agent-history handoff."},
		{Kind: CacheBreak, Summary: "Cache rewritten without a pause", Remedy: "Only a switch of model shows in a transcript. A change of mode or of MCP servers also breaks the cache, so settle all three first."},
		{Kind: ResentOutput, Summary: "Large tool output re-sent", Remedy: "Read ranges, filter long output, leave wide searches to a subagent, and clear between tasks."},
		{Kind: Reread, Summary: "Files re-read unchanged", Remedy: "Turn on the re-read guard: agent-history reread-guard on."},
	}
	for i := range all {
		w := &all[i]
		for _, loss := range losses {
			if loss.kind == w.Kind {
				w.Count, w.Tokens, w.Cost = w.Count+1, w.Tokens+loss.Tokens, w.Cost.Add(loss.Cost)
				w.Largest = append(w.Largest, loss)
			}
		}
		w.Largest = first(w.Largest, top)
	}
	all = slices.DeleteFunc(all, func(w Waste) bool { return w.Count == 0 })
	slices.SortStableFunc(all, func(a, b Waste) int { return costlier(a.Cost, b.Cost, a.Tokens, b.Tokens) })
	return all
}
