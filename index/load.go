package index

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// A loader fills threads with the events from from up to, but not including, end.
type loader struct {
	*arena
	parts     Parts
	from, end int
	texts     textLoader
	recent    *recentBlocks // if set, it unpacks the blocks in place of the arena
}

func wholeThreads(a *arena, parts Parts) *loader {
	return &loader{arena: a, parts: parts, end: noLimit}
}

// load reads the parts of the whole thread.
func (t *storedThread) load(ctx context.Context, q querier, parts Parts) error {
	return wholeThreads(new(arena), parts).load(ctx, q, []storedThread{*t})
}

// loadPage reads the parts of a stretch of the thread.
func (t *storedThread) loadPage(ctx context.Context, q querier, recent *recentBlocks, parts Parts, from, end int) error {
	l := loader{arena: new(arena), parts: parts, from: from, end: end, recent: recent}
	return l.load(ctx, q, []storedThread{*t})
}

// recordSize is about what the outline of an event takes, in bytes. More goes elsewhere.
const recordSize = 128

func (l *loader) makeRoom(threads []storedThread) {
	room := func(t *storedThread) int {
		n := max(min(l.end, t.tally.Events)-l.from, 0)
		return n + n/16 // for a [Live] to add its last turns
	}
	events, calls := 0, 0
	for i := range threads {
		t := &threads[i]
		events, calls = events+room(t), calls+min(room(t), t.tally.Calls)
	}
	l.events.reserve(events)
	l.calls.reserve(calls)
	if size := events * recordSize; size >= hugePage && l.recent == nil {
		l.room = make([]byte, size)
		preferHugePages(l.room)
		l.room = l.room[:0]
	}
	for i := range threads {
		threads[i].Events = l.events.take(room(&threads[i]))[:0]
	}
}

// load applies the blocks of each thread, lane by lane.
func (l *loader) load(ctx context.Context, q querier, threads []storedThread) error {
	defer l.texts.flush()
	parts := l.parts
	if parts&^Usage != 0 {
		parts |= Events
		l.makeRoom(threads)
	}
	byRow := make(map[int64]*model.Thread, len(threads))
	for i := range threads {
		byRow[threads[i].row] = threads[i].Thread
	}
	rows, err := json.Marshal(slices.Collect(maps.Keys(byRow)))
	if err != nil {
		return err
	}
	var (
		row int64
		b   block
	)
	// Parts has a bit for each lane. For the "+", see isSession.
	return eachRow(ctx, q, `
		SELECT thread, lane, encoding, data FROM blocks
		WHERE thread IN (SELECT value FROM json_each(?)) AND (1 << lane) & ? AND last >= +? AND first <= +?
		ORDER BY thread, lane, id`,
		[]any{string(rows), parts, l.from, l.end}, []any{&row, &b.lane, &b.encoding, (*sql.RawBytes)(&b.data)}, func() error {
			return l.apply(byRow[row], &b)
		})
}

func (l *loader) apply(t *model.Thread, b *block) error {
	records := l.records
	if l.recent != nil {
		records = l.recent.records
	}
	d, err := records(b)
	if err != nil {
		return err
	}
	switch b.lane {
	case outlineLane:
		applyOutline(t, &d, l.arena, l.from, l.end)
	case usageLane:
		applyUsage(t, &d, l.arena)
	default:
		l.texts.apply(t, b.lane, &d)
	}
	return d.err
}

func applyOutline(t *model.Thread, d *decoder, a *arena, from, end int) {
	var e model.Event
	var r model.Result
	for d.more() {
		switch d.int() {
		case tagEvent:
			d.event(&e, a)
			if from <= e.N && e.N < end {
				t.Apply(model.Record{Event: &e})
			} else if e.Call != nil {
				a.calls.used-- // the next call takes its place
			}
		case tagResult:
			d.result(&r, a)
			t.Apply(model.Record{Result: &r})
		default:
			d.fail()
		}
	}
}

func applyUsage(t *model.Thread, d *decoder, a *arena) {
	var u model.Usage
	for d.more() {
		d.usage(&u)
		a.use(t, &u)
	}
}

// A textLoader hands pieces to their events, joining those of one text once.
type textLoader struct {
	field  *string
	pieces []string
}

func (t *textLoader) apply(thread *model.Thread, l lane, d *decoder) {
	for d.more() {
		p := d.piece()
		e := thread.Event(p.n)
		if e == nil {
			continue
		}
		field := &e.Text
		if l == inputLane && e.Call != nil {
			field = &e.Call.Input
		}
		if field != t.field {
			t.flush()
			t.field = field
		}
		t.pieces = append(t.pieces, p.text)
	}
}

func (t *textLoader) flush() {
	if len(t.pieces) > 0 {
		*t.field += strings.Join(t.pieces, "")
		t.pieces = t.pieces[:0]
	}
}
