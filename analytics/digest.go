package analytics

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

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
	var c codec
	c.digest(d)
	return c.data
}

// decodeDigest takes what the digest does not repeat from its session.
func decodeDigest(data []byte, s *model.Session) (_ *digest, ok bool) {
	d, c := &digest{ledger: &ledger{}}, codec{data: data, reading: true, session: s}
	c.digest(d)
	return d, !c.failed
}

func (c *codec) digest(d *digest) {
	c.time(&d.first)
	c.time(&d.last)
	c.ledger(d.ledger)
	list(c, &d.findings, c.finding)
	list(c, &d.losses, c.loss)
	list(c, &d.compactions, c.compaction)
}

func (c *codec) ledger(l *ledger) {
	list(c, &l.cells, func(p **cell) {
		if c.reading {
			*p = &cell{session: c.session}
		}
		c.cell(*p)
	})
	list(c, &l.spans, func(s *span) {
		place := slices.Index(l.cells, s.cell)
		numbers(c, &s.from, &s.to)
		numbers(c, &s.hour, &place)
		if c.reading && c.require(0 <= place && place < len(l.cells)) {
			s.cell = l.cells[place]
		}
	})
	numbers(c, &l.meter.requests, &l.meter.stubs, &l.meter.unmetered)
	list(c, &l.meter.unpriced, func(id *string) { c.strings(id) })
	c.floats(&l.bill.Input, &l.bill.Output, &l.bill.CacheRead, &l.bill.CacheWrite)
	for _, counter := range [...]*counter{&l.uses.tools, &l.uses.commands, &l.uses.files} {
		list(c, &counter.list, c.use)
	}
}

func (c *codec) cell(v *cell) {
	c.strings(&v.model, &v.branch, &v.opening)
	numbers(c, &v.Prompts, &v.ToolCalls, &v.FailedCalls, &v.Requests, &v.commits, &v.pullRequests)
	numbers(c, &v.day, &v.SessionSeconds, &v.UnpricedTokens)
	numbers(c, &v.Tokens.Input, &v.Tokens.Output, &v.Tokens.CacheRead, &v.Tokens.CacheWrite)
	c.cost(&v.Cost)
}

func (c *codec) use(u *Use) {
	c.strings(&u.Name)
	numbers(c, &u.Count, &u.Failed, &u.Sessions)
}

func (c *codec) finding(f *Finding) {
	c.strings((*string)(&f.Kind), &f.Subject, &f.Summary, &f.Quote, &f.advice.action, &f.advice.line)
	c.evidence(&f.Evidence)
	numbers(c, &f.Count, (*int)(&f.advice.ground))
	numbers(c, &f.Seconds)
	c.cost(&f.Cost)
	f.Remedy = f.Kind.remedy()
}

func (c *codec) loss(l *Loss) {
	c.strings((*string)(&l.kind), &l.source, &l.Summary)
	c.evidence(&l.Evidence)
	numbers(c, &l.Tokens)
	c.cost(&l.Cost)
}

func (c *codec) compaction(v *Compaction) {
	c.strings((*string)(&v.Trigger))
	c.evidence(&v.Evidence)
	numbers(c, &v.Before, &v.After)
}

func (c *codec) evidence(e *Evidence) {
	if c.reading {
		e.SessionID, e.Source = c.session.ID, c.session.Source
	}
	c.strings(&e.Subagent)
	list(c, &e.Messages, func(n *int) { numbers(c, n) })
	c.time(&e.Time)
}

func (c *codec) cost(v *Cost) {
	c.floats(&v.USD)
	c.bool(&v.Partial)
}
