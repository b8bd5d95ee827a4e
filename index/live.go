package index

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// ErrForgotten is returned for a session that must not be read again.
var ErrForgotten = errors.New("the session was forgotten")

// A Live is a session that may have grown since the last refresh, or that no
// refresh has seen.
type Live struct {
	Adapter adapters.Adapter
	ID      string
	// Units are those of the session. The ones that have not changed may be missing.
	Units    []adapters.Unit
	Unmasked bool
	Checks   adapters.Checks
	Also     Parts // what to load of the stored part besides its Events
}

// Read returns the [Events] of the session as a refresh would leave them: those
// in ix, and then what the units have gained. It takes no lock and writes
// nothing, so it is quick and works while another process refreshes. Without an
// index, it reads the units whole.
//
// The transcript lacks its project and its tokens, and is nil if the session has
// no main thread yet.
func (l *Live) Read(ctx context.Context, ix *Index) (*model.Transcript, error) {
	o, err := l.overlay(ctx, ix, Events|l.Also)
	if err == nil && o.mayHaveLost() {
		// Only the whole texts show which events the source has dropped.
		if o, err = l.overlay(ctx, ix, Everything&^Usage); err == nil {
			o.reconcile(l.Unmasked)
		}
	}
	if err != nil {
		return nil, err
	}
	threads := o.threadsOf(l.ID)
	if len(threads) == 0 || threads[0].Subagent != "" {
		return nil, nil
	}
	return &model.Transcript{Session: Summarize(l.Adapter.Source(), threads), Threads: threads}, nil
}

// overlay loads parts of the stored threads, and reads the units on top of them.
func (l *Live) overlay(ctx context.Context, ix *Index, parts Parts) (*overlay, error) {
	o := &overlay{replaced: make(map[model.ThreadID]*rereading)}
	var jobs []liveJob
	for i, u := range l.Units {
		jobs = append(jobs, liveJob{Unit: u, id: int64(-1 - i)})
	}
	if ix != nil {
		if err := ix.view(ctx, func(q querier) error { return l.load(ctx, q, o, parts, jobs) }); err != nil {
			return nil, fmt.Errorf("read session %s: %w", l.ID, err)
		}
	}
	opts := adapters.Options{Unmasked: l.Unmasked, Outline: parts&Outputs == 0, Checks: &l.Checks}
	for _, j := range jobs {
		if j.unchanged {
			continue
		}
		o.unit = j.id
		if _, err := adapters.ReadUnit(ctx, l.Adapter, j.Unit, j.cursor, o, opts); err != nil {
			return nil, fmt.Errorf("read %s: %w", j.Paths[0], err)
		}
	}
	return o, nil
}

// A liveJob is a unit with what the index knows of it.
type liveJob struct {
	adapters.Unit
	id        int64 // negative if it has no row
	unchanged bool
	cursor    adapters.Cursor
}

// load reads the stored threads and the cursors that go with them.
func (l *Live) load(ctx context.Context, q querier, o *overlay, parts Parts, jobs []liveJob) error {
	source := l.Adapter.Source()
	forgotten, err := column[string](ctx, q, "SELECT name FROM forgotten WHERE source = ? AND name = ? AND owner = ''", source, l.ID)
	if err != nil || len(forgotten) > 0 {
		return cmp.Or(err, ErrForgotten)
	}
	if o.threads, err = queryThreads(ctx, q, tallyHead, "s.name = ? AND s.source = ? AND s.machine = ''", l.ID, source); err != nil {
		return err
	}
	if err := wholeThreads(new(arena), parts).load(ctx, q, o.threads); err != nil {
		return err
	}
	if len(o.threads) == 0 {
		return nil
	}
	return l.loadCursors(ctx, q, jobs)
}

