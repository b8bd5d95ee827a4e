package index

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// A fork's file may open with a copy of its parent's lines, unmarked but with
// their ids. Either file may be read first, and the parent may be long gone, so
// both are stored whole. Threads that share an anchor are a family, and within
// one the copies are told from the originals whenever a member changes. They
// stay readable, but count and are found only in the thread that they came from.

func (w *writer) relatives(ctx context.Context, thread int64) []int64 {
	return w.ids(ctx, `
		SELECT DISTINCT b.thread FROM anchors a JOIN anchors b USING (key)
		WHERE a.thread = ?1 AND b.thread != ?1`, thread)
}

func (w *writer) settleForks(ctx context.Context) {
	for _, thread := range slices.Sorted(maps.Keys(w.unsettled)) {
		if !w.unsettled[thread] {
			continue // settled with a relative
		}
		family := []int64{thread}
		for i := 0; i < len(family); i++ {
			delete(w.unsettled, family[i])
			for _, relative := range w.relatives(ctx, family[i]) {
				if !slices.Contains(family, relative) {
					family = append(family, relative)
				}
			}
		}
		var inherited int
		if len(family) > 1 || w.get(ctx, "SELECT inherited FROM threads WHERE id = ?", []any{thread}, &inherited) && inherited > 0 {
			w.settle(ctx, family)
		}
	}
}

// A member is a thread of a family.
type member struct {
	storedThread
	diverged int64 // when its first event happened that no relative has; 0 if none did
}

func (w *writer) settle(ctx context.Context, family []int64) {
	var members []*member
	for _, id := range family {
		threads, err := findThreads(ctx, w.conn, "t.id = ?", id)
		if !w.check(err) {
			return
		}
		for _, t := range threads {
			w.check(t.load(ctx, w.conn, Outline))
			members = append(members, &member{storedThread: t})
		}
	}
	orderByAge(members)

	older := make(map[uint64]string) // the session that had an event first
	for _, m := range members {
		m.Inherited = copiedPrefix(m.Events, older)
		for i := range m.Events {
			older[m.Events[i].Key] = cmp.Or(older[m.Events[i].Key], m.Session)
		}
		w.exec(ctx, "DELETE FROM refs WHERE thread = ? AND role = ?", m.row, string(ref.Copies))
		var own any
		if m.Inherited > 0 {
			w.addRef(ctx, m.row, ref.ToSession(older[m.Events[m.Inherited-1].Key], ref.Copies))
			encoded, err := json.Marshal(ownTally(m.Thread))
			w.check(err)
			own = string(encoded)
		}
		w.exec(ctx, "UPDATE threads SET inherited = ? WHERE id = ?", m.Inherited, m.row)
		w.exec(ctx, "UPDATE tallies SET own = ? WHERE thread = ?", own, m.row)
		w.touched[m.session] = true
	}
}

// orderByAge puts parents before their forks. A transcript's own word decides;
// then, a parent began no later than its fork, is no subagent if the fork is not,
// and went on by itself sooner.
func orderByAge(members []*member) {
	holders := make(map[uint64]int)
	parents := make(map[string]string)
	for _, m := range members {
		parents[m.Session] = cmp.Or(parents[m.Session], m.Info.Parent)
		for i := range m.Events {
			holders[m.Events[i].Key]++
		}
	}
	for _, m := range members {
		if i := slices.IndexFunc(m.Events, func(e model.Event) bool { return e.Key != 0 && holders[e.Key] == 1 }); i >= 0 {
			m.diverged = millis(m.Events[i].Time)
		}
	}
	generation := func(m *member) int {
		n := 0
		for id := parents[m.Session]; id != "" && n < len(members); id = parents[id] {
			n++
		}
		return n
	}
	slices.SortFunc(members, func(a, b *member) int {
		return cmp.Or(
			cmp.Compare(generation(a), generation(b)),
			cmp.Compare(a.tally.Started, b.tally.Started),
			cmp.Compare(min(len(a.Subagent), 1), min(len(b.Subagent), 1)),
			cmp.Compare(a.diverged, b.diverged),
			cmp.Compare(a.Session, b.Session),
			cmp.Compare(a.Subagent, b.Subagent))
	})
}

// copiedPrefix counts the leading events that an older thread has too. What the
// harness wrote between them is new, but is no sign of the fork's own work.
func copiedPrefix(events []model.Event, older map[uint64]string) int {
	copied := 0
	for i := range events {
		switch e := &events[i]; {
		case e.Key != 0 && older[e.Key] != "":
			copied = i + 1
		case e.Key != 0 && e.Kind != model.Injected:
			return copied
		}
	}
	return copied
}
