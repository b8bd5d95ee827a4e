package index

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"
)

const (
	// maxWorkers is about as many as the one writer can keep up with.
	maxWorkers = 4
	// commitSize is how many bytes of blocks and terms one transaction takes.
	// Each commit makes FTS5 write a segment that must later be merged.
	commitSize = 24 << 20
	// backlogSize is how far the workers may run ahead while the writer commits.
	backlogSize = 24 << 20
)

// readAll has the workers read every job, and writes what they send.
func (r *refresh) readAll(ctx context.Context, w *writer) (read int, _ error) {
	jobs := newestFirst(r.surveys)
	var done, total int64
	for _, j := range jobs {
		total += j.Size
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	held := 0
	for c := range r.chunks(ctx, jobs) {
		switch {
		case w.err != nil:
			cancel() // and drain, so that the workers end
		case c.ours:
			w.check(c.err)
		case c.err != nil:
			noteFailure(ctx, c)
		default:
			w.save(ctx, &c, r.opts.rules())
			held += c.size()
		}
		if held >= commitSize {
			_ = w.commit(ctx) // the error stays in w
			held = 0
		}
		if c.last {
			read++
		}
		if (c.last || c.err != nil) && r.opts.Progress != nil {
			done += c.job.Size
			r.opts.Progress(done, total)
		}
	}
	return read, w.commit(ctx)
}

// chunks reads the jobs on several cores. Each job's chunks come in order.
// The caller must take them all; it can cancel ctx to have fewer.
func (r *refresh) chunks(ctx context.Context, jobs []*job) iter.Seq[chunk] {
	queue := make(chan *job, len(jobs))
	for _, j := range jobs {
		queue <- j
	}
	close(queue)

	const backlogChunks = 1024
	chunks, room := make(chan chunk, backlogChunks), semaphore.NewWeighted(backlogSize)
	weight := func(c *chunk) int64 { return int64(min(c.size(), backlogSize)) }
	send := func(c chunk) {
		_ = room.Acquire(uncancelled(ctx), weight(&c)) // fails only when cancelled
		chunks <- c
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(jobs)) {
		workers.Go(func() {
			p := newPacker()
			for j := range queue {
				if ctx.Err() == nil {
					r.read(ctx, p, j, send)
				}
			}
		})
	}
	go func() {
		workers.Wait()
		close(chunks)
	}()
	return func(yield func(chunk) bool) {
		for c := range chunks {
			room.Release(weight(&c))
			yield(c)
		}
	}
}

func noteFailure(ctx context.Context, c chunk) {
	s := c.job.survey
	s.unmatched = true
	if ctx.Err() != nil || errors.Is(c.err, fs.ErrNotExist) {
		return // interrupted, or deleted since the listing
	}
	if pathErr, ok := errors.AsType[*fs.PathError](c.err); ok {
		c.err = pathErr.Err
	}
	s.failures = append(s.failures, fmt.Sprintf("cannot read %s: %v", c.job.Paths[0], c.err))
}

// save writes a chunk together with the place that it reaches.
// The unit gets its stamp with its last chunk.
func (w *writer) save(ctx context.Context, c *chunk, judged rules) {
	ctx = uncancelled(ctx) // a chunk is written whole
	j, stamp := c.job, ""
	if c.last {
		stamp = j.Stamp
	}
	by := author{
		source: j.adapter.Source(), modified: millis(j.Modified),
		newAdapter: j.newAdapter, rules: judged, followed: j.followed,
	}
	w.get(ctx, `
		INSERT INTO units (source, key, path, stamp, version, modified, excluded) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT DO UPDATE SET path = ?3, stamp = ?4, version = ?5, modified = ?6, excluded = ?7
		RETURNING id`,
		[]any{by.source, j.Key, j.Paths[0], stamp, j.adapter.Version(), by.modified, c.excluded.dir}, &by.unit)
	cursor := []byte(c.reading.Cursor)
	for i := range c.growths {
		if w.grow(ctx, by, &c.growths[i]) {
			cursor = nil // the adapter's numbers are not ours, and what it reads next may be what it had lost
		}
	}
	if c.last && c.excluded.dir == "" {
		for _, s := range j.followed {
			w.follow(ctx, s, by.unit, c.growths)
		}
		if j.id != 0 {
			w.releaseLostThreads(ctx, by.unit, c.reading.Threads)
		}
	}
	w.rememberExcluded(ctx, c.excluded)

	var skipped any
	if len(c.reading.Skipped) > 0 {
		encoded, err := json.Marshal(c.reading.Skipped)
		w.check(err)
		skipped = string(encoded)
	}
	// The inner SELECT is NULL for a unit that writes no thread. It keeps no cursor,
	// because it must be read from the start if it ever becomes the better record.
	w.exec(ctx, "INSERT OR REPLACE INTO readings VALUES (?1, ?2, (SELECT ?3 FROM threads WHERE unit = ?1))",
		by.unit, skipped, cursor)
}
