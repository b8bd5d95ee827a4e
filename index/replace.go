package index

import (
	"bytes"
	"context"
	"slices"

	"github.com/agent-history/agent-history/model"
)

// withStored returns what is to replace a stored thread that was read again: g,
// and whatever only the stored thread has (reconcile.go).
func (w *writer) withStored(ctx context.Context, by author, held heldThread, g *growth) *growth {
	stored, err := findThreads(ctx, w.conn, "t.id = ?", held.id)
	if !w.check(err) || len(stored) == 0 || w.isRepeated(ctx, &stored[0], g) || !w.check(stored[0].load(ctx, w.conn, Everything)) {
		return g
	}
	read, err := g.thread()
	if !w.check(err) {
		return g
	}
	r := rereading{
		stored: stored[0].Thread, read: read,
		otherReader: by.newAdapter || held.unit != by.unit, unmasked: by.rules.unmasked,
	}
	whole := r.reconcile()
	if whole == read {
		return g
	}
	by.rules.apply(whole) // to what was kept of the stored thread
	merged, err := w.packer().draftWhole(whole, g.rank)
	w.check(err)
	merged.dropped = true
	return &merged
}

// isRepeated reports whether g is the stored thread byte for byte, as for most in a rebuild.
// Then neither has to be decoded, which takes many times their size.
func (w *writer) isRepeated(ctx context.Context, stored *storedThread, g *growth) bool {
	rest, same := g.blocksByLane(), stored.Info == g.info
	var b block
	err := eachRow(ctx, w.conn, "SELECT lane, data FROM blocks WHERE thread = ? ORDER BY lane, id",
		[]any{stored.row}, []any{&b.lane, &b.data}, func() error {
			if same = same && len(rest) > 0 && rest[0].lane == b.lane && bytes.Equal(rest[0].data, b.data); same {
				rest = rest[1:]
			}
			return nil
		})
	return w.check(err) && same && len(rest) == 0
}

func (g *growth) blocksByLane() []block {
	return slices.SortedStableFunc(slices.Values(g.blocks), func(a, b block) int { return int(a.lane - b.lane) })
}

// thread decodes a growth that starts its thread.
func (g *growth) thread() (*model.Thread, error) {
	t := &model.Thread{ThreadID: g.id, Info: g.info}
	l := wholeThreads(new(arena), Everything)
	blocks := g.blocksByLane()
	for i := range blocks {
		if err := l.apply(t, &blocks[i]); err != nil {
			return nil, err
		}
	}
	l.texts.flush()
	return t, nil
}

// draftWhole returns the growth that makes t from nothing.
func (p *packer) draftWhole(t *model.Thread, rank int) (growth, error) {
	d := newDraft(p, t.ThreadID, rank)
	defer d.end()
	replay(t, d.record)
	return d.take()
}

// goneUnit returns a unit that is gone for good. It writes the threads that no transcript
// holds, until one does and takes them over.
func (w *writer) goneUnit(ctx context.Context) (unit int64) {
	w.get(ctx, `
		INSERT INTO units (source, key, path, stamp, version, modified, gone) VALUES ('', 'restore', '', '', 0, 0, 1)
		ON CONFLICT DO UPDATE SET gone = 1 RETURNING id`, nil, &unit)
	return unit
}

// releaseLostThreads treats the threads that a unit has ceased to hold, as when its
// file was emptied, like those of a file that was deleted.
func (w *writer) releaseLostThreads(ctx context.Context, unit int64, held []model.ThreadID) {
	var id model.ThreadID
	var row int64
	rows := make(map[model.ThreadID]int64)
	w.check(eachRow(ctx, w.conn, "SELECT t.id, s.name, t.subagent FROM threads t JOIN sessions s ON s.id = t.session WHERE t.unit = ?",
		[]any{unit}, []any{&row, &id.Session, &id.Subagent}, func() error { rows[id] = row; return nil }))
	for _, id := range held {
		delete(rows, id)
	}
	for _, row := range rows {
		var session int64
		w.get(ctx, "UPDATE threads SET unit = ? WHERE id = ? RETURNING session", []any{w.goneUnit(ctx), row}, &session)
		w.touched[session] = true
	}
}

// follow removes the threads of a session that its source no longer tells of: those
// of units that are gone, and those that unit wrote before but not now.
func (w *writer) follow(ctx context.Context, s sessionKey, unit int64, now []growth) {
	var session int64
	if !w.get(ctx, "SELECT id FROM sessions WHERE name = ? AND source = ? AND machine = ''", []any{s.id, s.source}, &session) {
		return
	}
	threads, err := findThreads(ctx, w.conn,
		"s.id = ? AND (t.unit = ? OR NOT EXISTS (SELECT 1 FROM units WHERE id = t.unit AND NOT gone))", session, unit)
	w.check(err)
	for _, t := range threads {
		if !slices.ContainsFunc(now, func(g growth) bool { return g.id == t.ThreadID }) {
			w.empty(ctx, t.row)
			w.exec(ctx, "DELETE FROM threads WHERE id = ?", t.row)
		}
	}
	w.exec(ctx, "DELETE FROM digests WHERE session = ?", session)
	w.exec(ctx, "DELETE FROM vectors WHERE session = ?", session)
	w.touched[session], w.followed[session] = true, true
	if len(w.ids(ctx, "SELECT id FROM threads WHERE session = ?", session)) == 0 {
		w.removeSession(ctx, session)
	}
	w.mark(ctx, markResidue)
}

// followedUnits returns the units that write the sessions, each with its own.
func followedUnits(ctx context.Context, q querier, sessions []model.Session) (map[int64][]sessionKey, error) {
	followed := make(map[int64][]sessionKey)
	for _, s := range sessions {
		units, err := column[int64](ctx, q,
			"SELECT DISTINCT t.unit FROM sessions s JOIN threads t ON t.session = s.id WHERE t.unit != 0 AND "+isSession, s.ID, s.Source, s.Owner)
		if err != nil {
			return nil, err
		}
		for _, unit := range units {
			followed[unit] = append(followed[unit], sessionKey{s.Source, s.ID})
		}
	}
	return followed, nil
}
