package index

import (
	"context"

	"github.com/agent-history/agent-history/model"
)

// An author is the unit on whose behalf a growth is written.
type author struct {
	source   model.Source
	unit     int64
	modified int64
	session  int64 // in place of a unit: the row of the copy that is imported
}

// grow writes what a thread gained, unless another unit has the better record
// of that thread.
func (w *writer) grow(ctx context.Context, by author, g *growth) {
	session, thread, ok := w.claim(ctx, by, g)
	if !ok {
		return
	}
	var reopened [lanes]bool
	for i := range g.blocks {
		b := &g.blocks[i]
		if !g.fresh && !reopened[b.lane] {
			reopened[b.lane] = true
			w.removeBlocks(ctx, thread, b.lane, true)
		}
		id := w.exec(ctx, "INSERT INTO blocks (thread, lane, first, last, open, encoding, data) VALUES (?, ?, ?, ?, ?, ?, ?)",
			thread, b.lane, b.first, b.last, b.open, b.encoding, b.data)
		if b.lane.isBulk() {
			w.addBulk(id, b.terms)
		}
	}
	w.addPassages(ctx, thread, g.passages)
	for _, key := range g.anchors {
		w.exec(ctx, "INSERT OR IGNORE INTO anchors VALUES (?, ?)", int64(key), thread) // SQLite's integers are signed
	}
	w.exec(ctx, "INSERT OR REPLACE INTO tallies VALUES (?, ?, NULL)", thread, string(g.tally))
	w.touched[session], w.kin[thread] = true, true
}

// claim finds or makes the rows of g's session and thread. A thread has one
// author, and passes only to a unit that tells it from the start and is of
// higher rank, or of the same rank and newer.
func (w *writer) claim(ctx context.Context, by author, g *growth) (session, thread int64, ok bool) {
	const named = "SELECT id FROM sessions WHERE name = ? AND source = ?"
	if session = by.session; session == 0 && !w.get(ctx, named+" AND machine = ''", []any{g.id.Session, by.source}, &session) {
		if !g.fresh {
			return 0, 0, false
		}
		for _, copied := range w.ids(ctx, named, g.id.Session, by.source) {
			w.removeSession(ctx, copied) // the transcript itself is the better record
		}
		session = w.exec(ctx, "INSERT INTO sessions (source, name) VALUES (?, ?)", by.source, g.id.Session)
	}
	var holder author
	var rank int
	held := w.get(ctx, `
		SELECT t.id, t.rank, t.unit, coalesce((SELECT modified FROM units WHERE id = t.unit AND NOT gone), 0)
		FROM threads t WHERE session = ? AND subagent = ?`,
		[]any{session, g.id.Subagent}, &thread, &rank, &holder.unit, &holder.modified)
	switch {
	case !g.fresh:
		return session, thread, held && holder.unit == by.unit
	case !held:
		thread = w.exec(ctx, "INSERT INTO threads (session, subagent, unit, rank) VALUES (?, ?, ?, ?)", session, g.id.Subagent, by.unit, g.rank)
	case g.rank < rank, g.rank == rank && holder.unit != by.unit && by.modified < holder.modified:
		return 0, 0, false
	default:
		w.empty(ctx, thread)
		w.exec(ctx, "UPDATE threads SET unit = ?, rank = ?, inherited = 0 WHERE id = ?", by.unit, g.rank, thread)
	}
	return session, thread, w.err == nil
}

// empty removes all that a thread holds.
func (w *writer) empty(ctx context.Context, thread int64) {
	for _, relative := range w.relatives(ctx, thread) {
		w.kin[relative] = true
	}
	for l := range lanes {
		w.removeBlocks(ctx, thread, l, false)
	}
	w.removePassages(ctx, thread)
	w.exec(ctx, "DELETE FROM anchors WHERE thread = ?", thread)
	w.exec(ctx, "DELETE FROM tallies WHERE thread = ?", thread)
}

func (w *writer) removeBlocks(ctx context.Context, thread int64, l lane, onlyOpen bool) {
	const query = "SELECT id FROM blocks WHERE thread = ? AND lane = ? AND (NOT ? OR open AND encoding = ?)"
	for _, id := range w.ids(ctx, query, thread, l, onlyOpen, currentEncoding) {
		if l.isBulk() {
			w.removeBulk(ctx, id)
		}
		w.exec(ctx, "DELETE FROM blocks WHERE id = ?", id)
	}
}

// removeSession removes a session with its threads, and the cursors of their
// units, which may quote a command or a title.
func (w *writer) removeSession(ctx context.Context, session int64) {
	w.exec(ctx, "DELETE FROM readings WHERE unit IN (SELECT unit FROM threads WHERE session = ?)", session)
	for _, thread := range w.ids(ctx, "SELECT id FROM threads WHERE session = ?", session) {
		w.empty(ctx, thread)
	}
	w.exec(ctx, "DELETE FROM threads WHERE session = ?", session)
	w.exec(ctx, "DELETE FROM digests WHERE session = ?", session)
	w.exec(ctx, "DELETE FROM sessions WHERE id = ?", session)
}
