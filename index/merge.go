package index

import "context"

// FTS5 writes a part of its index anew whenever a tenth of that is deleted. A
// rebuild would have it do so again and again, and spend most of its time there.
// So a writer that deletes much turns that off, and the refresh ends with one
// merge. A mark says that the merge is owed, should the refresh be killed.

// deletedShare is the percentage of deleted rows at which FTS5 merges by default.
const deletedShare = 10

// deletions counts the rows of prose that a writer has deleted.
type deletions struct {
	count, of int64
	deferred  bool
}

// willDelete is told before rows of prose are deleted.
func (w *writer) willDelete(ctx context.Context, rows int64) {
	d := &w.deletions
	if d.count == 0 {
		w.get(ctx, "SELECT coalesce(sum(count), 0) FROM spans", nil, &d.of)
	}
	d.count += rows
	if !d.deferred && 100*d.count > deletedShare*d.of {
		d.deferred = true
		w.mergeDeletedAt(ctx, 0)
		w.mark(ctx, markUnmerged)
	}
}

// mergeIfOwed ends what willDelete began, in this process or another.
func (w *writer) mergeIfOwed(ctx context.Context) {
	if owed, err := marked(ctx, w.conn, markUnmerged); w.check(err) && owed {
		w.merge(ctx)
	}
}

// merge rewrites the full text without the rows that were deleted.
func (w *writer) merge(ctx context.Context) {
	w.exec(ctx, "INSERT INTO prose (prose) VALUES ('optimize')")
	w.exec(ctx, "INSERT INTO bulk (bulk) VALUES ('optimize')")
	w.mergeDeletedAt(ctx, deletedShare)
	w.unmark(ctx, markUnmerged)
}

// mergeDeletedAt sets the percentage, or with 0 has FTS5 wait.
func (w *writer) mergeDeletedAt(ctx context.Context, percent int) {
	w.exec(ctx, "INSERT INTO prose (prose, rank) VALUES ('deletemerge', ?)", percent)
	w.exec(ctx, "INSERT INTO bulk (bulk, rank) VALUES ('deletemerge', ?)", percent)
}
