package index

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// chunkSize is how many bytes of records a worker gathers from one unit before
// it hands them to the writer. It bounds memory, whatever the size of a file.
const chunkSize = 8 << 20

// A chunk is what was read from a unit, up to a place where reading can resume.
type chunk struct {
	job     *job
	growths []growth
	reading adapters.Reading

	last     bool   // the unit was read to its end
	excluded folder // the one for which it was left unread
	err      error  // why it could not be read; the chunk holds nothing else
	ours     bool   // err is the index's, and not the unit's
}

// size is roughly the memory that c holds.
func (c *chunk) size() int {
	n := 0
	for i := range c.growths {
		n += c.growths[i].size()
	}
	return n
}

// errUnwanted ends the reading of a session that was forgotten or is excluded.
var errUnwanted = errors.New("the session is not to be indexed")

// A unitReader is the [adapters.Sink] that turns one unit into chunks.
type unitReader struct {
	*refresh
	packer *packer
	job    *job
	resume func(id model.ThreadID) (*draft, error)
	stored func(id model.ThreadID) (bool, error)
	send   func(chunk)

	drafts   []*draft
	unwanted []string // sessions that were forgotten or are excluded
	excluded folder   // that of a session that is excluded
	whole    bool     // the unit is to be sent in one chunk
	err      error
}

// read sends the chunks of one unit, the last of which says how it went.
func (r *refresh) read(ctx context.Context, p *packer, j *job, send func(chunk)) {
	u := &unitReader{refresh: r, packer: p, job: j, send: send}
	u.resume = func(id model.ThreadID) (*draft, error) { return r.ix.resumeDraft(ctx, p, j, id) }
	u.stored = func(id model.ThreadID) (bool, error) { return r.ix.hasThread(ctx, j.adapter.Source(), id) }
	u.whole = j.followed != nil

	var from adapters.Cursor
	if j.resume {
		err := queryRow(ctx, r.ix.db, "SELECT coalesce(cursor, x'') FROM readings WHERE unit = ?", j.id).Scan(&from)
		if !errors.Is(err, sql.ErrNoRows) {
			u.err = err
		}
	}
	opts := adapters.Options{Unmasked: r.opts.Unmasked, Checks: &r.opts.Checks}
	reading, err := adapters.ReadUnit(ctx, j.adapter, j.Unit, from, u, opts)
	if err == nil {
		err = u.flush(reading, true)
	}
	for _, d := range u.drafts {
		d.end()
	}
	switch {
	case errors.Is(err, errUnwanted):
		send(chunk{job: j, last: true, excluded: u.excluded})
	case err != nil:
		send(chunk{job: j, err: err, ours: u.err != nil})
	}
}

func (u *unitReader) find(id model.ThreadID) int {
	return slices.IndexFunc(u.drafts, func(d *draft) bool { return d.growth.id == id })
}

// Begin implements [adapters.Sink].
func (u *unitReader) Begin(id model.ThreadID, rank int) {
	if u.forgotten[sessionKey{u.job.adapter.Source(), id.Session}] {
		u.drop(id.Session)
	}
	if slices.Contains(u.unwanted, id.Session) {
		return
	}
	if i := u.find(id); i >= 0 {
		u.drafts = slices.Delete(u.drafts, i, i+1)
	}
	u.drafts = append(u.drafts, newDraft(u.packer, id, rank))
}

// Record implements [adapters.Sink].
func (u *unitReader) Record(id model.ThreadID, r model.Record) {
	if u.err != nil || slices.Contains(u.unwanted, id.Session) {
		return
	}
	i := u.find(id)
	resumed := i < 0
	if resumed {
		var d *draft
		d, u.err = u.resume(id)
		if u.err != nil {
			return
		}
		i, u.drafts = len(u.drafts), append(u.drafts, d)
	}
	d := u.drafts[i]
	d.record(r)
	if !resumed && r.Info == nil {
		return
	}
	if f, excluded := u.excludes(d.tally.Info.CWD, d.tally.Info.Remote, u.job.Modified); excluded {
		u.excluded = f
		u.drop(id.Session)
	}
}

func (u *unitReader) drop(session string) {
	u.unwanted = append(u.unwanted, session)
	u.drafts = slices.DeleteFunc(u.drafts, func(d *draft) bool { return d.growth.id.Session == session })
}

// Pause implements [adapters.Sink].
func (u *unitReader) Pause(cursor func() (adapters.Cursor, error)) error {
	held := 0
	for _, d := range u.drafts {
		held += d.held
	}
	if u.err != nil || held < chunkSize && len(u.unwanted) == 0 {
		return u.err
	}
	if len(u.unwanted) == 0 && u.replacesStored() {
		return u.err
	}
	at, err := cursor()
	if err != nil || at == nil {
		return err // a unit that cannot be resumed is written whole or not at all
	}
	return u.flush(adapters.Reading{Cursor: at}, false)
}

// replacesStored reports whether the unit tells a stored thread from its start.
// The two can be reconciled only when both are whole.
func (u *unitReader) replacesStored() bool {
	for _, d := range u.drafts {
		if !u.whole && d.growth.fresh && u.err == nil {
			u.whole, u.err = u.stored(d.growth.id)
		}
	}
	return u.whole || u.err != nil
}

func (ix *Index) hasThread(ctx context.Context, source model.Source, id model.ThreadID) (has bool, err error) {
	err = queryRow(ctx, ix.db, `
		SELECT EXISTS (SELECT 1 FROM sessions s JOIN threads t ON t.session = s.id
			WHERE s.name = ? AND s.source = ? AND t.subagent = ?)`, id.Session, source, id.Subagent).Scan(&has)
	return has, err
}

func (u *unitReader) flush(reading adapters.Reading, last bool) error {
	if u.err != nil {
		return u.err
	}
	if len(u.unwanted) > 0 && reading.Cursor != nil {
		return errUnwanted // a log is one session; only a unit that is read whole may hold others
	}
	c := chunk{job: u.job, reading: reading, last: last, excluded: u.excluded}
	for _, d := range u.drafts {
		g, err := d.take()
		if err != nil {
			u.err = d.err
			return err
		}
		c.growths = append(c.growths, g)
	}
	u.send(c)
	return nil
}

// resumeDraft picks a stored thread up where it ends. For a thread that is
// another unit's, it returns a draft whose growth the writer will turn down.
func (ix *Index) resumeDraft(ctx context.Context, p *packer, j *job, id model.ThreadID) (*draft, error) {
	d := &draft{packer: p, growth: growth{id: id}}
	return d, ix.view(ctx, func(q querier) error {
		threads, err := findThreads(ctx, q, "s.name = ? AND s.source = ? AND t.subagent = ? AND t.unit = ?",
			id.Session, j.adapter.Source(), id.Subagent, j.id)
		if err != nil || len(threads) == 0 {
			return err
		}
		t := threads[0]
		d.tally, d.tokens.stored = t.tally, t.tally.Tokens

		var b block
		return eachRow(ctx, q, "SELECT lane, first, last, open, encoding, data FROM blocks WHERE thread = ? AND (open OR lane = +?)",
			[]any{t.row, usageLane}, []any{&b.lane, &b.first, &b.last, &b.open, &b.encoding, &b.data}, func() error {
				if b.lane < 0 || b.lane >= lanes {
					return errCorrupt
				}
				if b.lane == usageLane {
					d.tokens.blocks = append(d.tokens.blocks, b)
				}
				if b.open && b.encoding == currentEncoding { // one of an earlier encoding stays as it is
					d.tails[b.lane] = tail{stored: b.data, first: b.first, last: b.last}
				}
				return nil
			})
	})
}
