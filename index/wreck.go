package index

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/agent-history/agent-history/internal/base/salvage"
	"github.com/agent-history/agent-history/model"
)

// lostText stands for an event that could not be salvaged, so that the others
// keep their numbers.
const lostText = "(lost when the index was damaged)"

// A ruin is a damaged index, read as far as it goes. Its methods do not fail:
// what cannot be read is left out.
type ruin struct {
	db       *sql.DB
	sessions map[int64]*wreckedSession
	folders  map[string]folder
}

type wreckedSession struct {
	model.Session
	folder, stamp string
	threads       map[string]*wreckedThread // by subagent
}

type wreckedThread struct {
	row             int64
	rank, inherited int
}

// openWreck makes a damaged index readable. SQLite refuses a whole file for a
// wrong length, header or schema. All three are on the first page, which is the
// same in every index, so then a copy gets that page of the empty one.
func openWreck(ctx context.Context, old *Index, empty string) (_ *ruin, release func(), _ error) {
	if _, err := column[string](ctx, old.db, "SELECT name FROM sqlite_schema"); err == nil {
		return &ruin{db: old.db}, func() {}, nil
	}
	mended := empty + ".mended"
	if err := salvage.Mend(mended, old.path, empty); err != nil {
		return nil, nil, errors.Join(err, os.Remove(mended))
	}
	db, err := sql.Open("sqlite3", dsn(mended, "immutable=1"))
	return &ruin{db: db}, func() { _, _ = db.Close(), os.Remove(mended) }, err
}

// each visits the rows of a query up to the first that is damaged.
func (w *ruin) each(ctx context.Context, query string, args, dest []any, visit func()) {
	_ = eachRow(ctx, w.db, query, args, dest, func() error { visit(); return nil })
}

// survey finds the sessions and their threads. Each is named both in its table
// and in an index of that, so one damaged page loses none.
func (w *ruin) survey(ctx context.Context) {
	w.sessions = make(map[int64]*wreckedSession)
	w.folders, _ = loadFolders(ctx, w.db)

	var id, session int64
	var s wreckedSession
	keepSession := func() {
		s.threads = make(map[string]*wreckedThread)
		w.sessions[id] = new(s)
	}
	const identity = "id, source, name, owner, machine, folder"
	dest := []any{&id, &s.Source, &s.ID, &s.Owner, &s.Machine, &s.folder}
	w.each(ctx, "SELECT "+identity+" FROM sessions INDEXED BY sessions_brief", nil, dest, keepSession)
	salvage.Scan(ctx, w.db, "sessions", identity+", stamp", &id, append(dest, &s.stamp), keepSession)

	var t wreckedThread
	var subagent string
	keepThread := func() {
		if s := w.sessions[session]; s != nil {
			s.threads[subagent] = new(t)
		}
	}
	dest = []any{&t.row, &session, &subagent}
	w.each(ctx, "SELECT id, session, subagent FROM threads ORDER BY session, subagent", nil, dest, keepThread)
	salvage.Scan(ctx, w.db, "threads", "id, session, subagent, rank, inherited", &t.row, append(dest, &t.rank, &t.inherited), keepThread)
}

// blocks returns the ids of each thread's blocks, in order.
func (w *ruin) blocks(ctx context.Context) map[int64][]int64 {
	byThread := make(map[int64][]int64)
	var id, thread int64
	salvage.Scan(ctx, w.db, "blocks", "id, thread", &id, []any{&id, &thread}, func() { byThread[thread] = append(byThread[thread], id) })
	return byThread
}

// transcript loads what is left of a session. It has no threads if nothing is.
func (w *ruin) transcript(ctx context.Context, s *wreckedSession, blocks map[int64][]int64) *model.Transcript {
	f := w.folders[s.folder]
	transcript := &model.Transcript{Session: s.Session}
	transcript.Session.ProjectKey, transcript.Session.Root = f.Key, f.Root
	for _, subagent := range slices.Sorted(maps.Keys(s.threads)) {
		stored := s.threads[subagent]
		t := &model.Thread{ThreadID: model.ThreadID{Session: s.ID, Subagent: subagent}, Inherited: stored.inherited}
		if t.Info.CWD = dirOfRow(s.folder); s.Machine != "" {
			t.Info.CWD = f.Root
		}
		if threads, _ := findThreads(ctx, w.db, "t.id = ?", stored.row); len(threads) > 0 {
			t.Info = threads[0].Info
		}
		if w.load(ctx, t, blocks[stored.row]); len(t.Events)+len(t.Usage) > 0 {
			transcript.Threads = append(transcript.Threads, t)
		}
	}
	return transcript
}

func (w *ruin) load(ctx context.Context, t *model.Thread, blocks []int64) {
	a := new(arena)
	var records [lanes][]decoder
	for _, id := range blocks {
		var b block
		err := queryRow(ctx, w.db, "SELECT lane, encoding, data FROM blocks WHERE id = ?", id).Scan(&b.lane, &b.encoding, &b.data)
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
			} else if d.event(&e, a); d.err == nil && e.N >= len(t.Events) {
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
