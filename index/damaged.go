package index

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/agent-history/agent-history/internal/base/salvage"
	"github.com/agent-history/agent-history/model"
)

// lostText stands for an event that could not be salvaged, so that the others
// keep their numbers.
const lostText = "(lost when the index was damaged)"

// A damagedIndex is read as far as it goes. Its methods do not fail:
// what cannot be read is left out.
type damagedIndex struct {
	db       *sql.DB
	path     string
	sessions map[int64]*salvagedSession
	folders  map[string]folder
}

type salvagedSession struct {
	model.Session
	folder, stamp string
	threads       map[string]*salvagedThread // by subagent
}

type salvagedThread struct {
	row             int64
	rank, inherited int
}

// each visits the rows of a query up to the first that is damaged.
func (x *damagedIndex) each(ctx context.Context, query string, args, dest []any, visit func()) {
	_ = eachRow(ctx, x.db, query, args, dest, func() error { visit(); return nil })
}

// findSessions finds the sessions and their threads. Each is named both in its table
// and in an index of that, so one damaged page loses none.
func (x *damagedIndex) findSessions(ctx context.Context) {
	x.sessions = make(map[int64]*salvagedSession)
	x.folders, _ = loadFolders(ctx, x.db)

	var id, session int64
	var s salvagedSession
	keepSession := func() {
		s.threads = make(map[string]*salvagedThread)
		x.sessions[id] = new(s)
	}
	const identity = "id, source, name, owner, machine, folder"
	dest := []any{&id, &s.Source, &s.ID, &s.Owner, &s.Machine, &s.folder}
	x.each(ctx, "SELECT "+identity+" FROM sessions INDEXED BY sessions_brief", nil, dest, keepSession)
	salvage.Scan(ctx, x.db, "sessions", identity+", stamp", &id, append(dest, &s.stamp), keepSession)

	var t salvagedThread
	var subagent string
	keepThread := func() {
		if s := x.sessions[session]; s != nil {
			s.threads[subagent] = new(t)
		}
	}
	dest = []any{&t.row, &session, &subagent}
	x.each(ctx, "SELECT id, session, subagent FROM threads ORDER BY session, subagent", nil, dest, keepThread)
	salvage.Scan(ctx, x.db, "threads", "id, session, subagent, rank, inherited", &t.row, append(dest, &t.rank, &t.inherited), keepThread)
}

// blocks returns the ids of each thread's blocks, in order.
func (x *damagedIndex) blocks(ctx context.Context) map[int64][]int64 {
	byThread := make(map[int64][]int64)
	var id, thread int64
	salvage.Scan(ctx, x.db, "blocks", "id, thread", &id, []any{&id, &thread}, func() { byThread[thread] = append(byThread[thread], id) })
	return byThread
}

// transcript loads what is left of a session. It has no threads if nothing is.
func (x *damagedIndex) transcript(ctx context.Context, s *salvagedSession, blocks map[int64][]int64) *model.Transcript {
	f := x.folders[s.folder]
	transcript := &model.Transcript{Session: s.Session}
	transcript.Session.ProjectKey, transcript.Session.Root = f.Key, f.Root
	for _, subagent := range slices.Sorted(maps.Keys(s.threads)) {
		stored := s.threads[subagent]
		t := &model.Thread{ThreadID: model.ThreadID{Session: s.ID, Subagent: subagent}, Inherited: stored.inherited}
		t.Info.CWD = dirOfRow(s.folder)
		if s.Machine != "" {
			t.Info.CWD = f.Root
		}
		if threads, _ := findThreads(ctx, x.db, "t.id = ?", stored.row); len(threads) > 0 {
			t.Info = threads[0].Info
		}
		x.load(ctx, t, blocks[stored.row])
		if len(t.Events)+len(t.Usage) > 0 {
			transcript.Threads = append(transcript.Threads, t)
		}
	}
	return transcript
}

func (x *damagedIndex) load(ctx context.Context, t *model.Thread, blocks []int64) {
	a := new(arena)
	var records [lanes][]decoder
	for _, id := range blocks {
		var b block
		err := queryRow(ctx, x.db, "SELECT lane, encoding, data FROM blocks WHERE id = ?", id).Scan(&b.lane, &b.encoding, &b.data)
		if err != nil || b.lane < 0 || b.lane >= lanes {
			continue
		}
		if d, err := b.records(); err == nil {
			records[b.lane] = append(records[b.lane], d)
		}
	}
	for _, block := range records[outlineLane] {
		for d := block; d.more(); {
			var e model.Event
			var r model.Result
			if d.int() == tagResult {
				d.result(&r, a)
				t.Apply(model.Record{Result: &r})
				continue
			}
			d.event(&e, a)
			if d.err == nil && e.N >= len(t.Events) {
				fillTo(t, e.N)
				t.Apply(model.Record{Event: &e})
			}
		}
	}
	for _, block := range records[usageLane] {
		applyUsage(t, &block, a)
	}
	for l := proseLane; l < lanes; l++ {
		for _, block := range records[l] {
			for d := block; d.more(); {
				restore(t, l, d.piece())
			}
		}
	}
	for i := range t.Events {
		t.Events[i].Size = len(t.Events[i].Text)
	}
}

// restore gives a piece to its event. A text outlives the outline that said
// what it was.
func restore(t *model.Thread, l lane, p piece) {
	fillTo(t, p.n+1)
	switch e := t.Event(p.n); {
	case e == nil:
	case l == inputLane && e.Call != nil:
		e.Call.Input += p.text
	case e.Text == lostText:
		e.Text += "\n" + p.text
	default:
		e.Text += p.text
	}
}

func fillTo(t *model.Thread, length int) {
	for len(t.Events) < length {
		lost := model.Event{N: len(t.Events), Kind: model.Injected, Via: model.Notice, Text: lostText}
		if before := t.Event(lost.N - 1); before != nil {
			lost.Turn, lost.Time = before.Turn, before.Time
		}
		t.Events = append(t.Events, lost)
	}
}
