package analytics

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// Totals sum up some work. All but Sessions add up over groups: a session counts
// in each group in which it was active.
type Totals struct {
	Sessions int `json:"sessions"`
	// ActiveSeconds leaves out gaps of over five minutes. Time in which several
	// sessions worked counts once, and is shared equally among them.
	ActiveSeconds int64 `json:"active_seconds"`
	// SessionSeconds is the active time with each session counted in full.
	SessionSeconds int64 `json:"session_seconds"`

	Prompts     int `json:"prompts"`
	ToolCalls   int `json:"tool_calls"`
	FailedCalls int `json:"failed_calls"` // not those that were declined or cancelled
	Requests    int `json:"requests"`

	Tokens         model.Tokens `json:"tokens"`
	Cost           Cost         `json:"cost_usd"`
	UnpricedTokens int64        `json:"unpriced_tokens"` // in Tokens, but not in Cost
}

func (t *Totals) add(u *Totals) {
	t.ActiveSeconds += u.ActiveSeconds
	t.SessionSeconds += u.SessionSeconds
	t.Prompts += u.Prompts
	t.ToolCalls += u.ToolCalls
	t.FailedCalls += u.FailedCalls
	t.Requests += u.Requests
	t.Tokens = t.Tokens.Add(u.Tokens)
	t.Cost = t.Cost.Add(u.Cost)
	t.UnpricedTokens += u.UnpricedTokens
}

// A label says with which model, and on which branch, something was done.
type label struct{ model, branch string }

// A cell is what one session did on one day under one label. Every total and
// every group is a sum of cells.
type cell struct {
	Totals
	label
	session *model.Session
	day     int64
	hours   [24]int32 // ActiveSeconds, by hour of the day

	commits, pullRequests int
	opening               string // the title of the last pull request
}

// A ledger is what one session did in one period.
type ledger struct {
	cells []*cell
	spans []span
	meter meter
	bill  Bill
	uses  uses
}

// A bookkeeper writes a ledger.
type bookkeeper struct {
	ledger
	*session
	period Period
	clock  clock
	labels []label
	marks  []mark
	places map[place]*cell
	last   place // with lastCell, saves nearly every lookup

	lastCell *cell
}

type place struct {
	day   int64
	label int
}

func (s *session) ledger(p Period, zone *time.Location) *ledger {
	b := bookkeeper{session: s, period: p, clock: clock{zone: zone}, places: map[place]*cell{}}
	b.marks = make([]mark, 0, s.Events+s.ToolCalls)
	for _, t := range s.threads {
		b.thread(t)
	}
	for _, st := range stretches(b.marks) {
		b.stretch(st)
	}
	if len(b.cells) > 0 && s.Tokens == (model.Tokens{}) && slices.ContainsFunc(s.main().events, isAgents) {
		b.meter.unmetered = 1
	}
	b.uses.tools.places, b.uses.commands.places, b.uses.files.places = nil, nil, nil
	return new(b.ledger)
}

func isAgents(e model.Event) bool { return e.Kind == model.Assistant || e.Call != nil }

// thread books each event under the label of the request that produced it, and
// what the user said under that of the request that answered it.
func (b *bookkeeper) thread(t *thread) {
	labels := make([]int, len(t.requests))
	for i := range t.requests {
		r := &t.requests[i]
		if i > 0 && r.Model == t.requests[i-1].Model && r.Branch == t.requests[i-1].Branch {
			labels[i] = labels[i-1]
		} else {
			labels[i] = b.label(r.Model, cmp.Or(r.Branch, b.Branch))
		}
		b.request(t, r, labels[i])
	}
	if len(labels) == 0 {
		labels = []int{b.label(cmp.Or(t.Info.Model, b.Model), cmp.Or(t.Info.Branch, b.Branch))}
	}
	i := 0
	for n := range t.events {
		e := &t.events[n]
		for i+1 < len(t.requests) && t.requests[i+1].At <= e.N+1 {
			i++
		}
		if e.Kind == model.User && i+1 < len(t.requests) && t.requests[i].At <= e.N {
			i++
		}
		b.event(e, labels[i], t.Subagent == "")
	}
}

func (b *bookkeeper) label(model, branch string) int {
	i := slices.Index(b.labels, label{model, branch})
	if i < 0 {
		i, b.labels = len(b.labels), append(b.labels, label{strings.Clone(model), strings.Clone(branch)})
	}
	return i
}

func (b *bookkeeper) cell(unix int64, label int) *cell {
	hour, _ := b.clock.at(unix)
	if at := (place{hour / 24, label}); at != b.last || b.lastCell == nil {
		if b.places[at] == nil {
			b.places[at] = &cell{label: b.labels[label], session: b.Session, day: at.day}
			b.cells = append(b.cells, b.places[at])
		}
		b.last, b.lastCell = at, b.places[at]
	}
	return b.lastCell
}

func (b *bookkeeper) request(t *thread, r *request, label int) {
	when := b.when(r.Time)
	if !b.period.holds(when) {
		return
	}
	c, bill := b.cell(when.Unix(), label), r.bill()
	c.Requests++
	c.Tokens = c.Tokens.Add(r.Tokens)
	c.Cost = c.Cost.Add(Cost{bill.Total(), r.rates == nil})
	if r.rates == nil {
		c.UnpricedTokens += r.Tokens.Context() + r.Tokens.Output
	}
	b.bill = b.bill.Add(bill)
	b.meter.request(t, r)
}

func (b *bookkeeper) event(e *model.Event, label int, main bool) {
	if !e.Time.IsZero() {
		b.marks = append(b.marks, markOf(e.Time, label))
	}
	if e.Call != nil && !e.Call.Ended.IsZero() {
		b.marks = append(b.marks, markOf(e.Call.Ended, label))
	}
	when := b.when(e.Time)
	if !b.period.holds(when) {
		return
	}
	c := b.cell(when.Unix(), label)
	switch {
	case main && e.IsPrompt():
		c.Prompts++
	case e.Call != nil:
		c.ToolCalls++
		if e.Call.Outcome == model.Failed {
			c.FailedCalls++
		}
		c.deliver(b.work().Delivered(&work.Step{Event: e}))
		b.uses.call(b.session, e.Call)
	}
}

// stretch books the part of a stretch that lies in the period, hour by hour.
func (b *bookkeeper) stretch(st stretch) {
	if !b.period.Since.IsZero() {
		st.from = max(st.from, b.period.Since.Unix())
	}
	if !b.period.Until.IsZero() {
		st.to = min(st.to, b.period.Until.Unix())
	}
	for from := st.from; from < st.to; {
		hour, end := b.clock.at(from)
		s := span{from, min(end, st.to), int(hour % 24), b.cell(from, st.label)}
		s.cell.SessionSeconds += s.to - s.from
		b.spans, from = append(b.spans, s), s.to
	}
}
