package index

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// Texts reads single texts of one session. It is not safe for concurrent use.
type Texts struct {
	ix      *Index
	session *model.Session
	// These hold the block that was read last from each lane, since the next text is
	// often in it too. A subagent's block does not displace the main thread's.
	main, subagent [lanes]unpackedBlock
	spare          unpackedBlock // one that was displaced, whose memory the next one takes
}

type unpackedBlock struct {
	id, size int64 // the size tells it from one that has taken over its id, as after an append
	records  []byte
}

// Texts returns a reader for the texts of s.
func (ix *Index) Texts(s *model.Session) *Texts { return &Texts{ix: ix, session: s} }

// AfterOutline returns the part of an event's Text that [Events] leaves out. It
// costs less than half of a [Index.Page] of that event, since it decodes no others.
func (t *Texts) AfterOutline(ctx context.Context, at model.Pointer, call bool) (string, error) {
	from, s := proseLane, t.session
	if call {
		from = outputLane
	}
	held := &t.main[from]
	if at.Subagent != "" {
		held = &t.subagent[from]
	}
	var (
		text     strings.Builder
		stored   block
		id, size int64
		last     = held
	)
	err := eachRow(ctx, t.ix.db, `
		SELECT b.id, length(b.data), b.encoding, iif(b.id = ?7 AND length(b.data) = ?8, NULL, b.data)
		FROM sessions s JOIN threads t ON t.session = s.id JOIN blocks b ON b.thread = t.id
		WHERE `+isSession+` AND t.subagent = +?4 AND b.lane = +?5 AND b.last >= +?6 AND b.first <= +?6 ORDER BY b.id`,
		[]any{s.ID, s.Source, s.Owner, at.Subagent, from, at.Message, held.id, held.size},
		[]any{&id, &size, &stored.encoding, (*sql.RawBytes)(&stored.data)}, func() error {
			if last = held; id != held.id || size != held.size {
				records, err := unpackInto(t.spare.records[:0], stored.data)
				if err != nil {
					return err
				}
				t.spare, last = unpackedBlock{id, size, records}, &t.spare
			}
			// The pieces are copied before the records are overwritten.
			d := decoder{data: frozen(last.records), encoding: stored.encoding}
			for d.more() {
				if p := d.piece(); p.n == at.Message {
					text.WriteString(p.text)
				}
			}
			return d.err
		})
	if err != nil {
		return "", t.ix.explain(fmt.Errorf("read session %s: %w", s.ID, err))
	}
	*held, *last = *last, *held
	return text.String(), nil
}
