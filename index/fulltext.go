package index

import (
	"cmp"
	"context"
	"slices"
)

// Text is found through two FTS5 tables, which hold terms (package terms) and
// no content:
//
//   - prose has a row for each [Passage], with positions. The passages that one
//     thread gained in one commit have consecutive rowids, and one row of spans
//     says which they are. That takes a tenth of the space of a row for each.
//   - bulk has a row for each block of inputs or outputs, under the block's id,
//     with each term once. Bulk is four fifths of all text, and mostly files
//     that were read; where in a block a term stands is found by reading it.

// pendingText holds full-text rows back until the commit. FTS5 gathers terms in
// memory, but writes them out early whenever another statement opens a journal,
// which makes a build half again as slow (BenchmarkPendingText).
type pendingText struct {
	prose, bulk []textRow // by id
	nextProse   int64     // the next rowid of prose; 0 until it is looked up
}

type textRow struct {
	id    int64
	terms string
}

func (w *writer) addPassages(ctx context.Context, thread int64, list []draftPassage) {
	if len(list) == 0 {
		return
	}
	t := &w.text
	if t.nextProse == 0 && !w.get(ctx, "SELECT first + count FROM spans ORDER BY first DESC LIMIT 1", nil, &t.nextProse) {
		t.nextProse = 1
	}
	var directory encoder
	directory.passages(list)
	first, words := t.nextProse, 0
	for _, p := range list {
		t.prose = append(t.prose, textRow{t.nextProse, p.terms})
		t.nextProse++
		words += int(p.Words)
	}
	w.exec(ctx, "INSERT INTO spans VALUES (?, ?, ?, ?, ?)", first, thread, len(list), words, []byte(directory))
}

func (w *writer) addBulk(block int64, terms string) {
	w.text.bulk = append(w.text.bulk, textRow{block, terms})
}

func (w *writer) removeBulk(ctx context.Context, block int64) {
	if !withdraw(&w.text.bulk, block, block) {
		w.exec(ctx, "DELETE FROM bulk WHERE rowid = ?", block)
	}
}

func (w *writer) removePassages(ctx context.Context, thread int64) {
	for _, first := range w.ids(ctx, "SELECT first FROM spans WHERE thread = ?", thread) {
		var last int64
		w.get(ctx, "SELECT first + count - 1 FROM spans WHERE first = ?", []any{first}, &last)
		if !withdraw(&w.text.prose, first, last) {
			w.willDelete(ctx, last-first+1)
			w.exec(ctx, "DELETE FROM prose WHERE rowid BETWEEN ? AND ?", first, last)
		}
	}
	w.exec(ctx, "DELETE FROM spans WHERE thread = ?", thread)
}

// withdraw drops the rows from first to last, and reports whether they were
// still pending.
func withdraw(rows *[]textRow, first, last int64) bool {
	place := func(id int64) int {
		i, _ := slices.BinarySearchFunc(*rows, id, func(r textRow, id int64) int { return cmp.Compare(r.id, id) })
		return i
	}
	from, to := place(first), place(last+1)
	*rows = slices.Delete(*rows, from, to)
	return from < to
}

func (w *writer) flushText(ctx context.Context) {
	for _, row := range w.text.prose {
		w.exec(ctx, "INSERT INTO prose (rowid, terms) VALUES (?, ?)", row.id, row.terms)
	}
	for _, row := range w.text.bulk {
		w.exec(ctx, "INSERT INTO bulk (rowid, terms) VALUES (?, ?)", row.id, row.terms)
	}
	w.text = pendingText{}
}
