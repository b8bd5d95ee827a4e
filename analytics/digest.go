package analytics

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/agent-history/agent-history/internal/base/pack"
	"github.com/agent-history/agent-history/model"
)

// A digest is what a whole session adds to any period that holds it. The index
// keeps it for this build of the program alone, so the encoding is free to change.
type digest struct {
	extent
	*ledger     // before it is settled
	findings    []Finding
	losses      []Loss
	compactions []Compaction
}

// digestBasis spells out the options that a digest depends on. The zone goes by
// its offsets, since every machine calls its own "Local".
func digestBasis(o *Options) string {
	const lastYear = 2100
	basis, _ := json.Marshal(o.Prices) // fails only for prices that scan refuses
	for t := time.Unix(0, 0).In(o.zone()); t.Year() <= lastYear; {
		_, offset := t.Zone()
		basis = fmt.Append(basis, " ", t.Unix(), offset)
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		if !end.After(t) { // as on the last day of a leap year
			end = t.Add(day)
		}
		t = end
	}
	return string(basis)
}

// An extent is the first and the last time at which a session booked anything.
type extent struct{ first, last time.Time }

func (e extent) spans(t time.Time) bool { return !t.IsZero() && e.first.Before(t) && !e.last.Before(t) }

func (s *session) extent() extent {
	first, last := s.Started.UnixMilli(), s.Started.UnixMilli()
	reach := func(t time.Time) {
		if !t.IsZero() {
			first, last = min(first, t.UnixMilli()), max(last, t.UnixMilli())
		}
	}
	reach(s.Ended)
	for _, t := range s.threads {
		for i := range t.requests { // the session's own times are those of its events
			reach(t.requests[i].Time)
		}
	}
	return extent{time.UnixMilli(first), time.UnixMilli(last)}
}

func (d *digest) encode() []byte {
	c := codec{Codec: new(pack.Codec)}
	c.digest(d)
	return c.Bytes()
}

// decodeDigest takes what the digest does not repeat from its session.
func decodeDigest(data []byte, s *model.Session) (_ *digest, ok bool) {
	d, c := &digest{ledger: &ledger{}}, codec{pack.Reader(data), s}
	c.digest(d)
	return d, !c.Failed()
}

// A codec writes or reads a digest.
type codec struct {
	*pack.Codec
	session *model.Session // whose digest is read
}

func (c *codec) digest(d *digest) {
	c.Time(&d.first)
	c.Time(&d.last)
	c.ledger(d.ledger)
	pack.List(c.Codec, &d.findings, c.finding)
	pack.List(c.Codec, &d.losses, c.loss)
	pack.List(c.Codec, &d.compactions, c.compaction)
}

func (c *codec) ledger(l *ledger) {
	pack.List(c.Codec, &l.cells, func(p **cell) {
		if c.Reading() {
			*p = &cell{session: c.session}
		}
		c.cell(*p)
	})
	pack.List(c.Codec, &l.spans, func(s *span) {
		place := slices.Index(l.cells, s.cell)
		pack.Numbers(c.Codec, &s.from, &s.to)
		pack.Numbers(c.Codec, &s.hour, &place)
		if c.Reading() && c.Require(0 <= place && place < len(l.cells)) {
			s.cell = l.cells[place]
		}
	})
	pack.Numbers(c.Codec, &l.meter.requests, &l.meter.stubs, &l.meter.unmetered)
	pack.List(c.Codec, &l.meter.unpriced, func(id *string) { c.Strings(id) })
	c.Floats(&l.bill.Input, &l.bill.Output, &l.bill.CacheRead, &l.bill.CacheWrite)
	for _, counter := range [...]*counter{&l.uses.tools, &l.uses.commands, &l.uses.files} {
		pack.List(c.Codec, &counter.list, c.tally)
	}
}

func (c *codec) cell(v *cell) {
	c.Strings(&v.model, &v.branch, &v.opening)
	pack.Numbers(c.Codec, &v.Prompts, &v.ToolCalls, &v.FailedCalls, &v.Requests, &v.commits, &v.pullRequests)
	pack.Numbers(c.Codec, &v.day, &v.SessionSeconds, &v.UnpricedTokens)
	pack.Numbers(c.Codec, &v.Tokens.Input, &v.Tokens.Output, &v.Tokens.CacheRead, &v.Tokens.CacheWrite)
	c.cost(&v.Cost)
}

func (c *codec) tally(t *tally) {
	c.Strings(&t.name)
	pack.Numbers(c.Codec, &t.count, &t.failed)
}

func (c *codec) finding(f *Finding) {
	c.Strings((*string)(&f.Kind), &f.Subject, &f.Summary, &f.Quote, &f.advice.action, &f.advice.line)
	c.Strings(&f.advice.focus.Name, &f.advice.focus.Not)
	c.evidence(&f.Evidence)
	pack.Numbers(c.Codec, &f.Count, (*int)(&f.advice.ground))
	pack.Numbers(c.Codec, &f.Seconds)
	c.cost(&f.Cost)
	f.Remedy = f.Kind.remedy()
}

func (c *codec) loss(l *Loss) {
	c.Strings((*string)(&l.kind), &l.source, &l.Summary)
	c.evidence(&l.Evidence)
	pack.Numbers(c.Codec, &l.Tokens)
	c.cost(&l.Cost)
}

func (c *codec) compaction(v *Compaction) {
	c.Strings((*string)(&v.Trigger))
	c.evidence(&v.Evidence)
	pack.Numbers(c.Codec, &v.Before, &v.After)
}

func (c *codec) evidence(e *Evidence) {
	if c.Reading() {
		e.SessionID, e.Source = c.session.ID, c.session.Source
	}
	c.Strings(&e.Subagent)
	pack.List(c.Codec, &e.Messages, func(n *int) { pack.Numbers(c.Codec, n) })
	c.Time(&e.Time)
}

func (c *codec) cost(v *Cost) {
	c.Floats(&v.USD)
	c.Bools(&v.Partial)
}
