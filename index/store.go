package index

import (
	"context"
	"math"
	"slices"

	"github.com/agent-history/agent-history/model"
)

// An author is the unit on whose behalf a growth is written.
type author struct {
	source   model.Source
	unit     int64
	modified int64
	session  int64 // in place of a unit: the row of the copy that is imported

	newAdapter bool         // another version of the adapter read the unit last time
	rules      rules        // what the growth was judged by
	followed   []sessionKey // the sessions that are to lose what the unit has lost
}

// grow writes what a thread gained, unless another unit has the better record of
// that thread. It reports whether the thread now holds more than the unit does.
func (w *writer) grow(ctx context.Context, by author, g *growth) (holdsMore bool) {
	session, ok := w.sessionOf(ctx, by, g)
	if !ok {
		return false
	}
	held := w.heldThread(ctx, session, g.id.Subagent)
	switch {
	case !g.fresh && (held.id == 0 || held.unit != by.unit):
		return false
	case !g.fresh:
	case held.id == 0:
		held.id = w.exec(ctx, "INSERT INTO threads (session, subagent, unit, rank) VALUES (?, ?, ?, ?)",
			session, g.id.Subagent, by.unit, g.rank)
		w.created[held.id] = true
	case held.outranks(by, g.rank):
		return false
	default:
		// Between two units that one refresh finds, their order must not matter.
		if !w.created[held.id] && !slices.Contains(by.followed, sessionKey{by.source, g.id.Session}) {
			g = w.withStored(ctx, by, held, g)
		}
		if held.maskedLess && !by.rules.unmasked {
			w.mark(ctx, markRemasked)
		}
		w.empty(ctx, held.id)
		w.exec(ctx, "UPDATE threads SET unit = ?, rank = ?, inherited = 0 WHERE id = ?", by.unit, g.rank, held.id)
	}
	w.add(ctx, session, held.id, g, by.rules)
	return g.dropped
}

// add appends a growth to a thread's rows.
func (w *writer) add(ctx context.Context, session, thread int64, g *growth, by rules) {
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
	w.setRefs(ctx, thread, g)
	w.exec(ctx, "INSERT OR REPLACE INTO tallies VALUES (?, ?, NULL)", thread, string(g.tally))
	w.noteRules(ctx, thread, g, by)
	w.touched[session], w.unsettled[thread] = true, true
}

// sessionOf finds the row of g's session, or makes it if g starts a thread.
func (w *writer) sessionOf(ctx context.Context, by author, g *growth) (session int64, ok bool) {
	const named = "SELECT id FROM sessions WHERE name = ? AND source = ?"
	if by.session != 0 {
		return by.session, true
	}
	name := []any{g.id.Session, by.source}
	if found := w.get(ctx, named+" AND machine = ''", name, &session); found || !g.fresh {
		return session, found
	}
	for _, teammates := range w.ids(ctx, named+" AND owner != ''", name...) {
		w.removeSession(ctx, teammates) // the transcript itself is the better record
	}
	// The user's own copy may hold more than the transcript, so it becomes the session.
	if w.get(ctx, named, name, &session) {
		w.exec(ctx, "UPDATE sessions SET machine = '', sent_folder = NULL, stamp = '' WHERE id = ?", session)
		w.exec(ctx, "UPDATE threads SET rank = ? WHERE session = ?", math.MinInt32, session)
		return session, true
	}
	return w.exec(ctx, "INSERT INTO sessions (name, source) VALUES (?, ?)", name...), true
}

// A heldThread is a thread's row, with the one unit that writes it.
type heldThread struct {
	id, unit int64 // id is 0 if there is no such thread
	rank     int
	modified int64 // the unit's; 0 if it is gone

	maskedLess bool // it may hold secrets that today's rules mask
}

func (w *writer) heldThread(ctx context.Context, session int64, subagent string) (t heldThread) {
	w.get(ctx, `
		SELECT t.id, t.rank, t.unit, coalesce((SELECT modified FROM units WHERE id = t.unit AND NOT gone), 0),
			t.rules < ? OR NOT t.masked
		FROM threads t WHERE session = ? AND subagent = ?`,
		[]any{rulesVersion, session, subagent}, &t.id, &t.rank, &t.unit, &t.modified, &t.maskedLess)
	return t
}

// outranks reports whether the thread stays with its unit. It passes only to one
// of higher rank, or of the same rank and newer.
func (t heldThread) outranks(by author, rank int) bool {
	if t.unit == by.unit {
		return false
	}
	return t.rank > rank || t.rank == rank && t.modified > by.modified
}

// empty removes all that a thread holds.
func (w *writer) empty(ctx context.Context, thread int64) {
	for _, relative := range w.relatives(ctx, thread) {
		w.unsettled[relative] = true
	}
	for l := range lanes {
		w.removeBlocks(ctx, thread, l, false)
	}
	w.removePassages(ctx, thread)
	w.exec(ctx, "DELETE FROM anchors WHERE thread = ?", thread)
	w.exec(ctx, "DELETE FROM refs WHERE thread = ?", thread)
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
	w.exec(ctx, "DELETE FROM vectors WHERE session = ?", session)
	w.exec(ctx, "DELETE FROM sessions WHERE id = ?", session)
}