// loadCursors says of each unit whether it has changed, and if so, where to go on.
func (l *Live) loadCursors(ctx context.Context, q querier, jobs []liveJob) error {
	stamps := make([][2]string, len(jobs))
	for i, j := range jobs {
		stamps[i] = [2]string{j.Key, j.Stamp}
	}
	list, err := json.Marshal(stamps)
	if err != nil {
		return err
	}
	var (
		i   int
		row liveJob
	)
	return eachRow(ctx, q, `
		SELECT j.key, u.id, u.stamp = j.value ->> 1,
			(SELECT cursor FROM readings WHERE unit = u.id AND u.stamp != j.value ->> 1)
		FROM json_each(?) j CROSS JOIN units u ON u.source = ? AND u.key = j.value ->> 0
		WHERE u.version = ? AND u.excluded = ''`,
		[]any{string(list), l.Adapter.Source(), l.Adapter.Version()},
		[]any{&i, &row.id, &row.unchanged, (*[]byte)(&row.cursor)}, func() error {
			jobs[i].id, jobs[i].unchanged, jobs[i].cursor = row.id, row.unchanged, row.cursor
			return nil
		})
}

// An overlay is the [adapters.Sink] that lets stored threads grow in memory. As
// in the store, a thread has one author: see [writer.grow].
type overlay struct {
	threads  []storedThread
	replaced map[model.ThreadID]*rereading // the stored threads that were read from their start
	unit     int64                         // the one being read
}

func (o *overlay) find(id model.ThreadID) *storedThread {
	for i := range o.threads {
		if o.threads[i].ThreadID == id {
			return &o.threads[i]
		}
	}
	return nil
}

// Begin implements [adapters.Sink].
func (o *overlay) Begin(id model.ThreadID, rank int) {
	fresh := storedThread{Thread: &model.Thread{ThreadID: id}, unit: o.unit, rank: rank}
	switch t := o.find(id); {
	case t == nil:
		o.threads = append(o.threads, fresh)
	case rank >= t.rank:
		if t.row != 0 {
			o.replaced[id] = &rereading{stored: t.Thread, otherReader: t.unit != o.unit}
		}
		*t = fresh
	}
}

// mayHaveLost reports whether a thread that was read from its start does anything
// else than go on from the stored one.
func (o *overlay) mayHaveLost() bool {
	continues := func(stored, read model.Event) bool {
		return !stored.Dropped && stored.Kind == read.Kind && stored.Time.Equal(read.Time)
	}
	for id, r := range o.replaced {
		stored, read := r.stored.Events, o.find(id).Events
		if len(read) < len(stored) || !slices.EqualFunc(stored, read[:len(stored)], continues) {
			return true
		}
	}
	return false
}

func (o *overlay) reconcile(unmasked bool) {
	for id, r := range o.replaced {
		t := o.find(id)
		r.read, r.unmasked = t.Thread, unmasked
		t.Thread = r.reconcile()
	}
}

// Record implements [adapters.Sink].
func (o *overlay) Record(id model.ThreadID, r model.Record) {
	if t := o.find(id); t != nil && t.unit == o.unit && r.Usage == nil {
		if r.Event != nil && len(t.Events) == cap(t.Events) {
			t.Events = slices.Grow(t.Events, len(t.Events)) // append alone would copy a long thread five times over
		}
		t.Apply(r)
	}
}

// Pause implements [adapters.Sink].
func (*overlay) Pause(func() (adapters.Cursor, error)) error { return nil }

// threadsOf returns a session's threads, the main one first. If the units call
// their session by another id, as a renamed file may, that one stands in.
func (o *overlay) threadsOf(session string) []*model.Thread {
	if len(o.threads) > 0 && !slices.ContainsFunc(o.threads, func(t storedThread) bool { return t.Session == session }) {
		session = o.threads[0].Session
	}
	var threads []*model.Thread
	for _, t := range o.threads {
		if t.Session == session {
			threads = append(threads, t.Thread)
		}
	}
	slices.SortFunc(threads, func(a, b *model.Thread) int { return cmp.Compare(a.Subagent, b.Subagent) })
	return threads
}
