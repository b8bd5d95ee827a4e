package analytics

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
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
	// Minor says why the waste is not worth acting on. It is empty if it is.
	Minor   string `json:"minor,omitempty"`
	Count   int    `json:"count"`
	Tokens  int64  `json:"tokens"`
	Cost    Cost   `json:"cost_usd"` // for the cache, beyond what reading it would have cost
	Largest []Loss `json:"largest"`
}

// A Loss is one instance of waste.
type Loss struct {
	Summary string `json:"summary"`
	Evidence
	Tokens int64 `json:"tokens"`
	Cost   Cost  `json:"cost_usd"`

	kind   WasteKind
	source string // of an output, see sourceOf; of a cache break, the cause if known
}

const (
	// A cache entry lasts five minutes, unless it was written for an hour.
	cacheLife, longCacheLife = 5 * time.Minute, time.Hour
	// leastMiss is about the smallest prompt that providers cache.
	leastMiss = 1024
	// largeOutput is the size in tokens from which output is worth trimming. All
	// output is re-sent, and the small ones are the price of working at all.
	largeOutput = 2000

	// leastPercent is the share of a period's cost from which a waste is worth a change of habit.
	leastPercent = 5

	modelSwitch = "a switch of model"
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
			loss.kind, loss.source, loss.Summary = CacheBreak, modelSwitch, "after a switch to "+r.Model
		case gap > life:
			loss.kind, loss.Summary = IdleRewrite, "after a pause of "+terminal.Duration(gap)
			if last := t.Event(before.At - 1); last != nil && last.Turn == e.Turn {
				loss.Summary = "after the agent had waited " + terminal.Duration(gap)
			}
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
				losses = append(losses, Loss{r.path, s.evidence(t, r.reads[0], e), tokens, cost, Reread, ""})
			}
		}
	}
	for i := range t.events {
		e := &t.events[i]
		if e.Call == nil || e.Size < largeOutput*bytesPerToken || again[e] || t.tokens(e) < largeOutput {
			continue
		}
		if tokens, cost := t.resent(e, p); tokens > 0 {
			size := t.tokens(e)
			summary := fmt.Sprintf("%s: %s tokens, re-sent %s", s.describe(e.Call), terminal.Number(size), times(int(tokens/size)))
			losses = append(losses, Loss{summary, s.evidence(t, e), tokens, cost, ResentOutput, s.sourceOf(e.Call)})
		}
	}
	return losses
}

// sourceOf names the file, the command or the tool of a call, or is empty for a chain.
func (s *session) sourceOf(c *model.Call) string {
	switch {
	case c.Action == model.Read && len(c.Paths) == 1:
		return s.file(c.Paths[0]).path
	case c.Action != model.Shell:
		return strings.Clone(c.Name)
	case slices.ContainsFunc(c.Steps, func(step string) bool { return step != c.Steps[0] }), len(c.Steps) == 0:
		return ""
	}
	return s.step(c.Steps[0]).name
}

// describe names a call in a few words.
func (s *session) describe(c *model.Call) string {
	if name := s.command(c); name != "" {
		return name
	}
	if len(c.Paths) == 1 {
		return c.Name + " " + s.file(c.Paths[0]).path
	}
	return c.Name
}

// wastes sums up losses by kind, in a period that cost so much. Those worth acting on
// come first, and then the costliest.
func wastes(losses []Loss, total Cost, top int) []Waste {
	costlier := func(a, b Cost, aTokens, bTokens int64) int {
		return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(bTokens, aTokens))
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return costlier(a.Cost, b.Cost, a.Tokens, b.Tokens) })
	all := []Waste{
		{Kind: IdleRewrite, Summary: "Cache rewritten after a pause"},
		{Kind: CacheBreak, Summary: "Cache rewritten without a pause"},
		{Kind: ResentOutput, Summary: "Large tool output re-sent"},
		{Kind: Reread, Summary: "Files re-read unchanged"},
	}
	for i := range all {
		w, bySource := &all[i], map[string]int64{}
		for _, loss := range losses {
			if loss.kind == w.Kind {
				w.Count, w.Tokens, w.Cost = w.Count+1, w.Tokens+loss.Tokens, w.Cost.Add(loss.Cost)
				w.Largest = append(w.Largest, loss)
				bySource[loss.source] += loss.Tokens
			}
		}
		w.Largest, w.Remedy = first(w.Largest, top), w.remedy(bySource)
		switch {
		case w.Kind == CacheBreak && 2*bySource[modelSwitch] < w.Tokens:
			w.Minor = "the transcripts show no cause for most of it"
		case !w.Cost.Partial && 100*w.Cost.USD < leastPercent*total.USD:
			w.Minor = fmt.Sprintf("it is under %d%% of the cost", leastPercent)
		}
	}
	all = slices.DeleteFunc(all, func(w Waste) bool { return w.Count == 0 })
	slices.SortStableFunc(all, func(a, b Waste) int {
		return cmp.Or(minorLast(a.Minor, b.Minor), costlier(a.Cost, b.Cost, a.Tokens, b.Tokens))
	})
	return all
}

// remedy says what to do, given the tokens that each source wasted.
func (w *Waste) remedy(bySource map[string]int64) string {
	switch w.Kind {
	case IdleRewrite:
		return "Compact before a break. After a long one, start a new session from the brief: agent-history handoff."
	case Reread:
		return RepeatedRead.remedy()
	case CacheBreak:
		return "Choose the model, the mode and the MCP servers at the start of a session, and keep them."
	case ResentOutput:
	}
	const named = 3
	delete(bySource, "")
	sources := slices.SortedFunc(maps.Keys(bySource), func(a, b string) int {
		return cmp.Or(cmp.Compare(bySource[b], bySource[a]), cmp.Compare(a, b))
	})
	shares := first(sources, named)
	for i, source := range shares {
		shares[i] = fmt.Sprintf("`%s` (%s)", source, terminal.Percent(bySource[source], w.Tokens))
	}
	advice := "Have the agent read ranges and filter output, and start a new session for each task."
	if len(shares) == 0 {
		return advice
	}
	return "The largest sources are " + strings.Join(shares, ", ") + ". " + advice
}
