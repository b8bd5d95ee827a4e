package codex

import (
	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A meter turns running totals into requests.
type meter struct {
	Total  model.Tokens `json:"total,omitzero"`
	Window int64        `json:"window,omitempty"`
	// Itemised says that each request has a record, so totals add nothing.
	Itemised bool `json:"itemised,omitempty"`
	// Inherited says that the model has not answered in this fork yet, so the
	// total is still the parent's.
	Inherited bool `json:"inherited,omitempty"`
}

func (m *meter) window(size jsonl.Value) {
	if size.Int() > 0 {
		m.Window = size.Int()
	}
}

func (r *reader) usageRecord(p jsonl.Value) {
	r.Meter.Itemised = true
	counter := r.rec.Counter()
	if used := tokens(&counter, p.Get("usage")); counter.Sound() {
		r.thread.Use(model.Usage{
			Key: model.KeyOf(p.Get("response_id").Str()), Time: r.Now, Model: p.Get("model").Str(),
			Tokens: used, Window: r.Meter.Window,
		})
	}
}

func (r *reader) tokenCount(info jsonl.Value) {
	m := &r.Meter
	m.window(info.Get("model_context_window"))
	if m.Itemised {
		return
	}
	last, total := info.Get("last_token_usage"), info.Get("total_token_usage")
	counter := r.rec.Counter()
	used, reached := tokens(&counter, last), tokens(&counter, total)
	if !counter.Sound() {
		return
	}
	if total.IsObject() {
		before := m.Total
		if m.Total = reached; m.Total == before {
			return
		}
		if !last.IsObject() {
			used = growth(before, m.Total)
		}
	}
	if !m.Inherited {
		r.thread.Use(model.Usage{Time: r.Now, Tokens: used, Window: m.Window})
	}
}

// growth returns what a total gained. One that fell has started again.
func growth(before, after model.Tokens) model.Tokens {
	d := after.Sub(before)
	if min(d.Input, d.Output, d.CacheRead, d.CacheWrite) < 0 {
		return after
	}
	return d
}

// tokens reads Codex's counts, whose input includes the cached tokens.
func tokens(counter *adapters.Counter, usage jsonl.Value) model.Tokens {
	count := func(name string) int64 { return counter.Read(usage.Get(name).Raw()) }
	t := model.Tokens{Output: count("output_tokens"), CacheRead: count("cached_input_tokens"), CacheWrite: count("cache_write_input_tokens")}
	t.Input = max(count("input_tokens")-t.CacheRead-t.CacheWrite, 0)
	return t
}
