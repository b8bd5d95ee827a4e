package analytics

import (
	"context"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/price"
	digests "github.com/agent-history/agent-history/internal/work/digest"
	"github.com/agent-history/agent-history/model"
)

// A survey is one way of looking at sessions. Each has its own digests.
type survey struct {
	name  string
	parts index.Parts
	// look adds to a digest that has its ledger. It may stop short when ctx ends.
	look func(ctx context.Context, s *session, p Period, d *digest)
}

// A review finds what each session adds to a period.
type review struct {
	reach          Period // in which the sessions were active
	period, before Period // the parts of them that count
	compared       bool   // with the period before
	zone           *time.Location
}

func newReview(o *Options) *review {
	return &review{reach: o.period(), period: o.period(), zone: o.zone()}
}

// newComparison returns a review that also counts the period before, if there is one.
func newComparison(o *Options) *review {
	r := newReview(o)
	if r.before, r.compared = o.before(); r.compared {
		r.reach.Since = r.before.Since
	}
	return r
}

// An entry is one session's part of a review.
type entry struct {
	*digest         // of the period
	before  *ledger // may be nil
}

// entries returns the sessions' entries, the most recently active first.
func (r *review) entries(ctx context.Context, ix *index.Index, o *Options, by survey) ([]entry, error) {
	sessions, err := ix.Versions(ctx, o.reaching(r.reach))
	if err != nil {
		return nil, err
	}
	return r.entriesOf(ctx, ix, o, by, sessions)
}

func (r *review) entriesOf(ctx context.Context, ix *index.Index, o *Options, by survey, sessions []index.Version) ([]entry, error) {
	prices, err := price.New(o.Prices)
	if err != nil {
		return nil, err
	}
	schedules := &schedules{table: prices}
	kind := digests.Kind[entry]{
		Name: by.name, Basis: digestBasis(o), Parts: by.parts,
		Decode: func(s *model.Session, data []byte) (entry, bool) {
			d, ok := decodeDigest(data, s)
			return r.fromDigest(d, s), ok && !r.cuts(d.extent)
		},
		Make: func(summary *model.Session, t *model.Transcript) (entry, []byte) {
			return r.fromSession(ctx, newSession(summary, t, schedules), by)
		},
	}
	return kind.Of(ctx, ix, sessions)
}

// cuts reports whether a period begins or ends within a session.
func (r *review) cuts(e extent) bool {
	return e.spans(r.period.Since) || e.spans(r.period.Until) || e.spans(r.before.Since)
}

func (r *review) fromDigest(d *digest, s *model.Session) entry {
	e := entry{digest: d}
	if !r.period.holds(d.first) {
		e.digest = &digest{ledger: &ledger{}}
	}
	if r.compared && s.Started.Before(r.before.Until) && r.before.holds(d.first) {
		e.before = d.ledger
	}
	return e
}

// fromSession also returns the session's digest, unless the session is cut.
func (r *review) fromSession(ctx context.Context, s *session, by survey) (entry, []byte) {
	if r.cuts(s.extent()) {
		return r.cut(ctx, s, by), nil
	}
	d := s.digest(ctx, by, Period{}, r.zone)
	return r.fromDigest(d, s.Session), d.encode()
}

// cut goes through a session once for each period.
func (r *review) cut(ctx context.Context, s *session, by survey) entry {
	e := entry{digest: s.digest(ctx, by, r.period, r.zone)}
	if r.compared && s.Started.Before(r.before.Until) {
		e.before = s.ledger(r.before, r.zone)
	}
	return e
}

func (s *session) digest(ctx context.Context, by survey, p Period, zone *time.Location) *digest {
	d := &digest{extent: s.extent(), ledger: s.ledger(p, zone)}
	if len(d.cells) > 0 && ctx.Err() == nil {
		by.look(ctx, s, p, d)
	}
	return d
}
